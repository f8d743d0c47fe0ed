"""A setting changes everything that depends on it."""

import pytest

from benchmarks.bot_games import HOUSE_RULES
from referee.errors import InputError
from referee.rules import Rules
from referee.summary import summarise_games
from session.presets import load_preset
from tests.scripts import SHORT, START, go_on, heard, play, said, tell

SPIT = Rules("small spit", rounds=True, cards=(26, 26), stock=2, side_pile=0)
ROUND = START + "1 left 6S 1; 1.5 right 10D 2; 2 left 7D 1;"


@pytest.mark.parametrize(
    ("preset", "top", "card", "without"),
    [("speed", "KH", "AS", "speed-no-wrap"), ("speed-doubles", "5H", "5S", "slam")],
)
def test_legality(preset, top, card, without):
    script = f"0 left {top}; 0 right 9C; 1 left {card} 1"
    assert said(play(script, rules=load_preset(preset))) == f"play {card}"
    assert said(play(script, rules=load_preset(without))) == f"foul {card}"


def test_jokers_are_wild_and_look_alike():
    script = "1 left joker 1; 2 left KD 2; 3 left joker 1; 3.5 left 4C 2"
    game = play(START + script, rules=load_preset("speed-jokers"))
    assert said(game) == "play joker, play KD, play joker, play 4C"


@pytest.mark.parametrize(("preset", "call"), [("speed", "foul"), ("speed-jokers", "unsure")])
def test_a_joker_bridges_any_gap(preset, call):
    game = play(START + "1 left covered; 1.3 left QD 1", rules=load_preset(preset))
    assert said(game) == f"{call} QD"


def test_the_ace_bridges_only_if_it_wraps():
    script = "0 left KH; 0 right 9C; 1 left covered; 1.3 left 2D 1"
    assert said(play(script)) == "unsure 2D"
    assert said(play(script, ace_wraps=False)) == "foul 2D"


@pytest.mark.parametrize(("preset", "flips"), [("speed-15", 10), ("speed-jokers", 6), ("spit", 10)])
def test_flips_left(preset, flips):
    [stall] = heard(play(START, until=9, rules=load_preset(preset)), "stall")
    assert stall.reason == f"Stuck? {flips} flips left"


def test_a_flip_is_not_said_to_come_from_side_piles_that_the_rules_leave_out():
    game = play(START + "3 left KD side; 3.2 right 2S side", rules=HOUSE_RULES["own-pile"])
    assert {call.reason for call in heard(game, "flip")[2:]} == {"From a draw pile"}


def test_the_stall_delay():
    assert heard(play(START, until=20, stall_seconds=9), "stall")[0].time == 9.2


def test_a_handicap_moves_the_win():
    assert said(play(START + "1 left 6S 2; 2 left 7S 2", cards=(38, 2))).endswith("win 2")


def test_a_win_with_a_standing_foul_may_not_count():
    script = START + "1 left 9D 1; 2 left 10S 1; 3 left JS 1"
    assert said(play(script, rules=SHORT, win_with_foul=False)).endswith("no_win 1")


def test_top_cards_may_stay_at_a_reshuffle():
    lift = "1 left 6S 1; 1.5 right 8S 2; 3 left empty; 3 right empty; 9 left 6S; 9 right 8S;"
    game = play(
        START + lift + "10 left 5H side; 10.2 right 9C side",
        cards=(25, 25),
        side_pile=0,
        tops_stay=True,
    )
    assert said(game, skip=4) == "reshuffle, flip 5H, flip 9C"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cards": 21}, "make 54, but the deck has 52"),
        ({"jokers": True}, "make 52, but the deck has 54"),
        ({"ace_wrap": False}, "did you mean ace_wraps"),
        ({"jokers": "yes"}, "true or false"),
        ({"stall_seconds": float("nan")}, "from 1 to 120"),
        ({"match": "best-of", "match_target": 4}, "odd"),
        ({"restart": "shuffle"}, "one of reshuffle, bottom-card, turn-over"),
        ({"flips_from": "own-pile", "side_pile": 3}, "no side piles"),
        ({"rounds": True, "cards": 26, "restart": "turn-over"}, "do not apply"),
        ({"cards": [1, 16**5000]}, "far too large"),
    ],
)
def test_rules_that_make_no_game_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Rules().changed(settings)


