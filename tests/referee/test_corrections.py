"""The players have the last word."""

from dataclasses import replace

import pytest

from referee.errors import InputError
from referee.events import Action, Command, Kind
from referee.rules import Rules
from referee.summary import summarise_games
from tests.scripts import SHORT, START, WON, go_on, heard, play, said, stored, tell

FOUL = START + "1 left 9D 1; 2 left 7S 1"


def test_wrong_card_judges_the_later_cards_again():
    game = tell(play(FOUL), "wrong_card", "9D", card="6D")
    assert said(game) == "play 6D, play 7S"


def test_no_foul_makes_it_a_play():
    assert said(tell(play(FOUL), "no_foul", "7S")) == "foul 9D, play 7S"


def test_a_flip_counts_for_nobody():
    game = tell(play(START + "1 left 6S 1"), "was_flip", "6S")
    assert said(game) == "flip 6S"
    assert game.state().players[0].fewest == 20


def test_an_added_card_bridges_a_foul():
    game = tell(play(START + "1 left 7D 1"), "add_card", "7D", card="6C", pile="left", player=2)
    assert said(game) == "play 6C, play 7D"


def test_removing_a_card_uncovers_the_one_beneath():
    assert said(tell(play(START + "1 left KD 1; 2 left 6S 1"), "remove", "KD")) == "play 6S"


def test_wrong_player_takes_the_win_away_and_undo_gives_it_back():
    game = tell(play(WON, rules=SHORT), "wrong_player", "7D", player=2)
    assert "win" not in said(game)
    assert said(tell(game, "undo")).endswith("win 1")


def test_a_correction_leaves_the_old_call_in_the_log_as_withdrawn():
    game = tell(play(START + "1 left 9D 1"), "no_foul", "9D")
    assert [call.id in game.withdrawn for call in heard(game, "foul")] == [True]


def test_nothing_is_judged_during_a_pause():
    game = tell(play(START + "1 left 6S 1", until=1), "pause")
    go_on(game, "2 left KD 2; 30 left 6S", until=60)
    assert said(game) == "play 6S"
    assert said(go_on(tell(game, "resume"), "31 left 7S 2")) == "play 6S, play 7S"


def test_speed_is_checked_against_the_count():
    game = play(START + "1 left 6S 1; 2 left 7D; 2.5 left 8C 1", until=3, rules=SHORT)
    assert heard(tell(game, "speed", player=2), "claim")[0].reason.startswith(
        "Not out yet: 2 cards"
    )
    assert said(tell(game, "speed", player=1)).endswith("win 1")


def test_the_players_may_name_the_winner_or_abandon():
    game = tell(play(WON, rules=SHORT), "winner", player=2)
    assert said(game, skip=6) == "win 2"
    assert said(tell(game, "abandon"), skip=6) == "abandon"


def test_the_winner_of_an_earlier_game_can_be_named_during_the_next():
    game = play(START + "1 left 6S 1; 3 left empty; 3 right empty; 20 left 2C; 20 right KD", 21)
    assert said(tell(game, "winner", "6S", player=2)) == "play 6S, win 2, flip 2C, flip KD"
    assert game.state().in_game


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (Command(3, Action.UNDO), "no correction to undo in this game"),
        (Command(3, Action.NO_FOUL), "Choose the call"),
        (Command(3, Action.NO_FOUL, 1), "does not apply to a flip"),
        (Command(3, Action.REMOVE, 99), "no longer stands"),
        (Command(3, Action.WRONG_CARD, 3), "which card"),
        (Command(3, Action.WINNER), "which player"),
    ],
)
def test_a_command_that_cannot_be_obeyed_changes_nothing(command, message):
    game = play(FOUL)
    logged = list(game.events)
    with pytest.raises(InputError, match=message):
        game.feed(command)
    assert game.events == logged


def test_a_restored_log_can_be_corrected():
    game = stored(play(FOUL)).referee(Rules())
    assert said(tell(game, "wrong_card", "9D", card="6D")) == "play 6D, play 7S"


TWO_GAMES = FOUL + "; 4 left empty; 4 right empty; 20 left 2C side; 20 right KD side; 21 left 3C 1"


def test_undo_does_not_reach_into_the_game_before_unless_it_names_a_call_there():
    game = tell(play(TWO_GAMES), "no_foul", "7S")
    with pytest.raises(InputError, match="in this game"):
        tell(game, "undo")
    assert said(tell(game, "undo", "7S")).startswith("foul 9D, foul 7S")


def test_correcting_an_earlier_game_leaves_the_later_calls_as_they_were_made():
    game = play(TWO_GAMES)
    later = [call for call in game.standing() if call.time > 10]
    tell(game, "wrong_card", "9D", card="6D")
    assert said(game).startswith("play 6D, play 7S")
    assert [call for call in game.standing() if call.time > 10] == later
    assert said(go_on(game, "22 left 4C 2")).endswith("play 3C, play 4C")


def test_removing_a_starter_takes_only_its_call():
    game = tell(play(WON, rules=SHORT), "remove", "5H")
    assert said(game, skip=0) == "flip 9C, play 6S, play 10D, play 7D, play 8C, win 1"


def test_removing_a_win_lets_the_game_go_on():
    game = tell(play(WON, until=3, rules=SHORT), "remove", "win")
    assert said(go_on(game, "4 right JD 2", until=5), skip=6) == "play JD"


def test_a_stored_call_that_this_referee_would_not_make_stands_until_it_is_corrected():
    log = stored(play(START + "1 left 6S 1"))
    log.calls[3] = replace(log.calls[3], kind=Kind.UNSURE)
    game = log.referee(Rules())
    assert said(go_on(game, "2 left 7S 2")) == "unsure 6S, play 7S"
    assert said(tell(game, "wrong_player", "6S", player=1)) == "play 6S, play 7S"


