"""What a game's calls add up to."""

from dataclasses import replace

import pytest

from benchmarks.bot_games import SLOPPY, referee_moves
from models.training.bots import play_game
from referee.matches import GameResult, match_score
from referee.rules import Rules
from referee.summary import summarise_games
from tests.scripts import SHORT, START, WON, play


def summary(script, **options):
    game = play(script, **options)
    [only] = summarise_games(game.standing(), game.rules)
    return only


def test_a_start_that_no_play_follows_is_no_game():
    assert summarise_games(play(START).standing(), Rules()) == []


def test_figures():
    game = summary(WON, rules=SHORT)
    one, two = game.figures
    assert (one.plays, one.longest_run, one.best_reaction, one.cards_a_minute) == (3, 2, 1.0, 72)
    assert (two.median_reaction, game.winner, game.points) == (1.3, 1, 2)


def test_unsure_calls_and_unknown_players_are_not_counted_as_facts():
    game = summary(START + "1 left 6S; 2 left KD 1 doubtful; 3 left QD 2")
    assert [figures.plays for figures in game.figures] == [0, 1]
    assert game.figures[1].best_reaction is None
    assert len(game.doubts) == 2


STUCK = START + "8 left 9D side; 8.2 right 3S side;"


def test_a_first_card_after_a_flip_that_fitted_before_it_is_a_missed_play():
    [missed] = summary(STUCK + "9 right 4C 2").missed_plays
    assert (missed.player, str(missed.card), str(missed.top)) == (2, "4C", "5H")


@pytest.mark.parametrize("script", ["9 right 2C 2; 10 left 10C 2", "9 right 2C; 10 left 10C 2"])
def test_a_card_that_may_have_been_drawn_since_proves_nothing(script):
    assert not summary(STUCK + script).missed_plays


def test_bots_that_never_miss_a_play_are_never_said_to():
    for rules in (Rules(), replace(Rules(), tops_stay=True)):
        for seed in range(25):
            calls = referee_moves(play_game(rules, seed, SLOPPY), rules).standing()
            assert not summarise_games(calls, rules)[0].missed_plays


@pytest.mark.parametrize(
    ("form", "target", "score", "winner"),
    [("best-of", 3, (2, 1), 0), ("best-of", 5, (2, 1), None), ("points", 9, (4, 9), 1)],
)
def test_match_scores(form, target, score, winner):
    results = [GameResult(0, 3), GameResult(None, None), GameResult(1, 9), GameResult(0, None)]
    match = match_score(form, target, results)
    assert (match.score, match.winner) == (score, winner)


def test_a_card_that_is_reported_late_stays_on_the_table_past_the_next():
    game = summary(START + "1.2 left 6S 1 hand camera; 1 right 10D 2 hand camera; 3 left 7D 1")
    assert [str(each.tops[1]) for each in game.moments[2:]] == ["10D"] * 3
