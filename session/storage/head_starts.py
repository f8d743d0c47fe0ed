"""The head start that each person has."""

from __future__ import annotations

from dataclasses import replace

from referee.rules import Rules
from session.names import Names
from session.storage.database import Database
from session.storage.players import find_player, player_id
from session.storage.settings import Settings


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


def plays_against_each_other(db: Database, one: int, two: int, games: int) -> list[float]:
    """The cards that each played in their latest ``games`` together."""
    row = db.execute(
        """SELECT total(own), total(other) FROM (
               SELECT a.plays AS own, b.plays AS other
               FROM seats a JOIN seats b ON b.game = a.game AND b.seat != a.seat
               WHERE a.player = ? AND a.counted = 1 AND a.opponent = ?
               ORDER BY a.started DESC LIMIT ?)""",
        (one, two, games),
    ).fetchone()
    return list(row)
