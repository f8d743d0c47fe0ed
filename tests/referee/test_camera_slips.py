"""What the referee makes of mistakes by the camera. `benchmarks slips` counts them over games."""

from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.bot_games import SLOPPY, referee_sightings, tally_game
from benchmarks.slips import SLIPS, with_slips
from models.training.bots import play_game
from referee.rules import Rules
from referee.summary import in_order
from tests.scripts import SHORT, START, heard, play, said, sighting, tell


@pytest.mark.parametrize("slip", SLIPS)
def test_twelve_bot_games_with_a_slip_name_no_wrong_winner_and_mostly_the_right_one(slip):
    """Some slips are sure mistakes, which leave no doubt to weigh, so one may be called a foul."""
    tally = Counter()
    for seed in range(12):
        moves = play_game(Rules(), seed, SLOPPY)
        tally.update(tally_game(moves, referee_sightings(with_slips(moves, [slip], seed), Rules())))
    assert tally["wrong_winners"] == 0
    assert tally["false_fouls"] <= 1
    assert tally["right_winners"] >= 9


def test_a_sure_misfit_is_a_foul_however_the_card_beneath_came():
    game = play(START + "1 left covered; 1.5 left 6D 2 hand camera; 1.8 left KS 1 hand camera")
    assert said(game) == "play 6D, foul KS"


@pytest.mark.parametrize(
    ("landed", "calls"), [(0.9999, "foul KS"), (0.995, "unsure KS"), (0.9, "")]
)
def test_a_misfit_that_may_only_be_held_there_is_no_foul(landed, calls):
    assert said(play(START + f"1 left KS 1 hand camera landed={landed}")) == calls


def test_a_misfit_that_was_played_on_before_it_was_seen_to_lie_is_no_foul():
    first = "1 left 7S 1 hand camera doubtful followed landed=0.99 read=0.999;"
    game = play(START + first + "1.3 left 8H 1 hand camera followed")
    assert said(game) == "unsure 7S, play 8H"


def test_a_glimpsed_card_is_called_once_the_next_one_shows_that_it_landed():
    glimpsed = START + "1 left 6S 1 hand camera landed=0.05;"
    assert said(play(glimpsed, until=3)) == ""
    assert said(play(glimpsed + "1.3 left 7S 1 hand camera")) == "play 6S, play 7S"


def test_a_misread_card_is_put_right_once_the_next_one_proves_it():
    misread = START + "1 left 9S 1 hand camera read=0.3;"
    assert said(play(misread, until=3)) == "unsure 9S"
    game = play(misread + "3.5 left 7D 2 hand camera; 4 left 8D 2 hand camera")
    assert said(game) == "play 6S, play 7D, play 8D"


def test_a_misread_card_between_two_of_one_rank_is_not_guessed():
    cards = "1 left 9S 1 hand camera read=0.1; 1.5 left 5D 1 hand camera; 2 left 4C 2 hand camera;"
    game = play(START + cards + "2.5 left 3S 2 hand camera", until=5)
    assert said(game) == "unsure 9S, play 5D, play 4C, play 3S"


def test_a_flip_taken_for_a_play_is_put_right_by_its_partner():
    first = START + "3 left 6S 1 hand camera origins=[0.8,0.01,0.19];"
    assert said(play(first, until=3.1)) == "play 6S"
    assert said(play(first + "3.3 right KD side camera")) == "flip 6S, flip KD"


FROM_THE_HAND = "hand camera followed origins="


@pytest.mark.parametrize(("start", "kind"), [(0.8, "play"), (3.7, "flip")])
def test_two_cards_that_fit_and_land_together_are_flips_only_after_a_lull(start, kind):
    one = f"{start} left 6S 1 {FROM_THE_HAND}[0.97,0.01,0.02];"
    two = f"{start + 0.1} right 10D 2 {FROM_THE_HAND}[0.01,0.97,0.02]"
    assert said(play(START + one + two)) == f"{kind} 6S, {kind} 10D"


