"""Properties of whole games that bots play, under every preset."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.bot_games import SLOPPY, referee_moves
from models.training.bots import Act, perfect_sightings, play_game, winner_of
from referee.cards import DECK, JOKER
from referee.errors import InputError
from referee.events import LANDINGS, Action, Command, Origin, Pile, Sighting, Tick, View
from referee.referee import Referee
from referee.rules import Rules
from referee.summary import summarise_games
from session.presets import load_preset, presets
from tests.scripts import heard

HOUSE = [Rules("stay", tops_stay=True), Rules("handicap", cards=(16, 24))]
every_rule = pytest.mark.parametrize(
    "rules", [*map(load_preset, presets()), *HOUSE], ids=lambda rules: rules.name
)


def games(rules):
    return (play_game(rules, seed, SLOPPY) for seed in range(6 if rules.rounds else 25))


@every_rule
def test_perfect_sightings_give_no_false_foul_and_the_right_winner(rules):
    for moves in games(rules):
        referee = referee_moves(moves, rules)
        fouls = {move.time for move in moves if move.act is Act.FOUL}
        assert {call.time for call in heard(referee, "foul")} <= fouls
        assert [call.player for call in heard(referee, "win")] == [winner_of(moves)]


@every_rule
def test_every_card_gets_one_standing_call(rules):
    for moves in games(rules):
        calls = referee_moves(moves, rules).standing()
        landed = [(move.time, move.card) for move in moves if move.act in LANDINGS]
        assert sorted((c.time, c.card) for c in calls if c.kind in LANDINGS) == sorted(landed)


def test_the_counts_add_up():
    for moves in games(Rules()):
        [summary] = summarise_games(referee_moves(moves, Rules()).standing(), Rules())
        played = [sum(m.act is Act.PLAY and m.player == seat for m in moves) for seat in (1, 2)]
        assert summary.moments[-1].left == (20 - played[0], 20 - played[1])
        assert summary.points == 20 - min(played)


def test_spit_holdings_follow_the_piles():
    rules = load_preset("spit")
    for moves in games(rules):
        flips = [move.count for move in moves if move.act is Act.DEAL][2:]
        took = [
            held for call in heard(referee_moves(moves, rules), "took") for held in call.holdings
        ]
        assert [max(held - rules.stock, 0) for held in took] == flips


def test_a_card_missed_under_a_hand_never_gives_a_false_foul():
    for seed in range(60):
        seen = list(perfect_sightings(play_game(Rules(), seed)))
        place = random.Random(seed).choice(
            [n for n, each in enumerate(seen) if each.card and each.player]
        )
        seen[place] = Sighting(seen[place].time - 0.05, seen[place].pile, View.COVERED)
        referee = Referee()
        for each in seen:
            referee.run_clock_to(each.time)
            referee.feed(each)
        assert len(referee.calls) > 20
        assert not heard(referee, "foul"), seed


cards, players = st.sampled_from([*DECK[:16], JOKER]), st.sampled_from([None, 1, 2])
piles, flags = st.sampled_from(Pile), st.booleans()
steps = st.one_of(
    st.tuples(
        st.just(Sighting),
        piles,
        st.just(View.CARD),
        cards,
        players,
        st.sampled_from(Origin),
        *[flags] * 4,
    ),
    st.tuples(st.just(Sighting), piles, st.just(View.CARD), cards, players),
    st.tuples(st.just(Sighting), piles, st.sampled_from(list(View)[1:])),
    st.tuples(
        st.just(Command),
        st.sampled_from(Action),
        st.none() | st.integers(1, 12),
        cards,
        piles,
        players,
    ),
    st.tuples(st.just(Tick)),
)
small_games = [Rules(cards=(3, 3), side_pile=1), Rules(cards=(4, 3), rounds=True, stock=2)]


@given(
    st.sampled_from(small_games),
    st.lists(st.tuples(st.sampled_from([0, 0.4, 2, 5]), steps), min_size=20, max_size=60),
)
def test_any_log_at_all_gives_the_same_calls_twice(rules, log):
    first, time = Referee(rules), 0.0
    for wait, (kind, *values) in log:
        time += wait
        try:
            first.feed(kind(time, *values))
        except InputError:
            assert kind is Command
    second = Referee(rules)
    for event in first.events:
        second.feed(event)
    assert (second.calls, second.withdrawn) == (first.calls, first.withdrawn)
    assert all(game.start <= game.end for game in summarise_games(first.standing(), rules))


@pytest.mark.parametrize(("preset", "seeds"), [("spit", [12, 21, 24]), ("speed-jokers", [27, 54])])
def test_flips_that_nobody_saw_turned_give_no_false_foul(preset, seeds):
    for seed in seeds:
        moves = play_game(rules := load_preset(preset), seed, SLOPPY)
        accused = {call.time for call in heard(referee_moves(moves, rules, False), "foul")}
        assert accused <= {move.time for move in moves if move.act is Act.FOUL}
