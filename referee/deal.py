"""The cards of one deal: what lies where, and what follows from that by counting."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from referee import timing
from referee.cards import Card
from referee.events import Call, Kind, Origin, Pile, Sighting, opponent
from referee.rules import Rules

NEARLY = 2  # cards; a count this close to out, with doubt to cover the rest, is believed


@dataclass(frozen=True)
class Arrival:
    """A card sighting, with what the judge knows of the moments before it."""

    cause: int
    sighting: Sighting
    card: Card
    unseen: float = 0.0
    blind: bool = False  # the picture itself was lost, so anything may have happened
    allowed: bool = False  # a person has said that it is a fair play


@dataclass(eq=False)
class Landing:
    """A card that came to rest, with what was known at that moment."""

    cause: int
    sighting: Sighting
    card: Card
    origin: Origin
    on: Landing | None
    fits: bool
    doubtful: bool
    pause: float  # seconds since the table's last landing or take-back
    prompted: bool
    unseen: float  # seconds for which the pile was hidden just before
    kind: Kind | None = None  # None while the call waits
    call: Call | None = None
    settles_at: float = 0.0
    excuse: str | None = None  # why a misfit here cannot be proved a foul
    hidden: int = 0  # cards that may lie unseen beneath it
    may_not_count: bool = False  # it may be a flip, a leftover, or a card counted before
    opens_pair: bool = False  # it and the next card may be two flips that both happen to fit
    taken_back: bool = False

    @property
    def time(self) -> float:
        return self.sighting.time

    @property
    def pile(self) -> Pile:
        return self.sighting.pile

    @property
    def player(self) -> int | None:
        return self.sighting.player

    @property
    def is_played(self) -> bool:
        return self.kind is not Kind.FLIP and not self.taken_back

    @property
    def is_misfit(self) -> bool:
        return self.is_played and not self.fits

    @property
    def filmed(self) -> bool:
        return self.sighting.filmed

    @property
    def has_sure_player(self) -> bool:
        """A camera that did not see the card come names its player by the arms alone."""
        guessed = self.filmed and self.sighting.origin is Origin.UNKNOWN
        return self.player is not None and not guessed

    @property
    def lies_on_doubt(self) -> bool:
        return self.on is not None and self.on.doubtful

    @property
    def is_plain_misfit(self) -> bool:
        """Whether it does not fit, and no misread or hidden card could be the reason."""
        return self.is_misfit and not (self.doubtful or self.hidden or self.lies_on_doubt)

    @property
    def may_hide_a_card(self) -> bool:
        """Whether the camera lost the pile for long enough to miss a card beneath this one."""
        long_enough = self.unseen >= timing.TWO_CARDS
        return self.filmed and long_enough and not self.sighting.followed

    @property
    def raced(self) -> bool:
        """Whether it came just after a card that was not its own player's."""
        on = self.on
        if on is None or self.time - on.time >= timing.RACE:
            return False
        return self.player != on.player or not (self.has_sure_player and on.has_sure_player)

    @property
    def raced_for_unknown_card(self) -> bool:
        """Whether it may be late for a card that the camera missed or misread."""
        broken = self.on is not None and self.on.is_misfit
        return self.filmed and self.raced and broken

    @property
    def may_be_uncovered(self) -> bool:
        """Whether it may be a missed or misread card, showing as the top one is taken back."""
        top = self.on
        if top is None or not self.filmed or self.sighting.origin is not Origin.UNKNOWN:
            return False
        return top.is_misfit or top.may_hide_a_card or top.lies_on_doubt


@dataclass(frozen=True)
class Count:
    """The least and the most cards that a player can have played."""

    least: int
    most: int


