"""What the referee tells of the table now. Nothing outside the folder needs more."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from referee.cards import Card
from referee.events import PLAYERS, Call, Kind, Pile, Tally
from referee.game import Game
from referee.games import Games
from referee.inference.belief import chance
from referee.rules.position import MISFITS, Stack


class Phase(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    STALLED = "stalled"
    RESHUFFLING = "reshuffling"
    BETWEEN_ROUNDS = "between_rounds"
    ASKING = "asking"  # the game seems to have ended, and only the players can say who won
    LOST_TRACK = "lost_track"  # the cards make no sense as a game
    OVER = "over"
    PAUSED = "paused"


@dataclass(frozen=True, slots=True)
class CardsLeft:
    """One player's cards in this deal. ``most`` and ``fewest`` differ while a card is in doubt."""

    dealt: int
    most: int
    fewest: int


@dataclass(frozen=True, slots=True)
class PileContents:
    """One centre pile in the likeliest history."""

    size: int = 0
    real: tuple[Card | None, ...] = ()  # from the bottom up, less the computer's cards
    misfit_since: float | None = None  # when its top card landed, if that is to be taken back
    cleared: bool = True  # it has been taken up, and no card has been laid there since


@dataclass(frozen=True, slots=True)
class OwedFlip:
    """The last card on the other pile may have been the first of a pair of flips."""

    pile: Pile
    chance: float
    since: float
    by_computer: bool  # that first flip was


@dataclass(frozen=True, slots=True)
class GameState:
    """``number`` is the ``game`` of its calls. ``round`` and ``holdings`` are for Spit."""

    number: int
    over: bool
    result: Call | None
    counts_known: bool
    flips_left: int | None
    round: int | None
    holdings: tuple[int, int] | None

    @property
    def winner(self) -> int | None:
        return self.result.player if self.result and self.result.kind is Kind.WIN else None


@dataclass(frozen=True, slots=True)
class State:
    """``game`` is the latest one, until the next begins."""

    phase: Phase
    game: GameState | None
    players: tuple[CardsLeft, CardsLeft]
    tops: Mapping[Pile, Card | None]
    piles_expected: int
    piles: Mapping[Pile, PileContents]
    flippers: tuple[int, ...] = PLAYERS  # who has a card to flip
    owed: OwedFlip | None = None

    @property
    def in_game(self) -> bool:
        return self.game is not None and not self.game.over


def state_of(games: Games, result: Call | None) -> State:
    """``result`` is the latest game's, as it stands."""
    game, variant = games.game, games.variant
    if game is None:
        one, two = (CardsLeft(count, count, count) for count in variant.deal().left)
        phase, empty = Phase.PAUSED if games.paused else Phase.WAITING, PileContents()
        tops, piles = dict.fromkeys(Pile), dict.fromkeys(Pile, empty)
        return State(phase, None, (one, two), tops, games.piles_expected, piles)
    position, tally = game.position, (result and result.tally) or game.tally
    one, two = (_cards_left(game, tally, player) for player in PLAYERS)
    return State(
        Phase.PAUSED if games.paused else _phase(game, result),
        GameState(
            game.number,
            game.over,
            result,
            position.known,
            variant.flips_left(position),
            game.round if variant.in_rounds else None,
            position.held if variant.in_rounds else None,
        ),
        (one, two),
        {pile: tally.top(pile) for pile in Pile},
        games.piles_expected,
        {pile: _contents(position.stack(pile), games.watches[pile].cleared) for pile in Pile},
        tuple(variant.flippers(position)),
        _owed_flip(game),
    )


def _cards_left(game: Game, tally: Tally, player: int) -> CardsLeft:
    """A player who has laid more cards than the rules deal was dealt more."""
    position, most = game.position, tally.most[player - 1]
    dealt = game.variant.deal(position.held).left[player - 1]
    extra = max(min(most, 1) - position.to_go(player), 0) if position.known else 0
    return CardsLeft(max(dealt + extra, most), most, tally.fewest[player - 1])


def _contents(stack: Stack, cleared: bool) -> PileContents:
    real = tuple(laid.card for laid in stack if laid.in_deck)
    misfit_since = stack[-1].time if stack and stack[-1].kind in MISFITS else None
    return PileContents(sum(bool(laid.kind) for laid in stack), real, misfit_since, cleared)


def _owed_flip(game: Game) -> OwedFlip | None:
    for history in game.view:
        pile = history.position.owed
        if pile and (first := history.position.last_flip(pile.other)):
            owed = chance(game.view, lambda each: each.position.owed is pile)  # noqa: B023
            return OwedFlip(pile, round(owed, 3), first.time, not first.in_deck)
    return None


def _phase(game: Game, result: Call | None) -> Phase:
    if game.over and result:
        return Phase.ASKING if result.kind is Kind.DISPUTED else Phase.OVER
    if game.over:
        return Phase.ASKING if game.begun and not game.sense.lost else Phase.WAITING
    if game.closed or game.ending:
        return Phase.BETWEEN_ROUNDS
    if game.sense.lost:
        return Phase.LOST_TRACK
    if game.asking:
        return Phase.ASKING
    if len(game.position.tops) < game.variant.piles_used(game.position):
        return Phase.RESHUFFLING
    return Phase.STALLED if game.prompted else Phase.PLAYING
