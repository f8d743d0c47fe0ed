"""The head start that each person has."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.rules import Rules
from session.names import Names
from session.storage.database import Database
from session.storage.players import find_player, player_id
from session.storage.settings import Settings


@dataclass(frozen=True)
class Meeting:
    """The cards that each of two people played in a game, and were dealt."""

    played: tuple[int, int]
    dealt: tuple[int, int]


def remember_head_start(db: Database, names: Names, cards: tuple[int, int]) -> None:
    """A head start is how many cards a person has fewer than an even share."""
    for name, own in zip(names, cards, strict=True):
        ahead = max(sum(cards) // 2 - own, 0)
        player = player_id(db, name) if ahead else find_player(db, name)
        db.execute("UPDATE players SET head_start = ? WHERE id = ?", (ahead, player))


def cards_for(db: Database, names: Names, total: int) -> tuple[int, int]:
    """How ``total`` cards are shared when these two bring their head starts."""
    query = "SELECT coalesce(max(head_start), 0) FROM players WHERE id = ?"
    one, two = (db.execute(query, (find_player(db, name),)).fetchone()[0] for name in names)
    first = min(max(total // 2 - one + two, 1), total - 1)
    return first, total - first


def rules_for(db: Database, names: Names, table: Settings) -> Rules:
    """The table's rules for a game between other people, who bring their own head starts."""
    if not (any(names) and any(table.names)) or names == table.names:
        return table.rules
    return replace(table.rules, cards=cards_for(db, names, sum(table.rules.cards)))


def games_together(db: Database, one: int, two: int, most: int) -> list[Meeting]:
    """Their latest, newest first. A typed result has no cards, and is left out."""
    rows = db.execute(
        """SELECT a.plays, b.plays, json_extract(s.rules, '$.cards[' || (a.seat - 1) || ']'),
                  json_extract(s.rules, '$.cards[' || (b.seat - 1) || ']')
           FROM seats a JOIN seats b ON b.game = a.game AND b.seat != a.seat
           JOIN games g ON g.id = a.game JOIN sessions s ON s.id = g.session
           WHERE a.player = ? AND a.counted = 1 AND a.opponent = ? AND s.kind != 'typed'
           ORDER BY a.started DESC, a.game DESC LIMIT ?""",
        (one, two, most),
    )
    return [Meeting((own, other), (first, second)) for own, other, first, second in rows]
