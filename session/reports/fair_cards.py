"""The head start that would be fair."""

from __future__ import annotations

from msgspec import Struct

from session.names import Names
from session.storage.database import Database
from session.storage.head_starts import plays_against_each_other
from session.storage.players import find_player
from session.storage.records import player_record

_RECENT = 10  # games between two people that say how they compare now; children improve fast
_FEWEST_PLAYS = 20  # in those games together; fewer say nothing of anybody's pace
_FEWEST_CARDS = 5  # a full hand


class FairCards(Struct, frozen=True):
    """``cards`` is by seat."""

    cards: tuple[int, int]
    text: str


def fair_cards(db: Database, names: Names, total: int) -> FairCards | None:
    """Shares with which both would go out together; None until both have played."""
    one, two = (find_player(db, name) for name in names)
    if one is None or two is None:
        return None
    pace, grounds = plays_against_each_other(db, one, two, _RECENT), "your games against each other"
    if sum(pace) < _FEWEST_PLAYS:
        pace = [player_record(db, player).cards_a_minute or 0 for player in (one, two)]
        grounds = "your past games"
    if not all(pace):
        return None
    fewest = min(_FEWEST_CARDS, total // 2)
    first = min(max(round(total * pace[0] / sum(pace)), fewest), total - fewest)
    shares = f"{first} cards for {names[0]} and {total - first} for {names[1]}"
    return FairCards((first, total - first), f"Going by {grounds}, {shares} would be fair.")