def test_a_leftover_that_fits_does_not_put_a_doubtful_count_in_question():
    doubtful = f"1 left 6S 1 {FROM_THE_HAND}[0.9,0.09,0.01];"
    others = "1.5 right 10D 2 hand camera; 2 left 7D 1 hand camera; 2.5 left 8C 1 hand camera;"
    tossed = "5.2 right JS 2 hand camera; 7 left empty; 7.1 right empty"
    assert said(play(START + doubtful + others + tossed, rules=SHORT)).endswith("play 8C, win 1")


def test_a_missed_card_that_shows_when_a_late_one_is_taken_back_is_no_foul():
    game = play(START + "1 left covered; 1.5 left 6D 2 hand camera; 4 left 6S camera")
    assert not heard(game, "foul")


def test_a_card_that_shows_where_one_was_found_lying_is_no_foul():
    found = "0 left 5H camera found; 0 right JH camera found;"
    game = play(found + "0.8 right reach; 1 right JD 1 hand camera followed", until=4)
    assert said(game) == "unsure JD"


def test_the_win_goes_to_nobody_whose_last_card_was_seen_to_be_the_others():
    plays = "1 left 6S 1 camera; 2 left 7D 1 camera; 3 left 8C camera origins=[0.05,0.94,0.01];"
    game = play(START + plays + "9 left empty; 9 right empty", cards=(3, 20))
    assert heard(game, "win") == []


@pytest.mark.parametrize(("covered", "call"), [(1.3, "unsure"), (2, "foul")])
def test_a_misfit_under_a_hand_is_a_foul_if_it_lay_in_sight_before_it_was_covered(covered, call):
    misfit = "1 left 9D 1 hand camera followed doubtful read=0.999 landed=0.99;"
    game = play(START + misfit + f"{covered} left 10S 2 hand camera followed", until=4)
    assert said(game) == f"{call} 9D, play 10S"


def test_nobody_is_accused_long_after_an_unseen_card_has_covered_theirs():
    misfit = "1 left 9D 1 hand camera doubtful read=0.9999 landed=0.9; 1.3 left covered;"
    later = "2.6 left JD 2 hand camera; 3.2 left QS 1 hand camera; 4 left KS 2 hand camera"
    game = play(START + misfit + later, until=4.4)
    surer = sighting("1 left 9D 1 hand camera revises read=0.9999 landed=0.9999")
    game.feed(replace(surer, seen_at=4.5))
    assert said(game) == "unsure 9D, unsure JD, play QS, play KS"


def test_a_race_is_no_foul_though_the_camera_gave_both_cards_to_one_player():
    game = play(START + "1 left 6S 1 camera; 1.3 left 4D 1 hand camera; 3 left 6S camera")
    assert said(game) == "play 6S, late 4D, take_back 4D"


def test_the_hand_that_takes_a_misfit_back_does_not_lay_the_card_beneath():
    game = play(START + "1 left 8S 1 hand camera; 3 left 5H 1 hand camera")
    assert said(game) == "foul 8S, take_back 8S"


def test_a_card_misread_as_the_top_one_makes_no_foul_of_the_next():
    game = play(START + "1 left 5H 1 hand camera doubtful; 2 left 7S 2 hand camera")
    assert said(game).endswith("unsure 7S")


def test_a_misfit_that_lands_with_a_flip_is_its_partner_whatever_its_path():
    game = play(START + "2 left KD side camera; 2.3 right 3S 1 hand camera")
    assert said(game) == "flip KD, flip 3S"


def test_a_revision_may_give_a_buried_card_to_the_other_player():
    cards = "1 left 6S 1 hand camera; 2 left 7S 1 hand camera; 1 left 6S 2 hand camera revises"
    assert [call.player for call in play(START + cards).rulings()[2:]] == [2, 1]


def test_cards_found_after_a_gap_get_no_call_and_widen_the_counts():
    gap = "1 left 6S 1; 2 left lost; 2 right lost; 6 left 9D found camera; 6 right 2S found camera;"
    game = play(START + gap + "6.5 left 10D 2 hand camera", until=7)
    assert said(game) == "play 6S, play 10D"
    assert all(player.fewest < player.most for player in game.state().players)


