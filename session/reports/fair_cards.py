"""The head start that would be fair."""

from __future__ import annotations

from msgspec import Struct

from session.names import Names
from session.storage.database import Database
from session.storage.head_starts import games_together
from session.storage.players import find_player
from session.storage.records import player_record

_RECENT = 10  # games between two people that say how they compare now; children improve fast
_ENOUGH = 4  # games; fewer say more of the deal than of anybody's pace
_FEWEST_CARDS = 5  # a full hand


class FairCards(Struct, frozen=True):
    """``cards`` is by seat."""

    cards: tuple[int, int]
    text: str


def fair_cards(db: Database, names: Names, total: int) -> FairCards | None:
    """One card nearer than their last deal to the shares with which both would go out together.

    None until both have played enough.
    """
    one, two = (find_player(db, name) for name in names)
    if one is None or two is None:
        return None
    meetings = games_together(db, one, two, _RECENT)
    if len(meetings) >= _ENOUGH:
        pace = [float(sum(each.played[seat] for each in meetings)) for seat in (0, 1)]
        grounds = "your games against each other"
    else:
        pace, grounds = [_usual_pace(db, one), _usual_pace(db, two)], "your past games"
    if not all(pace):
        return None
    fewest = min(_FEWEST_CARDS, total // 2)
    level = min(max(round(total * pace[0] / sum(pace)), fewest), total - fewest)
    last = next((each.dealt[0] for each in meetings if sum(each.dealt) == total), total // 2)
    first = min(max(level, last - 1), last + 1)
    shares = f"{first} cards for {names[0]} and {total - first} for {names[1]}"
    verdict = "would be fair" if first == level else "would be fairer"
    return FairCards((first, total - first), f"Going by {grounds}, {shares} {verdict}.")


def _usual_pace(db: Database, player: int) -> float:
    record = player_record(db, player)
    return (record.cards_a_minute or 0) if len(record.trend) >= _ENOUGH else 0
