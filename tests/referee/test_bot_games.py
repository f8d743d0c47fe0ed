"""Properties of whole games that bots play, under every preset."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.bot_games import HOUSE_RULES, SLOPPY, referee_moves, tally_game
from models.training.bots import Act, perfect_sightings, play_game, winner_of
from referee.events import LANDINGS, Sighting, View
from referee.referee import Referee
from referee.rules import Rules
from referee.summary import summarise_games
from session.presets import load_preset, presets
from tests.scripts import heard

HOUSE = [Rules("stay", tops_stay=True), Rules("handicap", cards=(16, 24))]
HOUSE += [replace(rules, name=name) for name, rules in HOUSE_RULES.items() if not rules.runs]
every_rule = pytest.mark.parametrize(
    "rules", [*map(load_preset, presets()), *HOUSE], ids=lambda rules: rules.name
)


def games(rules):
    return (play_game(rules, seed, SLOPPY) for seed in range(3 if rules.rounds else 10))


@every_rule
def test_perfect_sightings_give_each_card_one_call_no_false_foul_and_the_right_winner(rules):
    for moves in games(rules):
        referee = referee_moves(moves, rules)
        fouls = {move.time for move in moves if move.act is Act.FOUL}
        assert {call.time for call in heard(referee, "foul")} == fouls
        assert [call.player for call in heard(referee, "win")] == [winner_of(moves)]
        landed = [(move.time, move.card) for move in moves if move.act in LANDINGS]
        calls = [call for call in referee.standing() if call.kind in LANDINGS]
        assert sorted((call.time, call.card) for call in calls) == sorted(landed)


def test_bots_that_play_runs_are_never_accused_and_mostly_get_their_winner():
    rules, tally = HOUSE_RULES["runs"], Counter()
    for moves in games(rules):
        assert any(move.under for move in moves)
        tally.update(tally_game(moves, referee_moves(moves, rules)))
    assert (tally["false_fouls"], tally["wrong_winners"]) == (0, 0)
    assert tally["right_winners"] >= 8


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
    for seed in range(25):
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


@pytest.mark.parametrize(("preset", "seeds"), [("spit", [12, 21, 24]), ("speed-jokers", [27, 54])])
def test_flips_that_nobody_saw_turned_give_no_false_foul(preset, seeds):
    for seed in seeds:
        moves = play_game(rules := load_preset(preset), seed, SLOPPY)
        accused = {call.time for call in heard(referee_moves(moves, rules, False), "foul")}
        assert accused <= {move.time for move in moves if move.act is Act.FOUL}
