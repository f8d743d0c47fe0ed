"""When the referee speaks of a camera's cards, and what their timing tells it."""

from referee.events import Pile, Sighting, Tick, View
from tests.scripts import SHORT, START, go_on, heard, play, said, sighting

IN_FLIGHT = "hand camera doubtful followed"
EITHER = "hand camera followed origins=[0.49,0.5,0.01]"


def test_a_card_that_fits_is_called_as_it_lands():
    game = play(START + f"1 left 6S 1 {IN_FLIGHT} landed=0.95 read=0.99", until=1)
    assert said(game) == "play 6S"


def test_a_blurred_card_waits_one_frame_for_its_suit():
    first = f"1 left 6S 1 {IN_FLIGHT} landed=0.6 read=0.9;"
    game = play(START + first + f"1 left 6C 1 {IN_FLIGHT} revises landed=0.98 read=0.99", until=1.1)
    assert (said(game), game.withdrawn) == ("play 6C", set())


def test_a_name_that_was_held_back_is_added_to_the_standing_call():
    game = play(START + f"1 left 6S {EITHER}", until=1.2)
    [call] = heard(game, "play")
    assert call.player is None
    assert game.feed(sighting("1 left 6S 2 hand camera revises origins=[0.001,0.99,0.009]")) == []
    assert [(each.id, each.player) for each in game.amended] == [(call.id, 2)]
    assert not game.withdrawn


def test_a_name_that_was_said_is_changed_only_by_a_withdrawal():
    game = play(START + "1 left 6S 1 hand camera; 1 left 6S 2 hand camera revises", until=2)
    assert [(each.player, each.id in game.withdrawn) for each in heard(game, "play")] == [
        (1, True),
        (2, False),
    ]


def test_a_card_just_after_another_on_its_pile_is_the_same_players():
    game = play(START + f"1 left 6S 1 hand camera; 1.25 left 7S {EITHER}", until=2)
    assert [call.player for call in heard(game, "play")] == [1, 1]


def test_a_card_just_after_one_on_the_other_pile_is_the_other_players():
    game = play(START + f"1 left 6S 1 hand camera; 1.25 right 8S {EITHER}", until=2)
    assert [call.player for call in heard(game, "play")] == [1, 2]


def test_two_cards_that_fit_and_land_together_are_flips_only_after_the_prompt():
    def pair(time):
        cards = f"{time} left 6S 1 hand camera; {time + 0.1} right 8S 2 hand camera"
        return said(play(START + cards, until=time + 2))

    assert (pair(2), pair(6)) == ("play 6S, play 8S", "stall, flip 6S, flip 8S")


def test_a_race_that_was_given_to_one_player_is_no_foul_once_the_card_is_taken_back():
    late = "1.33 left 4D 1 hand camera followed origins=[0.96,0.025,0.015];"
    after = "3 left 6S camera; 3.6 right 8S 1 hand camera"
    assert not heard(play(START + "1 left 6S 1 hand camera;" + late + after), "foul")


def test_a_misfit_with_another_card_on_its_heels_may_have_been_the_upper_one():
    packet = f"1 left 7S 1 hand camera followed; 1.04 left 6S 1 {IN_FLIGHT} landed=0.5;"
    assert not heard(play(START + packet + "1.6 left 7S camera", until=4), "foul")


def test_a_misfit_that_play_has_gone_on_beside_does_not_stop_the_prompt():
    game = play(START + "1 left KS 1 hand camera; 2.5 right 8S 2 hand camera", until=8)
    assert [call.time for call in heard(game, "stall")] == [6.5]


def test_a_revision_gives_no_prompt_for_a_quiet_that_is_long_past():
    game = play(START + "1 left KS 1 hand camera; 7 right 8S 2 hand camera", until=7.5)
    go_on(game, "1 left 6S 1 hand camera revises", until=7.6)
    game.feed(Tick(7.6))
    assert (said(game), heard(game, "stall")) == ("play 6S, play 8S", [])


def test_the_loser_taking_a_foul_back_leaves_the_win_standing():
    cards = "1 left 6S 1; 2.5 right KD 2; 3 left 7D 1; 3.5 left 8C 1; 5 right 9C"
    game = play(START + cards, rules=SHORT)
    assert said(game) == "play 6S, foul KD, play 7D, play 8C, win 1, take_back KD"
    assert len(heard(game, "win")) == 1


def test_a_last_card_that_comes_as_late_as_a_leftover_wins_no_close_game():
    def winners(time):
        cards = [
            "1 left 6S 1 hand camera",
            "1.7 left 7S 2 hand camera",
            "2.4 left 8S 2 hand camera origins=[0.05,0.94,0.01]",
            "3.1 left 9S 1 hand camera",
            f"{time} left 10S 2 hand camera",
        ]
        return [call.player for call in heard(play(START + ";".join(cards), 20, SHORT), "win")]

    assert (winners(3.8), winners(5.9)) == ([2], [])


def test_a_gap_between_frames_is_no_stall():
    game = play(START + "1 left 6S 1", until=1)
    for pile in Pile:
        game.feed(Sighting(1.5, pile, View.LOST, seen_at=12))
    assert not heard(game, "stall")
