"""Swiss: a few rounds, in each of which people meet somebody new who has about as many wins."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from itertools import combinations

from session.evenings.evening import Evening
from session.evenings.rounds import idle, with_the_idle_paired
from session.evenings.standings import points

# What a pairing costs. Each outweighs all of the next kind that a round can have.
_A_REPEAT = 10**14
_A_POINT_APART = 10**8  # times the square of the difference
_A_BYE_A_PLACE_HIGHER = 10**6
_A_PLACE_OFF = 1  # from the top half of a group meeting its bottom half, in order
_BYE = -1  # stands in for an opponent


def rounds_of(evening: Evening) -> int:
    """Unless chosen, the fewest that can leave only one player unbeaten."""
    return evening.rounds or (len(evening.members) - 1).bit_length()


def draw(evening: Evening) -> Evening:
    evening = with_the_idle_paired(_without_a_stale_round(evening))
    if evening.playable:
        return evening
    evening = _with_byes(evening)
    if evening.round >= rounds_of(evening) or len(evening.here) < 2:
        return evening
    round_ = evening.round + 1
    drawn_on = _checksum(evening, round_)
    for one, two in list(_best_pairs(evening)):
        evening = evening.with_pairing(round_, one, two, drawn_on=drawn_on)
    return evening


def _without_a_stale_round(evening: Evening) -> Evening:
    """A changed result draws the next round again, unless that has begun."""
    latest = [pairing for pairing in evening.pairings if pairing.round == evening.round]
    is_stale = {each.drawn_on for each in latest} - {0, _checksum(evening, evening.round)}
    if is_stale and all(pairing.is_untouched for pairing in latest):
        return evening.without(latest)
    return evening


def _checksum(evening: Evening, before_round: int) -> int:
    results = [(each.number, each.winner) for each in evening.results if each.round < before_round]
    return zlib.crc32(repr(results).encode())


def _with_byes(evening: Evening) -> Evening:
    """A round is over. Whoever was here for it and got no game has the point all the same."""
    present = {member.player for member in evening.members if member.since < evening.round}
    due = _due_a_bye(evening)
    for player in idle(evening):
        if player in present:
            evening = evening.with_pairing(evening.round, player, None, walkover=player not in due)
    return evening


def _due_a_bye(evening: Evening) -> list[int]:
    fewest = min((evening.byes[player] for player in evening.here), default=0)
    return [player for player in evening.here if evening.byes[player] == fewest]


def _best_pairs(evening: Evening) -> Iterator[tuple[int, int]]:
    """The leaders first. With an odd number, the lowest who is due a bye is left out."""
    import networkx  # slow to load, and needed for nothing else

    score = points(evening)
    ranked = sorted(evening.here, key=lambda player: -score[player])
    graph = networkx.Graph()
    for (high, one), (low, two) in combinations(enumerate(ranked), 2):
        half_a_group = sum(score[player] == score[one] for player in ranked) // 2
        usual_gap = half_a_group if score[one] == score[two] else 1
        cost = _A_POINT_APART * (score[one] - score[two]) ** 2
        cost += _A_PLACE_OFF * (low - high - usual_gap) ** 2
        graph.add_edge(high, low, weight=cost + _A_REPEAT * ({one, two} in evening.met))
    if len(ranked) % 2:
        for player in _due_a_bye(evening):
            place, lead = ranked.index(player), score[player] - score[ranked[-1]]
            cost = _A_POINT_APART * lead**2 + _A_BYE_A_PLACE_HIGHER * (len(ranked) - place)
            graph.add_edge(_BYE, place, weight=cost)
    for high, low in sorted(map(sorted, networkx.min_weight_matching(graph))):
        if high != _BYE:
            yield ranked[high], ranked[low]