def test_spit_the_pile_that_a_player_takes_sets_the_next_round():
    game = play(ROUND + "3 right empty 1; 3.2 left empty 2", until=9, rules=SPIT)
    assert said(game, skip=5) == "round 1, took 2"
    assert game.state().game.holdings == (25, 27)
    assert tell(game, "wrong_player", "took", player=1).state().game.holdings == (26, 26)


def test_spit_has_no_fouls_during_the_slap_and_the_deal():
    slap = "2.5 left KD 2; 3 right empty 1; 3.2 left empty 2; 6 left 4C; 7 left empty;"
    game = play(ROUND + slap + "20 left 2C side; 20.1 right JD side", rules=SPIT)
    assert said(game, skip=5) == "round 1, took 2, flip 2C, flip JD"


def test_spit_a_block_with_nothing_to_flip_ends_the_round():
    game = play(START + "1 left 6S 1; 3 left empty 2; 3 right empty 1", 9, SPIT, stock=25)
    assert heard(game, "round")[0].reason == "Round 1: blocked, with nothing to flip"
    assert game.state().game.holdings == (25, 27)


def test_spit_the_last_round_has_one_pile_and_one_sided_flips():
    game = play("0 right 5H side; 1 right 6S 1; 8 right KD 2", 9, SPIT, cards=(2, 50))
    assert said(go_on(game, "9 right QS 1 hand"), skip=0) == (
        "flip 5H, play 6S, stall, flip KD, play QS, win 1"
    )


def test_a_run_put_down_at_once_is_a_play_of_all_its_cards():
    script = START + "1 left 8S 1"
    assert said(play(script)) == "foul 8S"
    game = play(script, until=2, runs=True)
    assert heard(game, "play")[0].reason == "Eight on five, ending a run of 3"
    assert game.state().players[0].fewest == 17
    assert summarise_games(game.standing(), game.rules)[0].moments[-1].left == (17, 20)


def test_a_run_longer_than_a_hand_is_still_a_foul():
    assert said(play(START + "1 left JS 1", runs=True)) == "foul JS"


NO_FLIPS = Rules(cards=(25, 25), side_pile=0)
PLAYED = START + "1 left 6S 1; 1.5 left 7S 1; 2 right 10D 2;"


def test_the_bottom_cards_may_go_on_top():
    flips = "8 left 5H; 8.3 right 9C; 9 left 4D 2; 15 left 6S; 15.2 right 10D"
    game = play(PLAYED + flips, rules=NO_FLIPS, restart="bottom-card")
    assert said(game, skip=5) == "stall, flip 5H, flip 9C, play 4D, stall, flip 6S, flip 10D"


@pytest.mark.parametrize(
    "turning",
    [
        "4 left back; 4.2 right back; 8 left 5H; 8.2 right 9C;",
        "4 left back; 5 left 5H; 5.5 right back; 6.5 right 9C;",
    ],
    ids=["together", "one after the other"],
)
def test_the_piles_may_be_turned_over_and_flipped_from(turning):
    game = play(PLAYED + turning + "9 left 4D 2", rules=NO_FLIPS, restart="turn-over")
    assert said(game, skip=5) == "reshuffle, flip 5H, flip 9C, play 4D"


def test_flips_from_a_players_own_pile_count_toward_going_out():
    rules = Rules().changed({"flips_from": "Own pile"})
    assert (rules.cards, rules.changed({"flips_from": "side-pile"})) == ((26, 26), Rules())
    game = play(START + "1 left 6S 1; 7 left KD side; 7.2 right 2S side", until=8, rules=rules)
    assert [player.most for player in game.state().players] == [23, 24]


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_each_house_rule_has_words_of_its_own(name):
    assert set(HOUSE_RULES[name].explanation()) - set(Rules().explanation())


def test_with_runs_a_misfit_races_only_the_card_that_a_run_covered():
    run = "1 left 8S 1; 1.5 left 2D 2; 4 left 8S"
    assert said(play(START + run, runs=True)).endswith("foul 2D, take_back 2D")
