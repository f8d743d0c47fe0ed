"""What the referee makes of one mistake by the camera. `benchmarks slips` counts the rest."""

import pytest

from benchmarks.bot_games import SLOPPY, referee_sightings, tally_game
from benchmarks.slips import SLIPS, with_slip
from models.training.bots import play_game
from referee.rules import Rules
from tests.scripts import SHORT, START, heard, play, said

# A player with two sure cards and one whose player the camera could not tell.
PERHAPS_OUT = START + "1 left 6S 1 hand camera; 1.5 left 7D camera; 2 left 8C 1 hand camera;"


@pytest.mark.parametrize("slip", sorted(set(SLIPS) - {"wrong player"}))
def test_bot_games_with_one_slip_have_no_false_foul(slip):
    for seed in range(25):
        moves = play_game(Rules(), seed, SLOPPY)
        referee = referee_sightings(with_slip(moves, slip, seed), Rules())
        assert tally_game(moves, referee)["false_fouls"] == 0, seed


def test_a_missed_card_that_shows_when_a_late_one_is_taken_back_is_no_foul():
    game = play(START + "1 left covered; 1.5 left 6D 2 hand camera; 4 left 6S camera")
    assert said(game) == "play 6D, unsure 6S"


def test_a_foul_on_a_card_that_fits_is_a_foul_however_that_card_came():
    game = play(START + "1 left covered; 1.5 left 6D 2 hand camera; 1.8 left KS 1 hand camera")
    assert said(game) == "play 6D, foul KS"


def test_a_race_is_not_ruled_out_by_a_player_named_from_the_arms_alone():
    assert said(play(START + "1 left 6S 1 camera; 1.3 left 4D 1 hand camera")) == "play 6S, late 4D"


def test_the_hand_that_takes_a_misfit_back_does_not_lay_the_card_beneath():
    game = play(START + "1 left 8S 1 hand camera; 3 left 5H 1 hand camera")
    assert said(game) == "foul 8S, take_back 8S"


def test_a_card_misread_as_the_top_one_leaves_the_top_in_doubt():
    game = play(START + "1 left 5H 1 hand camera doubtful; 2 left 7S 2 hand camera")
    assert said(game) == "unsure 7S"


@pytest.mark.parametrize(("time", "call"), [(2.3, "flip"), (4, "unsure")])
def test_a_misfit_that_lands_with_a_flip_is_its_partner_whatever_its_path(time, call):
    game = play(START + f"2 left KD side camera; {time} right 3S 1 hand camera")
    assert said(game) == f"flip KD, {call} 3S"


@pytest.mark.parametrize("sign", ["4 left 7D 1", "4 left 3S 1 hand camera; 4.5 left 4D 1"])
def test_no_win_rests_on_a_misfit_that_may_have_been_taken_back_unseen(sign):
    race = "1 left 6S 1 hand camera; 1.3 left 4D 2 hand camera;"
    later = " hand camera; 5 right 10D 2 hand camera; 5.5 right JD 2 hand camera"
    game = play(START + race + sign + later, until=6, cards=(9, 3), side_pile=19)
    assert not heard(game, "win")


def test_leftovers_on_both_piles_are_no_flips():
    tossed = "5 left KD 2 hand camera; 5.5 right 2S 2 hand camera; 8 left empty; 8 right empty"
    game = play(PERHAPS_OUT + tossed, rules=SHORT)
    assert said(game, skip=5) == "win 1"


def test_leftovers_on_a_last_card_of_unknown_origin_are_no_fouls():
    out = "1 left 6S 1 hand camera; 1.5 left 7D 1 hand camera; 2 left 8C camera;"
    assert not heard(play(START + out + "5 left KD 2 hand camera", rules=SHORT), "foul")


def test_a_card_given_to_the_loser_by_the_arms_alone_does_not_cost_the_win():
    cards = "1 left 6S 1 hand camera; 1.5 left 7D 2 camera; 2 left 8C 1 hand camera;"
    game = play(START + cards + "5 left empty; 5 right empty", rules=SHORT)
    assert said(game, skip=5) == "win 1"


@pytest.mark.parametrize(
    ("then", "calls"), [("", "win 1"), ("20 left KD; 20.2 right 2S", "reshuffle, flip KD, flip 2S")]
)
def test_what_looked_like_a_reshuffle_was_the_end_if_no_card_follows(then, calls):
    script = PERHAPS_OUT + "5 left empty; 5 right empty;" + then
    assert said(play(script, cards=(3, 47), side_pile=0), skip=5) == calls
