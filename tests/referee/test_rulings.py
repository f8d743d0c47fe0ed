"""Each ruling, by name. The piles start as 5H and 9C."""

import pytest

from tests.scripts import SHORT, START, WON, heard, play, said


def test_r1_no_timer_runs_while_the_picture_is_lost():
    lost = START + "1 left 6S 1; 2 left lost; 2 right lost;"
    assert said(play(lost, until=60)) == "play 6S"
    [stall] = heard(play(lost + "60 left clear; 60 right clear", until=70), "stall")
    assert stall.time == 64


def test_r1_a_misfit_after_a_lost_picture_is_no_foul():
    game = play(START + "1 left lost; 1 right lost; 9 right clear; 9 left KD 1")
    assert said(game) == "unsure KD"


def test_r2_a_game_starts_when_both_piles_show_a_card():
    assert said(play("0 left 5H"), skip=0) == ""
    assert said(play("0 left 5H; 1 right 9C"), skip=0) == "flip 5H, flip 9C"


def test_r2_leftovers_pass_in_silence_until_the_piles_are_cleared():
    after = "6 left KD 2; 6.5 right 2S 2; 9 left empty; 9 right back; 20 left 3C; 20.1 right JD"
    game = play(WON + after, rules=SHORT)
    assert said(game, skip=6) == "win 1, flip 3C, flip JD"
    assert not heard(game, "foul")


def test_r2_a_video_may_begin_in_mid_game():
    game = play("0 left 5H found; 0 right 9C found; 1 left 6S 1")
    assert said(game) == "play 6S"
    assert not game.state().game.counts_known


@pytest.mark.parametrize("back_at", [3, 12])
def test_r3_tidying_gets_no_call(back_at):
    tidy = f"2 left empty; 2.1 right empty; {back_at} left 6S; {back_at} right 9C;"
    game = play(START + "1 left 6S 1;" + tidy + f"{back_at + 1} left 7D 2")
    assert said(game) == "play 6S, play 7D"


def test_r3_lifting_with_no_flips_left_is_a_reshuffle():
    script = "1 left 6S 1; 3 left empty; 3 right back; 12 left KD; 12.3 right 5H; 13 left QS 2"
    game = play(START + script, cards=(25, 25), side_pile=0)
    assert said(game) == "play 6S, reshuffle, flip KD, flip 5H, play QS"


def test_r3_lifting_with_flips_left_ends_the_game():
    game = play(START + "1 left 6S 1; 3 left empty; 3 right empty", until=20)
    assert said(game) == "play 6S"
    assert game.state().game.over


def test_r4_the_card_beneath_shows_a_take_back_and_the_card_may_land_again():
    game = play(START + "1 left 8S 1; 2 left 5H; 3 right 8S 1")
    assert said(game) == "foul 8S, take_back 8S, play 8S"


def test_r4_taking_back_an_unsure_misfit_settles_it_as_a_foul():
    assert said(play(START + "1 left KS 1 doubtful; 2 left 5H")) == "foul KS, take_back KS"


def test_r4_but_not_if_it_lost_a_race_for_a_misread_card():
    misread = "1 left 3D 1 hand camera doubtful; 2.4 left 7S 1 hand camera;"
    game = play(START + misread + "2.7 left 5D 2 hand camera; 5 left 7S")
    assert said(game) == "play 6D, play 7S, late 5D, take_back 5D"
    assert not heard(game, "foul")


def test_r4_a_deeper_card_showing_gets_no_call():
    game = play(START + "1 left 6S 1; 2 left 7S 1; 3 left 5H; 3.5 left 7S")
    assert said(game) == "play 6S, play 7S"


def test_r5_a_card_from_a_side_pile_is_a_flip_even_if_it_fits():
    assert said(play(START + "1 left 6S side; 1.2 right KD side")) == "flip 6S, flip KD"


def test_r5_a_card_from_a_hand_is_no_flip():
    assert said(play(START + "2 left KS 1 hand; 2.5 right 10D 2 hand")) == "foul KS, play 10D"


