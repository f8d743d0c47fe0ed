"""The one count: the top cards and each player's cards left, as the belief has them."""

from __future__ import annotations

from typing import NamedTuple

from referee.calling.candidates import Deal
from referee.cards import Card
from referee.events import PLAYERS, Pile, Tally, opponent
from referee.inference.belief import Belief
from referee.rules.position import Position, added

_COVERED = 0.9  # the chance that a player's count is within the range that is shown


class _Range(NamedTuple):
    most: int
    fewest: int


def tally_of(deal: Deal, out: int | None, missed: int, after_gap: bool) -> Tally:
    """``out`` is who has been called as out. ``missed`` cards may have gone by unseen."""
    positions = [_ended_as_called(each, out) for each in _likely(_as_called(deal, out))]
    one, two = (
        _Range(0, 0) if player == out else _widest(positions, player, missed) for player in PLAYERS
    )
    left, right = (_top(deal, pile) for pile in Pile)
    known = all(position.known for position in positions)
    return Tally((left, right), (one.most, two.most), (one.fewest, two.fewest), known, after_gap)


def as_counted(tally: Tally, loser: int, count: int) -> Tally:
    """With the loser's own word on their cards."""
    left = added((0, 0), loser, count)
    return Tally(tally.tops, left, left, True, tally.after_gap)


def _as_called(deal: Deal, out: int | None) -> Belief:
    """The histories that agree with the last thing that the players were told."""
    if out:
        agreeing = [history for history in deal.belief if history.position.out == out]
    else:
        last = deal.said.get(deal.arrivals[-1].cause) if deal.arrivals else None
        if last is None:
            return deal.belief
        agreeing = [each for each in deal.belief if each.moves[-1].kind is last.kind]
    return tuple(agreeing) or deal.belief


def _ended_as_called(position: Position, out: int | None) -> Position:
    """Only a call says that a player is out, if by the count they still hold a card."""
    if position.out is None or (out is None and position.to_go(position.out) <= 0):
        return position
    return position._replace(out=out)


def _likely(belief: Belief) -> list[Position]:
    wanted, positions = _COVERED * sum(history.weight for history in belief), []
    for history in belief:
        positions.append(history.position)
        if (wanted := wanted - history.weight) <= 0:
            break
    return positions


def _widest(positions: list[Position], player: int, missed: int) -> _Range:
    most, fewest = zip(*[_range(each, player, missed) for each in positions], strict=True)
    return _Range(max(most), min(fewest))


def _range(position: Position, player: int, missed: int) -> _Range:
    if position.out == player:
        return _Range(0, 0)
    most = position.to_go(player)
    fewest = most - position.unowned
    if position.out:
        # The winner laid as many of the unowned cards as they needed. If their count is still off,
        # the loser may have been dealt the difference.
        needed = position.left[opponent(player) - 1]
        theirs = min(max(needed, 0), position.unowned)
        left, misdealt = fewest + theirs, needed - theirs
        most, fewest = left + max(misdealt, 0) * position.known, left + min(misdealt, 0)
    least = 0 if position.out and most <= 0 else 1
    return _Range(max(most, least), max(fewest - missed, least) if position.known else 0)


def _top(deal: Deal, pile: Pile) -> Card | None:
    """The last card that was seen to land in the game. One that was misread is as it was called."""
    stack = deal.belief[0].position.stack(pile)
    laid = next((each for each in reversed(stack) if each.kind and each.cause is not None), None)
    if laid is None or laid.cause is None:
        return None
    if laid.card or laid.cause in deal.said:
        return laid.card or deal.said[laid.cause].card
    return next((seen.card for seen in deal.arrivals if seen.cause == laid.cause), None)
