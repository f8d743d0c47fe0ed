"""Winner stays on: the loser goes to the back of the queue, and its first takes their seat."""

from __future__ import annotations

from itertools import takewhile

from session.evenings.evening import Evening, Member, Pairing


def draw(evening: Evening) -> Evening:
    latest = _last_round(evening)
    drawn = [pairing for pairing in evening.pairings if pairing.round > latest]
    if begun := [pairing for pairing in drawn if pairing.begun]:
        return evening.without(pairing for pairing in drawn if pairing != begun[-1])
    pair = queue(evening)[:2]
    if [pairing.players for pairing in drawn] == [frozenset(pair)]:
        return evening
    evening = evening.without(drawn)
    return evening.with_pairing(latest + 1, pair[0], pair[1]) if len(pair) == 2 else evening


def queue(evening: Evening) -> list[int]:
    """Everybody who is here: whoever stays on, and then those who have waited longest."""
    last_played = {player: result for result in evening.results for player in result.players}
    staying = stays_on(evening)
    members = {member.player: member for member in evening.members}

    def turn(player: int) -> tuple[int, int, int]:
        member, last = members[player], last_played.get(player)
        if last and last.round > member.since:
            return last.round, 0, last.winner == player
        return member.since, 1, member.seed

    return sorted(evening.here, key=lambda player: (player != staying, turn(player)))


def stays_on(evening: Evening) -> int | None:
    """The last winner, unless they have had their share of wins, were skipped or went away."""
    member = evening.member(evening.results[-1].winner) if evening.results else None
    if member is None or member.player not in evening.here or member.since >= _last_round(evening):
        return None
    if evening.most_wins and _wins_in_a_row(evening, member) % evening.most_wins == 0:
        return None
    return member.player


def to_the_back(evening: Evening, player: int) -> Evening:
    """Somebody joins the queue, or gives up their turn."""
    seed = max(member.seed for member in evening.members) + 1
    theirs = [each for each in evening.playable if player in each.players and not each.in_play]
    return evening.without(theirs).with_member(Member(player, seed, since=_last_round(evening)))


def _last_round(evening: Evening) -> int:
    """The latest that has a result."""
    return evening.results[-1].round if evening.results else 0


def _wins_in_a_row(evening: Evening, member: Member) -> int:
    def is_theirs(result: Pairing) -> bool:
        return result.winner == member.player and result.round > member.since

    return len(list(takewhile(is_theirs, reversed(evening.results))))