def test_r5_after_a_prompt_a_misfit_is_a_flip_and_the_other_pile_is_owed_one():
    game = play(START + "6 left KS 1; 20 right 10D 2")
    assert said(game) == "stall, flip KS, flip_owed 2, flip 10D"


def test_r5_after_a_prompt_a_fit_becomes_a_flip_if_a_misfit_follows_on_the_other_pile():
    assert said(play(START + "6 left 6S 1", until=7)) == "stall, play 6S"
    assert said(play(START + "6 left 6S 1; 7 right 2D 2")) == "stall, flip 6S, flip 2D"


def test_r5_two_cards_after_a_pause_are_flips_if_either_misfits():
    game = play(START + "2 left KS 1; 4 right 10D 2")
    assert said(game) == "flip KS, flip 10D"
    assert not heard(game, "foul")


def test_r5_unless_one_player_laid_both_and_one_fits():
    assert said(play(START + "2 left KS 1; 3 right 10D 1")) == "foul KS, play 10D"


def test_r5_a_misfit_after_a_pause_waits_before_it_is_a_foul():
    assert said(play(START + "2 left KS 1", until=4)) == ""
    [foul] = heard(play(START + "2 left KS 1", until=9), "foul")
    assert (foul.time, foul.called_at) == (2, 4.5)


def test_r6_a_card_one_rank_away_is_a_play_and_the_ace_wraps():
    game = play("0 left KH; 0 right 2C; 1 left AS 1; 1.5 right AD 2; 2 right KD 2")
    assert said(game) == "play AS, play AD, play KD"


@pytest.mark.parametrize(
    ("time", "reason"),
    [(1.4, "Lost the race by 0.40 s"), (1.02, "Lost the race: too close to time")],
)
def test_r7_a_card_that_fitted_a_moment_ago_is_late(time, reason):
    [late] = heard(play(START + f"1 left 6S 1; {time} left 4D 2"), "late")
    assert late.reason == reason


@pytest.mark.parametrize("second", ["2.3 left 4D 2", "1.4 left 4D 1"])
def test_r7_not_after_the_race_is_over_nor_against_oneself(second):
    assert said(play(START + "1 left 6S 1;" + second)) == "play 6S, foul 4D"


@pytest.mark.parametrize(
    "script", ["1 left 6S 1 doubtful; 2 left 9D 1", "1 left 6S 1; 2 left 9D 1 doubtful"]
)
def test_r8_a_doubtful_reading_is_unsure_and_play_goes_on_from_it(script):
    assert said(play(START + script + "; 3 left 10D 2")) == "play 6S, unsure 9D, play 10D"


@pytest.mark.parametrize(
    ("card", "call"),
    [("1.3 left 7D 1", "unsure"), ("1.25 left 7D 1", "foul"), ("1.3 left 7D 1 followed", "foul")],
)
def test_r8_unseen_time_must_be_enough_to_bridge_the_gap(card, call):
    assert said(play(START + "1 left covered;" + card)) == f"{call} 7D"


def test_r8_buried_cards_bridge_nothing():
    sixes = "0 left 6H; 0 right 6C; 1 left 7H 1; 1.2 left 6S 1; 1.4 right 5C 2; 1.6 right 6D 2;"
    game = play(sixes + "1.8 right 5D 2; 2 left 7C 1; 3 right covered; 3.35 right 7D 1")
    assert said(game).endswith("foul 7D")


def test_r9_a_misfit_is_a_foul_spoken_as_a_fact():
    [foul] = heard(play(START + "1 left 9D 2"), "foul")
    assert (foul.reason, foul.player) == ("Nine on five", 2)


def test_r9_a_foul_that_the_opponent_played_on_counts_and_the_result_says_so():
    game = play(START + "1 left 9D 1; 2 left 10S 2; 3 left JS 1; 4 left QS 1", rules=SHORT)
    assert heard(game, "win")[0].reason == "Played every card, with 1 foul standing"


def test_r10_the_prompt_comes_after_four_seconds_and_again_while_it_is_ignored():
    stalls = heard(play(START + "1 left 6S 1", until=600), "stall")
    assert [stall.time for stall in stalls] == [5, 25, 55, 115]
    assert {stall.reason for stall in stalls} == {"Stuck? 5 flips left"}


