"""House rules as data: what they are, whether they add up, and what they mean in plain words.

What they do to the cards is in ``variants``. Nothing in this folder knows of cameras or doubt.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from typing import Any

from referee.cards import Card
from referee.errors import InputError
from referee.rules.settings import checked

MATCH_FORMS = ("single", "best-of", "points")


class Restart(StrEnum):
    """Where the flips come from once the side piles are used up."""

    RESHUFFLE = "reshuffle"
    BOTTOM_CARD = "bottom-card"
    TURN_OVER = "turn-over"


class FlipSource(StrEnum):
    SIDE_PILE = "side-pile"
    OWN_PILE = "own-pile"  # the player's own draw pile, so that a flip counts toward going out


class CoveredFoul(StrEnum):
    """What becomes of a win by a player who covered their own called foul."""

    ASK = "ask"
    VOID = "void"
    COUNTS = "counts"


_CHOICES: dict[str, tuple[str, ...]] = {
    "match": MATCH_FORMS,
    "restart": tuple(Restart),
    "flips_from": tuple(FlipSource),
    "covered_foul": tuple(CoveredFoul),
}


@dataclass(frozen=True)
class Rules:
    """The defaults are standard Speed."""

    name: str = "speed"
    ace_wraps: bool = True
    same_rank: bool = False
    jokers: bool = False
    cards: tuple[int, int] = (20, 20)
    side_pile: int = 5
    tops_stay: bool = False
    win_with_foul: bool = True
    stall_seconds: float = 4.0
    rounds: bool = False  # played in rounds for the whole deck, as Spit is
    stock: int = 15  # with rounds: how many of a player's cards are laid out to be played
    match: str = "single"
    match_target: int = 3
    runs: bool = False  # several cards may go down at once, so that only the last one shows
    restart: str = Restart.RESHUFFLE.value
    flips_from: str = FlipSource.SIDE_PILE.value
    covered_foul: str = CoveredFoul.ASK.value
    wait_for_flips: bool = False  # a card played before both flips are down is a foul

    @property
    def deck_size(self) -> int:
        return 54 if self.jokers else 52

    @property
    def own_flips(self) -> bool:
        return self.flips_from == FlipSource.OWN_PILE

    @property
    def flips_each(self) -> int:
        """The cards set aside for each player to flip in a single deal, the starter included."""
        return 0 if self.own_flips else self.side_pile + 1

    def copies(self, rank: int) -> int:
        """How many cards of a rank the deck holds; rank 0 is the joker."""
        return 4 if rank else 2 * self.jokers

    def ranks_fit(self, rank: int, top: int) -> bool:
        if not rank or not top:
            return self.jokers
        gap = abs(rank - top)
        return gap == 1 or (gap == 12 and self.ace_wraps) or (gap == 0 and self.same_rank)

    def fits(self, card: Card, top: Card) -> bool:
        return self.ranks_fit(card.rank, top.rank)

    def steps(self, card: Card, top: Card) -> int:
        """The fewest cards in a run that leads from ``top`` to ``card``, which is its last."""
        if self.fits(card, top):
            return 1
        gap = abs(card.rank - top.rank)
        return (min(gap, 13 - gap) if self.ace_wraps else gap) or 2

    def settings(self) -> dict[str, Any]:
        """The form that :meth:`changed` reads back."""
        return asdict(self) | {"cards": list(self.cards)}

    def changed(self, settings: Mapping[str, Any]) -> Rules:
        """These rules with some settings replaced. Raises InputError if they make no game."""
        defaults = {field.name: field.default for field in fields(Rules)}
        values = {
            key: checked(key, value, defaults, _CHOICES.get(key, ()))
            for key, value in settings.items()
        }
        rules = replace(self, **values)
        if rules.own_flips != self.own_flips and not rules.rounds:
            rules = rules._dealt_afresh(self)
        if rules.rounds and (rules.own_flips or rules.restart != Restart.RESHUFFLE):
            raise InputError(
                "A game in rounds has no side piles, so flips_from and restart do not apply; "
                "leave them out, or base the rules on speed."
            )
        if rules.own_flips and rules.side_pile:
            raise InputError(
                'With flips_from = "own-pile" there are no side piles; remove side_pile.'
            )
        dealt, parts = sum(rules.cards), f"{rules.cards[0]} + {rules.cards[1]} cards"
        if not rules.rounds and not rules.own_flips:
            dealt += 2 * rules.side_pile + 2
            parts += f", two side piles of {rules.side_pile} and two starting cards"
        if dealt != rules.deck_size:
            raise InputError(
                f"{parts} make {dealt}, but the deck has {rules.deck_size}; "
                f"change cards{'' if rules.rounds or rules.own_flips else ', side_pile'} or jokers."
            )
        if rules.match == "best-of" and rules.match_target % 2 == 0:
            raise InputError(f"A best of {rules.match_target} can be drawn; make match_target odd.")
        return rules

    def _dealt_afresh(self, before: Rules) -> Rules:
        """Move the side piles into the players' cards or out, unless the deal was set too."""
        side_pile = self.side_pile
        if side_pile == before.side_pile:
            side_pile = 0 if self.own_flips else Rules.side_pile
        rules = replace(self, side_pile=side_pile)
        more = (self.deck_size - sum(self.cards)) // 2 - rules.flips_each
        one, two = (max(count + more, 1) for count in self.cards)
        return replace(rules, cards=(one, two)) if self.cards == before.cards else rules

    def explanation(self) -> list[str]:
        """The rules as sentences that two players can agree on."""
        one, two = self.cards
        deal = (
            f"Each player has {one} cards"
            if one == two
            else f"Player 1 has {one} cards and player 2 has {two}"
        )
        if self.rounds:
            layout = [
                f"{deal}. Up to {self.stock} go into five stock piles, "
                "and the rest are for flipping.",
                "When neither can play, each player who has a card to flip turns "
                "one onto a centre pile.",
                "A round ends when a player's stock is gone, "
                "or when both are stuck with nothing to flip. "
                "Each then takes a centre pile, and they deal again.",
                f"A player with {self.stock} cards or fewer has none to flip, "
                "so that round has one centre pile. "
                "Going out with no cards left wins.",
            ]
        else:
            layout = [f"{deal}: five in hand, the rest to draw.", *self._flipping()]
        match = {
            "single": "Every game stands alone.",
            "best-of": f"A match is the best of {self.match_target} games.",
            "points": "The winner scores a point for each card that the loser holds; "
            f"{self.match_target} points win the match.",
        }
        return [
            *layout,
            "There are no turns. A card goes on a card one rank above or below it, in any suit.",
            "A run may be put down at once, so that only its last card shows."
            if self.runs
            else "Cards go down one at a time.",
            "The ace joins king and two."
            if self.ace_wraps
            else "The ace is low: it goes with a two, never a king.",
            f"A card of the same rank {'may' if self.same_rank else 'may not'} be played.",
            "Two jokers are wild: a joker goes on anything, and anything goes on a joker."
            if self.jokers
            else "No jokers.",
            *self._fouls(),
            f'The referee asks "Stuck?" after {self.stall_seconds:g} seconds without a card.',
            match[self.match],
        ]

    def _fouls(self) -> list[str]:
        early = ["A card played before both flips are down is a foul."] * self.wait_for_flips
        if not self.win_with_foul:
            return [*early, "A win with a foul that was played over does not count."]
        outcome = {
            CoveredFoul.ASK: "the players say whether the win stands",
            CoveredFoul.VOID: "the win does not count",
            CoveredFoul.COUNTS: "the win counts",
        }[CoveredFoul(self.covered_foul)]
        return [
            *early,
            "A foul that the opponent plays on is accepted.",
            f"If a player covers their own foul and goes out, {outcome}.",
        ]

    def _flipping(self) -> list[str]:
        if self.own_flips:
            source, row = (
                "draw piles",
                [
                    "There are no side piles.",
                    "To start, and when neither can play, each flips a card from their own "
                    "draw pile. It counts toward going out.",
                ],
            )
        else:
            source, row = (
                "side piles",
                [
                    f"The centre row is a side pile of {self.side_pile}, two starting cards, "
                    f"and another side pile of {self.side_pile}.",
                    "When neither can play, each flips a card from a side pile.",
                ],
            )
        kept = (
            "the top cards stay and the rest are"
            if self.tops_stay
            else "the whole centre piles are"
        )
        restart = {
            Restart.RESHUFFLE: f"{kept} shuffled to make new ones",
            Restart.BOTTOM_CARD: "each centre pile's bottom card goes on top instead of a flip",
            Restart.TURN_OVER: f"{kept} turned over without shuffling, and flipped from",
        }[Restart(self.restart)]
        ending = "The first to play all their cards wins."
        return [*row, f"When the {source} run out, {restart}.", ending]
