"""What a game's standing calls add up to: the result, the race, figures and missed plays."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from referee.cards import Card
from referee.events import LANDINGS, PLAYERS, RESULTS, Call, Kind, Pile, opponent
from referee.inference import habits
from referee.old_calls import with_tallies
from referee.rules import Rules

_PLAYED = LANDINGS - {Kind.FLIP}
_PROVES_A_GAME = 8  # fair plays together; chance gives so many once in millions of cards
_LONGEST_REACTION = 4.0  # seconds; a slower card was waiting for a draw, not for the eye
_QUICKEST_REACTION = 0.2  # seconds; a quicker card was already on its way


@dataclass(frozen=True)
class Moment:
    """The table just after a call. ``left`` is the most that each player can hold, and ``fewest``
    the least; both are None where the counts are unknown."""

    time: float
    call: int
    tops: tuple[Card | None, Card | None]
    left: tuple[int, int] | None
    holdings: tuple[int, int] | None
    round: int
    fewest: tuple[int, int] | None = None


@dataclass(frozen=True)
class Figures:
    """One player's game, from sure calls with a known player only."""

    plays: int
    fouls: int
    lost_races: int
    cards_a_minute: float | None
    median_reaction: float | None
    best_reaction: float | None
    longest_run: int


@dataclass(frozen=True)
class MissedPlay:
    """A card that the player held, and that fitted, when they flipped as stuck."""

    player: int
    card: Card
    top: Card
    time: float
    call: int


@dataclass(frozen=True)
class Summary:
    game: int
    start: float
    end: float
    result: Call | None
    counts_known: bool
    points: int | None  # the loser's remaining cards, if every card is accounted for
    figures: tuple[Figures, Figures]
    moments: tuple[Moment, ...]
    fouls: tuple[Call, ...]
    doubts: tuple[Call, ...]
    missed_plays: tuple[MissedPlay, ...]
    notes: tuple[Call, ...] = ()  # on the deck, and on where the game could not be followed

    @property
    def winner(self) -> int | None:
        return self.result.player if self.result and self.result.kind is Kind.WIN else None

    @property
    def sure_points(self) -> int | None:
        """The fewest cards that the loser can have left, where the cards were counted at all."""
        fewest = self.moments[-1].fewest if self.moments else None
        return fewest[opponent(self.winner) - 1] if self.winner and fewest else None


def in_order(calls: Iterable[Call]) -> list[Call]:
    """By when things happened, with each result after the card that brought it."""
    return sorted(calls, key=lambda call: (call.time, call.kind not in LANDINGS, call.id))


def summarise_games(standing: Iterable[Call], rules: Rules) -> list[Summary]:
    """One summary for each game that was really played."""
    games: dict[int, list[Call]] = defaultdict(list)
    for call in standing:
        games[call.game].append(call)
    played = (calls for calls in map(in_order, games.values()) if _was_played(calls))
    return sorted((_summarise(calls, rules) for calls in played), key=lambda game: game.start)


def _was_played(calls: list[Call]) -> bool:
    """A start that no play followed is no game, nor are cards that never made sense as one."""
    kinds = {call.kind for call in calls}
    if Kind.LOST_TRACK not in kinds or Kind.WIN in kinds:
        return bool(kinds & _PLAYED)
    lost_at = next(call.time for call in calls if call.kind is Kind.LOST_TRACK)
    cards = [call for call in calls if call.kind in _PLAYED]
    fair = {
        call.id
        for before, call in pairwise([calls[0], *cards])
        if call.kind is Kind.PLAY and call.time - before.time >= habits.QUICKEST_CARD
    }
    fair_before = sum(call.id in fair and call.time < lost_at for call in cards)
    runs = (len(list(run)) for is_fair, run in groupby(c.id in fair for c in cards) if is_fair)
    return max(fair_before, *runs, 0) >= _PROVES_A_GAME


