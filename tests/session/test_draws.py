"""The draws, for any number of players, with people coming and going."""

import contextlib
from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.errors import InputError
from session.evenings import draw, knockout, swiss, winner_stays
from session.evenings.evening import Form, Presence
from session.evenings.standings import standings

SIZES = st.integers(2, 64)


def begun(form, size, **options):
    """Player 1 has the best rating."""
    players = range(1, size + 1)
    evening = draw.begin(form, players, {player: -player for player in players}, seed=0)
    return draw.redraw(replace(evening, **options))


def won(evening, winners):
    """``winners`` are by the pairing's number."""
    pairings = tuple(
        replace(each, winner=winners[each.number], begun=True) if each.number in winners else each
        for each in evening.pairings
    )
    return draw.redraw(replace(evening, pairings=pairings))


def round_won_by(evening, pick):
    return won(evening, {each.number: pick(sorted(each.players)) for each in evening.playable})


def pairs(evening):
    return [sorted(each.players) for each in evening.playable]


def played_out(evening, chance, changes=0):
    """Every state of an evening in which people come and go. At the end, nobody sits out."""
    while True:
        yield evening
        assert draw.redraw(evening) == evening
        on = [player for each in evening.playable for player in each.players]
        assert len(on) == len(set(on))
        assert set(on) <= set(evening.here)
        resting = [each for each in evening.members if each.presence is Presence.SITTING_OUT]
        if changes and chance.random() < 0.6:
            changes -= 1
            newcomer = len(evening.members) + 1
            player = chance.choice([newcomer, chance.randrange(1, newcomer)])
            presence = Presence.HERE if player == newcomer else chance.choice(list(Presence))
            with contextlib.suppress(InputError):  # it is full, or too late
                evening = draw.redraw(draw.with_presence(evening, player, presence))
        elif evening.playable:
            some = evening.playable[: chance.choice([1, 99, 99, 99])]
            evening = won(evening, {p.number: chance.choice([p.one, p.two]) for p in some})
        elif resting:
            evening = draw.redraw(draw.with_presence(evening, resting[0].player, Presence.HERE))
        else:
            return


@settings(max_examples=25)
@given(SIZES, st.integers(0, 8), st.integers())
def test_everybody_meets_once_in_a_round_robin(size, changes, seed):
    *_, end = played_out(begun(Form.ROUND_ROBIN, size), Random(seed), changes)
    meetings = Counter(each.players for each in end.results)
    assert set(meetings.values()) <= {1}
    assert all(frozenset(pair) in meetings for pair in combinations(end.here, 2))


@pytest.mark.parametrize("size", [2, 3, 4, 9, 16, 63])
def test_a_round_robin_takes_the_fewest_rounds_and_each_rests_once(size):
    evening, rests = begun(Form.ROUND_ROBIN, size), []
    while evening.playable:
        rests += {*evening.here} - {player for pair in pairs(evening) for player in pair}
        evening = round_won_by(evening, min)
    assert evening.round == size - 1 + size % 2
    assert sorted(rests) == (list(evening.here) if size % 2 else [])


def can_all_meet_anew(players, met):
    if not players:
        return True
    first, *others = players
    return any(
        {first, other} not in met and can_all_meet_anew([p for p in others if p != other], met)
        for other in others
    )


@settings(max_examples=40)
@given(st.one_of(st.integers(2, 9), SIZES), st.integers(0, 8), st.integers())
def test_a_swiss_repeats_no_pair_and_shares_out_the_byes(size, changes, seed):
    before = begun(Form.SWISS, size, rounds=size + 1 if size < 9 else None)
    for evening in played_out(before, Random(seed), changes):
        new = [each for each in evening.pairings if each.number > before.drawn]
        earlier = {each.players for each in evening.pairings if each not in new}
        if any(each.two and each.players in earlier for each in new):
            drawn = [player for each in new if each.two for player in each.players]
            assert not can_all_meet_anew(drawn, earlier)
        for player in evening.byes - before.byes:
            assert evening.byes[player] <= min(evening.byes[each] for each in evening.here) + 1
        before = evening
    assert evening.round >= swiss.rounds_of(evening) or len(evening.here) < 2