TOSSED = WON + "5 left KD 2; 8 left empty; 8 right empty"


@pytest.mark.parametrize(
    ("action", "player", "left"), [("wrong_player", 2, (1, 8)), ("remove", None, (1, 9))]
)
def test_the_win_goes_with_the_winning_card(action, player, left):
    game = tell(play(TOSSED, cards=(3, 10)), action, "8C", player=player)
    assert tuple(each.most for each in game.state().players) == left
    assert "win" not in said(game)
    assert said(game).startswith("play 6S, play 10D, play 7D")


def test_any_card_can_be_called_a_foul():
    game = tell(play(START + "1 left 6S 1"), "was_foul", "6S")
    assert heard(game, "foul")[0].reason == "Six on five, called by the players"


@pytest.mark.parametrize("script", [WON, TOSSED], ids=["at once", "with the piles gone"])
def test_a_missed_card_can_be_added_after_a_win(script):
    game = tell(play(script, 20, cards=(3, 10)), "add_card", card="JS", pile="right", player=2)
    assert said(game, skip=5) == "play 8C, win 1, play JS"
    assert game.state().players[1].most == 8


def test_the_loser_can_say_how_many_cards_they_have_left():
    game = play(START + "1 left 6S 1; 2 left 7D 1; 6 left empty; 6 right empty", cards=(3, 10))
    [summary] = summarise_games(game.standing(), game.rules)
    assert (summary.winner, summary.points) == (1, None)
    with pytest.raises(InputError, match="from 1 to 12"):
        game.feed(Command(9, Action.CARDS_LEFT, count=40))
    game.feed(Command(9, Action.CARDS_LEFT, count=11))
    assert summarise_games(game.standing(), game.rules)[0].points == 11
    assert summarise_games(tell(game, "undo").standing(), game.rules)[0].points is None


def test_the_losers_count_does_not_pass_to_the_other_player_with_the_loss():
    game = play(START + "1 left 6S 1; 2 left 7D 1; 6 left empty; 6 right empty", cards=(3, 10))
    game.feed(Command(9, Action.CARDS_LEFT, count=11))
    [summary] = summarise_games(tell(game, "winner", player=2).standing(), game.rules)
    assert summary.winner == 2
    assert summary.sure_points <= 1


def test_a_card_that_starts_a_pile_cannot_be_made_a_foul():
    with pytest.raises(InputError, match="starts its pile"):
        tell(play(START + "1 left 6S 1"), "was_foul", "5H")


def test_a_correction_recounts_the_later_calls_without_withdrawing_them():
    game = tell(play(START + "1 left 6S 1; 2 left 7S 1"), "wrong_player", "6S", player=2)
    assert [(call.id, call.tally.most) for call in game.amended] == [(4, (19, 19))]
    assert game.withdrawn == {3}


def test_later_cards_keep_their_calls_though_corrections_pass_every_deal():
    plays = "1 left 6S 1; 2 left 7S 2; 3 left 8S 1; 4 left 9S 2; 5 left 10S 2;"
    game = play(START + plays, rules=SHORT)
    for card in ("4C", "3C", "2C", "AC"):
        tell(game, "add_card", "6S", card=card, pile="right", player=1)
    assert "play 7S, play 8S, play 9S, play 10S" in said(game)


def ending(game):
    [summary] = summarise_games(game.standing(), game.rules)
    return summary.winner, summary.moments[-1].left, summary.moments[-1].fewest


PLAYED_OUT = WON + "5 left 9D 2; 5.5 left 10S 2; 8 left empty; 8 right empty"


@pytest.mark.parametrize("script", [TOSSED, PLAYED_OUT], ids=["tossed", "played out"])
@pytest.mark.parametrize("card", ["6S", "8C"])
def test_a_second_correction_can_take_the_first_back(script, card):
    game = play(script, cards=(3, 10))
    before = said(game), ending(game)
    tell(game, "wrong_player", card, player=2)
    assert ending(game)[0] is None
    tell(game, "wrong_player", card, player=1)
    assert (said(game), ending(game)) == before


def test_swapping_the_players_of_two_cards_keeps_the_win():
    game = tell(play(PLAYED_OUT, cards=(3, 10)), "wrong_player", "6S", player=2)
    assert ending(tell(game, "wrong_player", "10D", player=1)) == (1, (0, 9), (0, 9))


@pytest.mark.parametrize("card", ["6S", "8C"])
def test_no_correction_makes_a_leftover_a_foul(card):
    game = play(
        WON + "4 left KD 2 hand; 4.5 left 3D 2 hand; 8 left empty; 8 right empty", cards=(3, 10)
    )
    assert not heard(tell(game, "wrong_player", card, player=2), "foul")


def test_the_loser_does_not_win_a_card_short_once_the_winning_card_is_removed():
    script = START + "1 left 6S 1; 1.5 left 7D 1; 2 right 10D 2; 2.5 left 8C 1; 6 left empty"
    game = play(script + "; 6 right empty", cards=(3, 2))
    assert ending(tell(game, "remove", "8C")) == (None, (1, 1), (1, 1))


def test_a_glimpse_does_not_take_the_place_of_a_removed_card():
    glimpse = "1 left 6C 1 hand camera doubtful landed=0.08 read=0.3;"
    game = play(START + glimpse + "1.2 left 6S 1 hand camera; 4 left 7D 2 hand camera", until=5)
    assert said(game) == "play 6S, play 7D"
    assert "6" not in said(tell(game, "remove", "6S"))


def test_a_player_who_is_said_to_have_lost_still_holds_a_card():
    game = tell(play(TOSSED, cards=(3, 10)), "winner", player=2)
    assert ending(game) == (2, (9, 0), (1, 0))