def _summarise(calls: list[Call], rules: Rules) -> Summary:
    calls = with_tallies(calls, rules)
    result = next((call for call in reversed(calls) if call.kind in RESULTS), None)
    unclear = [
        c for c in calls if c.kind is Kind.UNSURE or (c.kind in _PLAYED and c.player is None)
    ]
    points = None
    if result and result.kind is Kind.WIN and result.player and result.tally:
        points = result.tally.exactly(opponent(result.player))
    one, two = (_figures(calls, player) for player in PLAYERS)
    followed = all(call.kind is not Kind.LOST_TRACK for call in calls)
    return Summary(
        calls[0].game,
        calls[0].time,
        calls[-1].time,
        result,
        calls[0].holdings is not None,
        points,
        (one, two),
        tuple(_moments(calls, result)),
        tuple(call for call in calls if call.kind is Kind.FOUL),
        tuple(unclear),
        tuple(_missed_plays(calls, rules)) if followed else (),
        tuple(call for call in calls if call.kind in (Kind.LOST_TRACK, Kind.MIXED_DECK)),
    )


def _moments(calls: list[Call], result: Call | None) -> Iterator[Moment]:
    """From the result on, the count is the result's."""
    holdings, number, ended = calls[0].holdings, 1, False
    for call in calls:
        ended |= call is result
        tally = result.tally if result and ended else call.tally
        if call.kind is Kind.TOOK:
            holdings, number = holdings and call.holdings, number + 1
        if tally:
            most, fewest = (tally.most, tally.fewest) if tally.known else (None, None)
            yield Moment(call.time, call.id, tally.tops, most, holdings, number, fewest)


def _figures(calls: list[Call], player: int) -> Figures:
    reactions: list[float] = []
    tops: dict[Pile | None, Call] = {}
    run = longest = 0
    for call in calls:
        if call.kind is Kind.PLAY and call.player == player:
            run += 1
            longest = max(longest, run)
            # A reaction answers a card that somebody else is known to have put there.
            top = tops.get(call.pile)
            if top and (
                top.kind is Kind.FLIP or (top.kind is Kind.PLAY and top.player == opponent(player))
            ):
                reactions.append(call.time - top.time)
        elif call.kind in LANDINGS:
            run = 0
        if call.kind in LANDINGS or call.kind is Kind.TAKE_BACK:
            tops[call.pile] = call
    reactions = [gap for gap in reactions if _QUICKEST_REACTION <= gap <= _LONGEST_REACTION]
    plays, fouls, lost = (
        sum(call.kind is kind and call.player == player for call in calls)
        for kind in (Kind.PLAY, Kind.FOUL, Kind.LATE)
    )
    minutes = (calls[-1].time - calls[0].time) / 60
    return Figures(
        plays,
        fouls,
        lost,
        round(plays / minutes, 1) if minutes > 0 else None,
        round(median(reactions), 2) if reactions else None,
        round(min(reactions), 2) if reactions else None,
        longest,
    )


def _missed_plays(calls: list[Call], rules: Rules) -> Iterator[MissedPlay]:
    """A player's first card after a flip was in their hand before it, when they said "stuck"."""
    stuck_on: dict[int, list[tuple[Call, Card]]] = {player: [] for player in PLAYERS}
    sure_tops: dict[Pile, Card] = {}
    flipping: Pile | None = None  # the pile of a flip whose partner is still to come
    flipped_at = -math.inf
    for call in calls:
        after_gap = bool(call.card and call.tally and call.tally.after_gap)
        if after_gap or call.kind in _PLAYED - {Kind.PLAY} or call.kind is Kind.TOOK:
            stuck_on = {player: [] for player in PLAYERS}
        if after_gap or call.kind in (Kind.RESHUFFLE, Kind.TOOK):
            sure_tops, flipping = {}, None
        if call.kind is Kind.FLIP and call.pile:
            second = flipping is call.pile.other or call.time - flipped_at < habits.FLIP_PAIR
            flipping, flipped_at = None if second else call.pile, call.time
            for cards in stuck_on.values() if flipping else ():
                cards += [(call, top) for top in sure_tops.values()]
        elif call.kind is Kind.PLAY and call.card:
            for player in [call.player] if call.player else PLAYERS:
                fitted = [each for each in stuck_on[player] if rules.fits(call.card, each[1])]
                stuck_on[player] = []
                for flip, top in fitted[:1] if call.player else ():
                    yield MissedPlay(player, call.card, top, flip.time, call.id)
        if call.pile and call.card and call.kind in (Kind.PLAY, Kind.FLIP):
            sure_tops[call.pile] = call.card
        elif call.pile and call.kind in LANDINGS | {Kind.TAKE_BACK}:
            sure_tops.pop(call.pile, None)