@pytest.mark.parametrize(
    ("flip", "player"),
    [("left KS side", 2), ("right KS side", 1), ("left KS side camera origins=[0.01,0.2,0.79]", 1)],
)
def test_r10_the_player_who_owes_a_flip_is_named(flip, player):
    [owed] = heard(play(START + f"6 {flip}", until=12), "flip_owed")
    assert (owed.time, owed.player) == (10, player)


def test_r10_hovering_hands_do_not_restart_the_clock():
    game = play(START + "1 left 6S 1; 3 left covered; 4 left clear", until=9)
    assert [call.time for call in heard(game, "stall")] == [5]


@pytest.mark.parametrize("script", ["1 left KS 1", "1 left 6S 1; 2 right covered"])
def test_r10_never_over_a_misfit_or_a_hidden_pile(script):
    assert not heard(play(START + script, until=60), "stall")


def test_r10_sooner_when_every_card_that_could_fit_is_buried():
    left = "0 left 2H; 0 right 2C; 1 left 3H 1; 1.2 left 2S 1; 1.4 left AS 1;"
    game = play(left + "1.6 right 3C 2; 1.8 right 2D 2; 2 right AD 2", until=9, ace_wraps=False)
    assert [call.time for call in heard(game, "stall")] == [3.5]


def test_r10_longer_at_a_slow_table():
    game = play(START + "3.7 left 6S 1; 7.2 left 7S 2; 10.7 left 8S 1", until=30)
    assert [call.time for call in heard(game, "stall")] == [17.7]


def test_r10_the_pace_is_carried_to_the_next_game():
    slow = START + "3.7 left 6S 1; 7.2 left 7S 2; 10.7 left 8S 1; 12 left empty; 12 right empty;"
    game = play(slow + "30 left 2C side; 30 right KD side", until=50)
    assert [call.time for call in heard(game, "stall")] == [37]


def test_r10_a_child_is_not_prompted_again_for_thinking_as_long_as_before():
    game = play(START + "6.2 left 6S 1; 12 left 7S 2; 18.5 left 8S 1; 24 left 9S 2", until=25)
    assert [call.time for call in heard(game, "stall")] == [4.2]


def test_r10_hands_that_are_moving_toward_the_piles_are_not_stuck():
    reaching = START + "1 left 6S 1; 4.7 left reach;"
    assert not heard(play(reaching + "5.3 left 7S 2", until=8), "stall")
    assert [call.time for call in heard(play(reaching, until=8), "stall")] == [5.5]


def test_r11_a_player_wins_with_their_last_card():
    game = play(WON, until=3, rules=SHORT)
    assert said(game, skip=5) == "play 8C, win 1"


def test_r11_with_a_card_of_unknown_origin_the_win_waits_for_the_end():
    script = START + "1 left 6S 1; 2 left 7D; 2.5 left 8C 1;"
    assert not heard(play(script, until=8, rules=SHORT), "win")
    game = play(script + "5 left empty; 5 right empty", until=20, rules=SHORT)
    assert [call.player for call in heard(game, "win")] == [1]


def test_r11_nobody_wins_if_the_counts_forbid_it():
    game = play(START + "1 left 6S 1; 3 left empty; 3 right empty; 20 left 2C; 20 right KD")
    assert said(game) == "play 6S, flip 2C, flip KD"


def test_one_missed_card_does_not_derail_the_rest_of_the_game():
    game = play(START + "1 left covered; 2 left 7D 1; 2.5 left 8D 2; 3 left 9D 1")
    assert said(game) == "unsure 7D, play 8D, play 9D"


def test_a_revised_reading_replaces_the_call_before_a_foul_is_heard():
    script = "1 left 9S 1 hand camera doubtful; 1.2 left 6S 1 hand camera revises"
    game = play(START + script, until=3)
    assert said(game) == "play 6S"
    assert not heard(game, "foul")


def test_a_card_that_only_hovered_leaves_no_call():
    script = "1 left 6S 1 hand camera doubtful; 1.4 left clear revises; 2 left 4S 2 hand camera"
    assert said(play(START + script)) == "play 4S"
