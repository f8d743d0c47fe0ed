"""A win is announced only when it is near certain. In these games each player has three cards."""

import pytest

from referee.cards import Card
from referee.state import Phase
from tests.scripts import SHORT, START, WON, go_on, heard, play, said, tell

# Player 1 has laid two sure cards, and one whose player the camera could not tell.
PERHAPS_OUT = START + "1 left 6S 1 hand camera; 1.5 left 7D camera; 2 left 8C 1 hand camera;"


def winners(game):
    return [call.player for call in heard(game, "win")]


@pytest.mark.parametrize(
    ("then", "until"),
    [
        ("", 20),
        ("5 left KD 2 hand camera; 5.5 right 2S 2 hand camera", 6),
        ("3 left empty; 3 right empty", 7),
    ],
    ids=["quiet", "leftovers", "the piles gathered"],
)
def test_what_happens_next_decides_a_count_in_doubt(then, until):
    assert not winners(play(PERHAPS_OUT, until=4.5, rules=SHORT))
    game = play(PERHAPS_OUT + then, until, SHORT)
    assert said(game, skip=5) == "win 1"
    assert [call.player for call in game.rulings()[2:5]] == [1, 1, 1]


def test_play_that_goes_on_decides_it_the_other_way():
    game = play(PERHAPS_OUT + "2.6 right 10D 1 hand camera", until=3, rules=SHORT)
    assert [(call.player, call.time) for call in heard(game, "win")] == [(1, 2.6)]
    assert game.rulings()[3].player == 2


def test_a_slow_pair_of_flips_is_not_taken_for_leftovers():
    flips = "5.5 left KD 2 hand camera origins=[0.001,0.9,0.099]; 7 right 2S side camera"
    assert not winners(play(PERHAPS_OUT + flips, until=8, rules=SHORT))


def test_a_win_does_not_show_which_of_two_doubtful_cards_was_the_winners():
    doubtful = "1 left 6S camera origins=[0.6,0.4,0]; 1.8 left 7D camera origins=[0.45,0.55,0];"
    sure = "2.6 left 8C 1 hand camera; 3.4 left 9D 1 hand camera; 5 left empty; 5 right empty"
    game = play(START + doubtful + sure, until=20, rules=SHORT)
    assert [call.player for call in game.rulings()[2:]] == [None, None, 1, 1, 1]


def test_a_last_card_that_lost_a_race_is_no_sign_that_the_other_was_dealt_short():
    raced = "1 left 6S 1; 1.5 left 7D 1; 2 right 10D 2; 2.3 right 8H 1; 4 left 6D 2; 5 right 10D;"
    assert winners(play(START + raced + "8 left 5S 1", until=12, rules=SHORT)) == [1]


def test_the_referee_asks_if_nothing_settles_it():
    unsure = "1 left 6S 1 hand camera; 1.5 left 7D 2 camera; 2 left 8C 1 hand camera"
    game = play(START + unsure, until=30, rules=SHORT)
    assert (winners(game), game.state().phase) == ([], Phase.ASKING)
    assert tell(game, "winner", player=1).state().game.winner == 1


def test_nobody_wins_with_a_card_that_fits_only_if_it_was_misread():
    cards = "1 left 6S 1 hand camera; 1.5 left 7D 1 hand camera; 2 left QC 1 hand camera read=0.5;"
    game = play(START + cards, until=30, rules=SHORT)
    assert (winners(game), game.state().phase) == ([], Phase.ASKING)


def test_if_play_goes_on_after_a_win_so_does_the_game():
    cards = "1 left 6S 1 hand camera; 1.5 left 7D 1 hand camera; 2 left 8C 1 hand camera;"
    game = play(START + cards + "7 left KD side camera; 7.2 right 2S side camera", 7.3, SHORT)
    assert winners(game) == [1]
    go_on(game, "8 left QD 2 hand camera; 8.6 left JD 1 hand camera", until=12)
    assert said(game, skip=5) == "flip KD, flip 2S, play QD, play JD, win 1"


def test_a_card_given_to_the_loser_does_not_cost_the_win():
    cards = "1 left 6S 1 hand camera; 1.5 left 7D 2 camera; 2 left 8C 1 hand camera;"
    game = play(START + cards + "5 left empty; 5 right empty", rules=SHORT)
    assert said(game, skip=5) == "win 1"


def test_a_shout_after_one_card_of_a_game_joined_midway_wins_nothing():
    game = play("0 left 5H found; 0 right 9C found; 1 left 6S 1", until=1.5)
    for _ in range(3):
        tell(game, "speed", player=1)
    assert not winners(go_on(game, ""))


def test_leftovers_are_neither_top_cards_nor_the_start_of_a_game():
    game = play(WON + "5 left KD 2", until=6, rules=SHORT)
    assert [str(card) for card in game.state().tops.values()] == ["8C", "10D"]
    go_on(game, "7 left empty; 7 right empty; 8 left 2S 2 hand; 8.5 right 4S 2 hand")
    assert said(game, skip=6) == "win 1"


@pytest.mark.parametrize(
    ("then", "calls"), [("", "win 1"), ("20 left KD; 20.2 right 2S", "reshuffle, flip KD, flip 2S")]
)
def test_what_looked_like_a_reshuffle_was_the_end_if_no_card_follows(then, calls):
    doubt = "1.5 left 7D camera origins=[0.45,0.54,0.01];"
    cards = "1 left 6S 1 hand camera;" + doubt + "2 left 8C 1 hand camera;"
    script = START + cards + "3 left empty; 3 right empty;" + then
    assert said(play(script, cards=(3, 47), side_pile=0), skip=5) == calls


def test_stuck_does_not_stand_after_a_win_that_came_late():
    ascent = [f"{n} left {Card((4 + n) % 13 + 1, 'SD'[n // 13])} 1" for n in range(1, 20)]
    game = play(START + ";".join([*ascent, "26 left empty; 26 right empty"]), until=200)
    assert heard(game, "stall")
    assert said(game).endswith("win 1")


# Here the camera all but could.
LIKELY_OUT = PERHAPS_OUT.replace("7D camera", "7D 1 hand camera origins=[0.94,0.05,0.01]")


def test_one_glimpse_of_a_leftover_brings_no_win():
    glimpse = "3.8 left KD 2 hand camera doubtful landed=0.93 read=0.6; 3.82 left clear revises"
    assert not winners(play(LIKELY_OUT + glimpse, until=4.5, rules=SHORT))
