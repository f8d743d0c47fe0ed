"""How a game is dealt and how it ends (R3, R11): in one deal, as Speed, or in rounds, as Spit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import partial

from referee import timing
from referee.deal import Arrival, Deal, Landing
from referee.events import PLAYERS, Call, Kind, Origin, Pile, opponent
from referee.flips import Flips
from referee.rules import Rules
from referee.sheet import Sheet
from referee.umpire import Timer, Umpire

_MOST_LEFTOVERS = 6  # cards; a loser tosses down a hand of five, rarely more


class Game(ABC):
    """One game. Between deals and after the end, ``playing`` is False and no card is judged."""

    def __init__(self, rules: Rules, sheet: Sheet, number: int, known: bool) -> None:
        self.rules, self.sheet, self.number, self.known = rules, sheet, number, known
        self.holdings = rules.cards
        self.round = 0
        self.over = False
        self.result: Call | None = None
        self._fouls = dict.fromkeys(PLAYERS, 0)
        self.deal_again()

    @property
    def deal(self) -> Deal:
        return self.umpire.deal

    @property
    def piles_expected(self) -> int:
        return self.deal.pile_count if self.playing else self._new_deal().pile_count

    def deal_again(self) -> None:
        holdings = self.holdings if self.known else None
        deal = self._new_deal()
        flips = Flips(deal, trusts_hands=not self.rules.rounds)
        self.umpire = Umpire(deal, flips, self.sheet, self.number, holdings)
        self.playing = True
        self.round += 1

    def see(self, arrival: Arrival) -> None:
        self.umpire.see(arrival)

    def timers(self, in_view: bool) -> Iterator[Timer]:
        if not self.playing:
            return
        yield from self.umpire.timers(in_view)
        for player in PLAYERS:
            if last := self._last_card(player):
                yield Timer(last.settles_at, partial(self.went_out, player, last))

    def _last_card(self, player: int) -> Landing | None:
        """The play with which a player is certainly out."""
        target = self.deal.targets[player - 1]
        if len(self.deal.landings) < target or self.deal.count(player).least < target:
            return None
        last = [card for card in self.deal.landings if card.is_played and card.player == player][-1]
        struck = {(Kind.WIN, last.cause), (Kind.ROUND, last.cause)} & self.sheet.struck
        return last if last.kind is Kind.PLAY and not struck else None

    def likely_last_card(self, missed: int = 0) -> Landing | None:
        """The card that ended the deal, if the counts allow it, passing over tossed leftovers.

        ``missed`` is how many cards a count may lack.
        """
        played, endings = [card for card in self.deal.landings if card.is_played], []
        for place in range(max(len(played) - _MOST_LEFTOVERS - 1, 0), len(played)):
            last, after = played[place], played[place + 1 :]
            paused = not after or after[0].time - last.time >= timing.PAUSE
            went_on = any(card.player == last.player for card in after)
            if not paused or went_on or self.deal.flipped_since(last):
                continue
            if last.kind not in (Kind.PLAY, Kind.UNSURE) or (last.filmed and last.is_plain_misfit):
                continue
            # A misfit among the later cards shows that they were tossed, not played.
            tossed = any(card.filmed and card.is_plain_misfit for card in after)
            if self.deal.may_be_out(last.player, max(missed, tossed)):
                if any(not card.fits for card in after):
                    return last
                endings.append(last)
        return endings[-1] if len(endings) == 1 or (endings and not self.known) else None

    def sure_last_card(self) -> Landing | None:
        """The likely last card, if its player's count has little doubt in it."""
        last = self.likely_last_card()
        return last if last and self.deal.nearly_out(last.player) else None

    def close_deal(self) -> None:
        self.umpire.settle()
        self.playing = False
        for landing in self.deal.landings:
            if landing.kind is Kind.FOUL and landing.is_played and landing.player:
                self._fouls[landing.player] += 1

    def went_out(self, player: int, last: Landing) -> None:
        """End the deal at ``last``. Whatever landed after it is leftovers."""
        landings = self.deal.landings
        while landings[-1] is not last:
            leftover = landings.pop()
            self.sheet.withdraw(leftover.call)
        self.close_deal()
        self._out(player, last)

    def _win(self, player: int, last: Landing) -> None:
        certain = self.deal.count(player).least >= self.deal.targets[player - 1]
        reason = (
            "Played every card"
            if certain
            else "Laid the last card, though the count is not certain"
        )
        kind, fouls = Kind.WIN, self._fouls[player]
        if fouls:
            reason += f", with {fouls} foul{'s' * (fouls > 1)} standing"
            if not self.rules.win_with_foul:
                kind, reason = Kind.NO_WIN, f"{reason}, so the win does not count"
        self.over = True
        self.result = self.sheet.make(
            Call(kind, last.time, reason, self.number, last.cause, player=player)
        )

    def piles_returned(self, time: float) -> None:
        """The same tops are back after both piles were lifted."""
        self.umpire.quiet_since, self.umpire.prompted = time, False

    @abstractmethod
    def piles_lifted(self, time: float, cause: int) -> None:
        """The piles were taken away in the middle of a deal."""

    @abstractmethod
    def piles_taken(
        self, time: float, takers: Mapping[Pile, int | None], said: Mapping[int, int]
    ) -> None:
        """The piles of a finished deal have left. ``said`` holds people's word on who took them."""

    @property
    @abstractmethod
    def reshuffle_due(self) -> bool: ...

    @abstractmethod
    def _new_deal(self) -> Deal: ...

    @abstractmethod
    def _out(self, player: int, last: Landing) -> None: ...