@settings(max_examples=60)
@given(SIZES, st.integers(0, 8), st.integers())
def test_a_knockout_leaves_one_unbeaten(size, changes, seed):
    *_, end = played_out(begun(Form.KNOCKOUT, size), Random(seed), changes)
    losers = [each.loser for each in end.results]
    assert len(losers) == len(set(losers))
    if not changes:
        assert len(losers) == size - 1
        assert standings(end)[0].player not in losers
    assert len(knockout.Bracket(end).contenders) <= 1


def test_the_best_seeds_have_the_byes_and_meet_last():
    evening = begun(Form.KNOCKOUT, 6)
    assert pairs(evening) == [[4, 5], [3, 6]]
    evening = round_won_by(round_won_by(evening, min), min)
    assert pairs(evening) == [[1, 2]]
    assert [rank.place for rank in standings(round_won_by(evening, max))] == [1, 2, 3, 3, 5, 5]


def test_a_latecomer_gets_into_a_knockout_until_all_have_played():
    evening = draw.redraw(draw.with_presence(begun(Form.KNOCKOUT, 4), 5, Presence.HERE))
    assert pairs(evening) == [[2, 3], [4, 5]]
    evening = round_won_by(round_won_by(evening, min), min)
    with pytest.raises(InputError, match="too late"):
        draw.with_presence(evening, 6, Presence.HERE)


@pytest.mark.parametrize("form", [Form.KNOCKOUT, Form.SWISS])
def test_the_draw_follows_a_changed_result_until_the_next_has_begun(form):
    evening = round_won_by(begun(form, 4), min)
    first, final = evening.results[0], evening.playable[0]
    assert pairs(evening)[0] == [1, 2]
    assert pairs(won(evening, {first.number: first.loser}))[0] == [2, first.loser]
    too_late = won(won(evening, {final.number: 1}), {first.number: first.loser})
    assert too_late.results[-1].players == {1, 2}


def test_a_swiss_begins_with_the_top_half_against_the_bottom():
    evening = begun(Form.SWISS, 9)
    assert pairs(evening) == [[1, 5], [2, 6], [3, 7], [4, 8]]
    assert round_won_by(evening, min).byes == {9: 1}


def test_a_tie_goes_to_whoever_won_their_meeting():
    beats = {(1, 2): 2, (1, 3): 1, (1, 4): 1, (2, 3): 3, (2, 4): 2, (3, 4): 4}
    evening = begun(Form.ROUND_ROBIN, 4)
    while evening.playable:
        evening = round_won_by(evening, lambda pair: beats[tuple(pair)])
    assert [rank.player for rank in standings(evening)] == [2, 1, 4, 3]


@pytest.mark.parametrize(
    ("size", "most_wins", "expected"),
    [
        (4, None, [[1, 2], [1, 3], [1, 4], [1, 2]]),
        (4, 2, [[1, 2], [1, 3], [2, 4], [2, 3]]),
        (3, 2, [[1, 2], [1, 3], [2, 3], [1, 2]]),
        (2, 2, [[1, 2]] * 4),
    ],
)
def test_the_winner_stays_on_up_to_the_limit(size, most_wins, expected):
    evening, seen = begun(Form.WINNER_STAYS, size, most_wins=most_wins), []
    for _ in expected:
        seen += pairs(evening)
        evening = round_won_by(evening, min)
    assert seen == expected


def test_whoever_skips_or_arrives_goes_to_the_back():
    evening = round_won_by(begun(Form.WINNER_STAYS, 4), min)
    evening = draw.redraw(
        draw.with_presence(winner_stays.to_the_back(evening, 3), 5, Presence.HERE)
    )
    assert winner_stays.queue(evening) == [1, 4, 2, 3, 5]