def test_a_real_card_that_loses_to_the_computers_run_is_late_and_uncovers_it_again():
    run = "1 left 6S 2 virtual; 1.3 left 7S 2 virtual; 1.6 left 8S 2 virtual;"
    game = play(START + run + "2 left 4D 1 hand camera; 3 left 5H camera; 4 left 9S 1 hand camera")
    assert said(game, skip=5) == "late 4D, take_back 4D, play 9S"


SEEN = "hand camera followed"
# Player 2's 6H lands unseen. Player 1's 4D covers it at once, and is taken back.
HIDDEN_RACE = (
    f"1 left covered; 1.2 left 4D 1 hand camera; 3 left 6H 1 {SEEN};"
    f"4 left 7S 1 {SEEN}; 5 left 8S 2 {SEEN};"
)


def test_a_card_that_won_a_race_unseen_is_called_once_the_loser_is_taken_back():
    game = play(START + HIDDEN_RACE, until=7)
    assert said(game) == "play 6H, late 4D, play 7S, play 8S"
    assert in_order(game.standing())[-1].tally.most[0] == 19
    assert not heard(game, "foul")


def test_a_card_that_was_misread_as_it_won_a_race_is_no_foul_when_it_shows_again():
    race = f"1 left 3H 2 {SEEN} doubtful landed=0.7 read=0.67; 1.13 left 6D 1 {SEEN};"
    shown = f"3.3 left reach; 3.5 left 6H 1 {SEEN} read=0.9995;"
    game = play(START + race + shown + "4.2 left covered; 4.35 left 5S 1 hand camera", until=7)
    assert not heard(game, "foul")


def test_that_race_outlasts_a_correction_of_another_card():
    game = tell(play(START + HIDDEN_RACE, until=7), "wrong_player", "8S", player=1)
    assert said(game) == "play 6H, late 4D, play 7S, play 8S"


def test_such_a_card_is_a_foul_after_all_if_it_is_taken_back_too():
    cards = f"1 left covered; 1.2 left 4D 1 hand camera; 3 left 6H 1 {SEEN}; 3.9 left 4D camera"
    assert said(play(START + cards, until=6)) == "play 4D, foul 6H, take_back 6H"


def test_a_leftover_of_the_losers_is_no_winner_of_a_race_with_the_last_card():
    cards = f"1 left 6S 1 {SEEN}; 2 left covered; 2.2 left 7D 1 hand camera;"
    game = play(START + cards + f"4.5 left 5S 2 {SEEN}", cards=(2, 20))
    assert said(game) == "play 6S, play 7D, win 1"


def test_a_misfit_that_is_played_later_was_taken_back_unseen():
    raced = f"1 left 6S 1 {SEEN}; 1.3 left 6H 2 {SEEN}; 3 left 7D 1 {SEEN};"
    game = play(START + raced + f"4 right 8D 1 {SEEN}; 5 left 6H 2 {SEEN}", until=7)
    assert said(game) == "play 6S, late 6H, play 7D, play 8D, play 6H"
    assert in_order(game.standing())[-1].tally.most == (17, 19)


@pytest.mark.parametrize("apart", [0.1, 0.3])
def test_two_cards_that_fit_are_flips_if_they_land_together_after_a_lull(apart):
    cards = f"1 left 6S 1 {SEEN}; 4.5 left 7D 1 {SEEN}; {4.5 + apart} right 8C 2 {SEEN}"
    assert said(play(START + cards, until=6)) == "play 6S, flip 7D, flip 8C"


def test_a_pair_of_flips_more_than_were_counted_accuses_nobody():
    first = "3.5 left 6S side camera followed origins=[0.2,0.001,0.8];"
    game = play(START + "1 right 10D 2;" + first + "3.7 right 2C 2 hand camera", 7, side_pile=0)
    assert said(game) == "play 10D, flip 6S, flip 2C"


def test_a_flip_whose_partner_came_while_the_picture_was_lost_is_no_foul():
    flip = "2.2 left KD 1 hand camera origins=[0.82,0.01,0.17]; 2.5 left lost; 2.5 right lost;"
    back = "6.8 left 10D camera found; 6.8 right 4C camera found"
    assert not heard(play(START + "1 left 6S 1;" + flip + back, until=9), "foul")