class SingleDealGame(Game):
    def _new_deal(self) -> Deal:
        stock = self.rules.side_pile + 1
        return Deal(self.rules, self.rules.cards, (stock, stock), self.known)

    def _out(self, player: int, last: Landing) -> None:
        self._win(player, last)

    @property
    def reshuffle_due(self) -> bool:
        last, left = self.deal.last_played(), max(self.deal.fewest_flips_left, 0)
        ended = (last and self.deal.nearly_out(last.player)) or self.sure_last_card()
        # Nobody reshuffles over a misfit: that is a leftover, tossed down after the end.
        tossed = any(top.is_misfit for top in self.deal.tops)
        if tossed and self.likely_last_card():
            return False
        return left == 0 or (left == 1 and not ended)

    def see(self, arrival: Arrival) -> None:
        # Where the tops stay, a reshuffle may show only as one flip more than there were.
        flip = arrival.sighting.origin is Origin.SIDE or (
            self.umpire.prompted and arrival.sighting.origin is Origin.UNKNOWN
        )
        spent = not (self.deal.flips_left or self.umpire.flips.awaited)
        if self.rules.tops_stay and flip and spent and self.deal.top(arrival.sighting.pile):
            self._reshuffle(
                round((self.umpire.quiet_since + arrival.sighting.time) / 2, 3), arrival.cause, True
            )
        super().see(arrival)

    def piles_returned(self, time: float) -> None:
        if self.rules.tops_stay and not self.deal.flips_left:
            self._reshuffle(time, self.deal.landings[-1].cause, keep_tops=True)
            self.umpire.quiet_since, self.umpire.prompted = time, True
        else:
            super().piles_returned(time)

    def piles_lifted(self, time: float, cause: int) -> None:
        self.umpire.settle()
        if self.reshuffle_due:
            self._reshuffle(time, cause, keep_tops=False)
        # The game is over, and a camera may have given one of the winner's cards to the loser.
        elif (
            last := self.likely_last_card() or self.likely_last_card(self.deal.misplaced)
        ) and last.player:
            self.went_out(last.player, last)
        else:
            self.close_deal()
            self.over = True

    def piles_taken(
        self, time: float, takers: Mapping[Pile, int | None], said: Mapping[int, int]
    ) -> None:
        """Nothing follows from who packs the cards away."""

    def _reshuffle(self, time: float, cause: int, keep_tops: bool) -> None:
        self.deal.refill(keep_tops)
        self.umpire.holdings = None
        self.sheet.make(Call(Kind.RESHUFFLE, time, "The side piles ran out", self.number, cause))


class RoundsGame(Game):
    _went_out: int | None = None
    _shaky = False

    def _new_deal(self) -> Deal:
        one, two = (min(held, self.rules.stock) for held in self.holdings)
        return Deal(
            self.rules,
            (one, two),
            (self.holdings[0] - one, self.holdings[1] - two),
            self.known,
            self._shaky,
        )

    @property
    def reshuffle_due(self) -> bool:
        return False

    def _out(self, player: int, last: Landing) -> None:
        self._went_out = player
        if self.deal.stocks[player - 1] == 0 and len(self.deal.tops) == 1:
            self._win(player, last)
        else:
            reason = f"Round {self.round}: played out"
            self.sheet.make(
                Call(Kind.ROUND, last.time, reason, self.number, last.cause, player=player)
            )

    def piles_lifted(self, time: float, cause: int) -> None:
        last = self.likely_last_card()
        if last and last.player and (self.deal.flips_left or self.deal.nearly_out(last.player)):
            self.went_out(last.player, last)
            return
        self.close_deal()
        self._went_out = None
        if self.round == 1 and not self.deal.last_played():
            self.over = True
            return
        why = "the piles were taken" if self.deal.flips_left else "blocked, with nothing to flip"
        self.sheet.make(Call(Kind.ROUND, time, f"Round {self.round}: {why}", self.number, cause))

    def piles_taken(
        self, time: float, takers: Mapping[Pile, int | None], said: Mapping[int, int]
    ) -> None:
        if self.over:
            return
        deal, cause = self.deal, self.deal.landings[0].cause
        pile = deal.tops[0].pile
        other = takers.get(pile.other) if deal.stacks[pile.other] else None
        votes = {takers.get(pile), other and opponent(other)} - {None}
        seen = said.get(cause) or (votes.pop() if len(votes) == 1 else None)
        self._shaky = deal.is_doubtful or not seen
        taker = seen or self._likely_taker(pile)
        # Whoever went out has no stock left, so their count is the surer one.
        player = self._went_out or 1
        stock = 0 if self._went_out else deal.targets[0] - deal.count(1).least
        taken = deal.pile_size(pile if taker == player else pile.other)
        held = min(max(stock + deal.stocks_left()[player - 1] + taken, 1), self.rules.deck_size - 1)
        rest = self.rules.deck_size - held
        self.holdings = (held, rest) if player == 1 else (rest, held)
        verb = "Took" if seen else "Probably took"
        reason = f"{verb} the {pile} pile. Cards now: {self.holdings[0]} to {self.holdings[1]}"
        self.sheet.make(
            Call(
                Kind.TOOK,
                time,
                reason,
                self.number,
                cause,
                pile,
                player=taker,
                holdings=self.holdings,
            )
        )

    def _likely_taker(self, pile: Pile) -> int:
        """Whoever is ahead gets the smaller pile."""
        left = {p: self.deal.targets[p - 1] - self.deal.count(p).least for p in PLAYERS}
        ahead = self._went_out or min(PLAYERS, key=left.__getitem__)
        return (
            ahead
            if self.deal.pile_size(pile) <= self.deal.pile_size(pile.other)
            else opponent(ahead)
        )


def new_game(rules: Rules, sheet: Sheet, number: int, known: bool) -> Game:
    return (RoundsGame if rules.rounds else SingleDealGame)(rules, sheet, number, known)
