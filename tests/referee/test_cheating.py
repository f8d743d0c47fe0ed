"""What a foul that is left lying does to a win. Each player has three cards."""

from dataclasses import replace

import pytest

from referee.state import Phase
from referee.summary import summarise_games
from session.presets import load_preset
from tests.scripts import SHORT, START, heard, play, said, tell

CLUB = replace(load_preset("club"), cards=SHORT.cards)
COVERED = START + "1 left 9D 1; 2 left 10S 1; 3 left JS 1"
ACCEPTED = START + "1 left 9D 1; 2 left 10S 2; 3 left JS 1; 4 left QS 1"


@pytest.mark.parametrize(
    ("answer", "player", "result"), [("winner", 1, "win 1"), ("void", None, "no_win 1")]
)
def test_the_players_say_whether_a_win_over_ones_own_foul_stands(answer, player, result):
    game = play(COVERED, until=4, rules=SHORT)
    assert (said(game, skip=5), game.state().phase) == ("disputed 1", Phase.ASKING)
    assert said(tell(game, answer, player=player), skip=5) == result


@pytest.mark.parametrize(
    ("script", "rules", "result"),
    [
        (COVERED, CLUB, "no_win 1"),
        (COVERED, replace(SHORT, covered_foul="counts"), "win 1"),
        (ACCEPTED, SHORT, "win 1"),
        (ACCEPTED, CLUB, "win 1"),
        (ACCEPTED, replace(SHORT, win_with_foul=False), "no_win 1"),
    ],
)
def test_the_rules_may_say_it_for_them(script, rules, result):
    game = play(script, rules=rules)
    [summary] = summarise_games(game.standing(), rules)
    assert (said(game).endswith(result), len(summary.fouls)) == (True, 1)


def test_a_misfit_that_was_never_called_a_foul_does_not_count_against_a_win():
    cards = "1 left 9D 1 hand camera doubtful read=0.999 landed=0.99; 1.3 left 10S 1 hand camera;"
    game = play(START + cards + "2 left JS 1 hand camera", 20, SHORT, win_with_foul=False)
    assert (heard(game, "foul"), heard(game, "win")[0].reason) == ([], "Played every card")


def test_a_card_that_the_opponent_takes_back_accepts_no_foul():
    cards = "1 left 9D 1; 2.5 left KH 2; 3.5 left 9D; 4.5 left 10S 1; 5.5 left JS 1"
    assert said(play(START + cards, rules=SHORT)).endswith("disputed 1")


def test_a_foul_that_is_not_called_for_their_number_is_not_blamed_on_the_reading():
    cards = (
        "1 left 9D 1; 1.5 right 10D 2; 2 left 10S 1; 3 left 2D 1; 3.5 right JD 2; 4 left 3S 1;"
        "5 left 8H 1; 5.5 right QD 2; 6 left 7S 1; 6.5 right KD 2; 7 left QH 1"
    )
    [unsure] = heard(play(START + cards), "unsure")
    assert unsure.reason == "Queen on seven, but three fouls are lying there already"


def test_nobody_goes_out_with_their_foul_still_on_top():
    cards = "1 left 6S 1; 1.5 right 2D 1; 2 left 7S 1; 6 left empty; 6 right empty"
    assert not heard(play(START + cards, rules=SHORT), "win")


@pytest.mark.parametrize(
    "script",
    [
        START + "3 left KD side; 3.5 left QS 2; 4 right 2S side",
        "0 left KD side; 0.5 left QS 2; 1 right 2S side",
    ],
    ids=["after a stall", "at the start"],
)
def test_at_a_club_a_card_before_both_flips_is_a_foul(script):
    assert "play QS" in said(play(script), skip=0)
    [foul] = heard(play(script, rules=CLUB), "foul")
    assert (foul.player, foul.reason) == (2, "Queen on king, before both flips were down")


def test_at_a_club_a_flip_that_both_have_played_on_without_is_no_longer_waited_for():
    cards = "3 left KD side; 3.5 left QS 2; 4.5 left JS 1; 5.5 left 10S 2; 6.5 left 9S 1"
    assert said(play(START + cards, rules=CLUB)) == "flip KD, foul QS, foul JS, play 10S, play 9S"