@dataclass
class Deal:
    """``targets`` are the cards each must play; ``stocks``, those to flip, starters included."""

    rules: Rules
    targets: tuple[int, int]
    stocks: tuple[int, int]
    known: bool = True  # False if the deal began before the picture did
    shaky: bool = False  # the players' holdings rest on an earlier deal's doubtful count
    unwatched: int = 0  # cards that may have been played while the picture was lost
    landings: list[Landing] = field(default_factory=list)
    stacks: dict[Pile, list[Landing]] = field(default_factory=lambda: {pile: [] for pile in Pile})
    _refilled_at: int = 0

    @property
    def pile_count(self) -> int:
        return 2 if min(self.stocks) or self._refilled_at else 1

    @property
    def tops(self) -> list[Landing]:
        return [stack[-1] for stack in self.stacks.values() if stack]

    @property
    def is_doubtful(self) -> bool:
        """Whether the counts, of cards played and of flips left, may be wrong."""
        guessed = any(landing.may_not_count or landing.hidden for landing in self.landings)
        unnamed = any(landing.is_played and not landing.player for landing in self.landings)
        return self.shaky or not self.known or guessed or unnamed

    @property
    def untraced(self) -> int:
        """Cards that a count may lack: flips that were guessed and fitted may have been plays."""
        flips = (each for each in self.landings if each.kind is Kind.FLIP and each.fits)
        guessed = sum(flip.origin is not Origin.SIDE for flip in flips)
        return NEARLY if self.shaky else min(guessed, NEARLY)

    @property
    def misplaced(self) -> int:
        """Cards that a camera may have given to the wrong player, judging by the arms alone."""
        played = (each for each in self.landings if each.is_played and each.player)
        return int(not all(each.has_sure_player for each in played))

    def top(self, pile: Pile) -> Landing | None:
        return self.stacks[pile][-1] if self.stacks[pile] else None

    def count(self, player: int) -> Count:
        tops = self.tops
        played = [landing for landing in self.landings if landing.is_played]
        least = sum(
            landing.player == player
            and not landing.may_not_count
            and (
                landing.kind in (Kind.PLAY, Kind.UNSURE)
                or (landing.kind is not None and landing not in tops)
            )
            for landing in played
        )
        most = sum(landing.hidden + (landing.player in (player, None)) for landing in played)
        most = most + self.unwatched if self.known else max(most, self.targets[player - 1])
        return Count(least, most)

    def may_be_out(self, player: int | None, missed: int = 0) -> bool:
        """``missed`` is how many cards the count may have missed without a trace."""
        return player is not None and self.count(player).most + missed >= self.targets[player - 1]

    def nearly_out(self, player: int | None, doubt: int = NEARLY, missed: int = 0) -> bool:
        """Whether the player may be out, on a count with little doubt in it."""
        if player is None or not self.may_be_out(player, missed):
            return False
        return self.count(player).least >= self.targets[player - 1] - doubt

    def paused_after(self, time: float, tosser: int | None) -> int | None:
        """The other player, if their last card came before a pause and only ``tosser``'s since."""
        for landing in reversed(self.landings):
            paused = time - landing.time >= timing.PAUSE
            if landing.is_played and landing.player not in (tosser, None):
                return landing.player if paused else None
            if landing.is_played and landing.filmed and paused and tosser and not landing.player:
                return opponent(tosser)
            time = landing.time
        return None

    def may_be_leftover(self, landing: Landing) -> bool:
        """Whether a card about to land may have been tossed down after the other went out."""
        other = self.paused_after(landing.time, landing.player)
        if not self.known:
            return other is not None
        last = self.last_played()
        tossed = not landing.fits or bool(last and last.is_misfit)
        return self.nearly_out(other, 2 * NEARLY, missed=int(landing.filmed and tossed))

    def fits_beneath(self, landing: Landing) -> bool:
        """Whether it fits the card under the one that it landed on."""
        beneath = landing.on and landing.on.on
        return beneath is not None and self.rules.fits(landing.card, beneath.card)

    def doubt_misfits(self, landing: Landing) -> None:
        """A misfit may have left unseen, if play goes on from beneath it or it lands again."""
        top = landing.on
        if top and top.is_misfit and self.fits_beneath(landing):
            top.may_not_count = True
        for earlier in self.landings:
            earlier.may_not_count |= earlier.is_misfit and earlier.card == landing.card

    def flipped_since(self, landing: Landing) -> bool:
        """Whether both piles have certainly had a flip since, which shows that play went on."""
        later = self.landings[self.landings.index(landing) + 1 :]
        flips = (each for each in later if each.origin is Origin.SIDE or each.on is None)
        return len({flip.pile for flip in flips}) == len(Pile)

    def last_played(self) -> Landing | None:
        return next((landing for landing in reversed(self.landings) if landing.is_played), None)

    def stocks_left(self) -> tuple[int, int]:
        """Flips come in pairs until the smaller stock is gone, then from the other alone."""
        flips = sum(
            landing.kind is Kind.FLIP and not landing.taken_back
            for landing in self.landings[self._refilled_at :]
        )
        used = max((flips + 1) // 2, flips - min(self.stocks))
        return max(self.stocks[0] - used, 0), max(self.stocks[1] - used, 0)

    @property
    def flips_left(self) -> int:
        return max(self.stocks_left())

    @property
    def fewest_flips_left(self) -> int:
        """Flips left if every pair of plays that may have been flips was."""
        since = self.landings[self._refilled_at :]
        pairs = sum(each.is_played and each.opens_pair for each in since)
        return self.flips_left - pairs

    @property
    def one_sided(self) -> bool:
        return min(self.stocks_left()) == 0 < self.flips_left

    def is_buried(self, card: Card) -> bool:
        buried = (landing.card for stack in self.stacks.values() for landing in stack[:-1])
        return not card.is_joker and card in buried

    def pile_size(self, pile: Pile) -> int:
        return sum(1 + landing.hidden for landing in self.stacks[pile])

    def refill(self, keep_tops: bool) -> None:
        """Turn the centre piles into new side piles, and forget what was buried."""
        left, right = (max(self.pile_size(pile) - keep_tops, 0) for pile in Pile)
        self.stocks, self._refilled_at = (left, right), len(self.landings)
        self.stacks = {pile: stack[-1:] if keep_tops else [] for pile, stack in self.stacks.items()}

    def _free_ranks(self, but: Landing | None = None) -> set[int]:
        """The ranks of which some card may still be in a hand."""
        lying = [landing for stack in self.stacks.values() for landing in stack]
        seen = Counter(
            landing.card.rank for landing in lying if not landing.doubtful or landing is but
        )
        return {rank for rank in range(14) if seen[rank] < self.rules.copies(rank)}

    def is_blocked(self) -> bool:
        """Whether every card that could fit is buried."""
        tops, free = self.tops, self._free_ranks()
        fit = (self.rules.ranks_fit(rank, top.card.rank) for top in tops for rank in free)
        return not any(top.doubtful for top in tops) and not any(fit)

    def bridge(self, landing: Landing, top: Card) -> int | None:
        """The fewest unburied cards that would lead from ``top`` to this one, if any can."""
        free, reached = self._free_ranks(but=landing), {top.rank}
        for hidden in range(1, 14):
            reached = {rank for rank in free if any(self.rules.ranks_fit(rank, r) for r in reached)}
            if any(self.rules.ranks_fit(landing.card.rank, rank) for rank in reached):
                return hidden
        return None
