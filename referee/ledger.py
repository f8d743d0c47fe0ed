"""The calls as they were made: numbers new rulings, and withdraws the calls that they replace."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from referee.calling.rulings import Ruling, Subject
from referee.events import PLAYERS, RESULTS, Call, Change, Tally
from referee.game import Said

NOTHING_SAID = Said({}, {})


def differences(before: Said, after: Said) -> dict[Subject, Ruling | None]:
    """The rulings that have changed; None for one that is gone."""
    old, new = before.recent, after.recent
    if before.settled is not after.settled:
        old, new = {**before.settled, **old}, {**after.settled, **new}
    gone = dict.fromkeys(subject for subject in old if subject not in new)
    return gone | {s: r for s, r in new.items() if (was := old.get(s)) is not r and was != r}


class Ledger:
    def __init__(self, calls: Iterable[Call] = (), withdrawn: Iterable[int] = ()) -> None:
        self.calls = {call.id: call for call in calls}
        self.withdrawn = set(withdrawn)
        self.amended: list[Call] = []
        self._ids: dict[int, dict[Subject, int]] = {}  # of each game's standing calls
        self._unsorted: dict[int, list[Call]] = defaultdict(list)  # stored ones, until needed
        for call in self.standing():
            self._unsorted[call.game].append(call)

    def standing(self) -> list[Call]:
        return [call for call in self.calls.values() if call.id not in self.withdrawn]

    def games(self) -> set[int]:
        """The numbers of the games that a stored log has standing calls in."""
        return set(self._unsorted)

    def of_game(self, game: int) -> dict[Subject, Call]:
        return {subject: self.calls[each] for subject, each in self._standing(game).items()}

    def publish(
        self, game: int, changed: Mapping[Subject, Ruling | None], now: float, corrected: bool
    ) -> list[Change]:
        """Withdraw the calls on those subjects, then make the new ones. Only news is said again,
        unless people have ``corrected`` the game."""
        standing, withdrawals, made = self._standing(game), [], []
        for subject, ruling in changed.items():
            new = ruling.call(game) if ruling else None
            old = self.calls[standing[subject]] if subject in standing else None
            if old and new and not _is_news(old, new, corrected):
                self.amend(old, new.tally, old.player or new.player)
                continue
            if old:
                self.withdrawn.add(standing.pop(subject))
                withdrawals.append(Change(old, withdrawn=True))
            if new:
                call = replace(new, id=next(reversed(self.calls), 0) + 1, called_at=round(now, 3))
                self.calls[call.id], standing[subject] = call, call.id
                made.append(Change(call))
        return withdrawals + made

    def amend(self, call: Call, tally: Tally | None, player: int | None) -> None:
        """A tally follows the cards before it, and a name that was held back is filled in.

        Neither takes back anything that was said, so the call stands.
        """
        if (tally, player) != (call.tally, call.player):
            self.calls[call.id] = replace(call, tally=tally, player=player)
            self.amended.append(self.calls[call.id])

    def _standing(self, game: int) -> dict[Subject, int]:
        if game not in self._ids:
            self._ids[game], repeats = {}, Counter[Subject]()
            for call in self._unsorted.pop(game, ()):
                first = Subject.of(call.kind, call.cause)
                self._ids[game][Subject.of(call.kind, call.cause, repeats[first])] = call.id
                repeats[first] += 1
        return self._ids[game]


def _is_news(old: Call, new: Call, corrected: bool) -> bool:
    """New words for the same call are none, nor is a name that is only added or in doubt."""
    if corrected or new.kind in RESULTS:
        return (old.identity, old.reason, old.margin) != (new.identity, new.reason, new.margin)
    same = (old.kind, old.time, old.card) == (new.kind, new.time, new.card)
    dealt_the_same = old.holdings == new.holdings or new.holdings is None
    return not (same and dealt_the_same and {old.player, new.player} != set(PLAYERS))
