"""Corrections and names change a game's calls and score, and never what the game is."""

import pytest

from referee.rules import Rules
from session.storage.sessions import SessionKind
from tests.scripts import START
from tests.stored import store_session, won_by

AB, BA, NOBODY = ("North", "South"), ("South", "North"), (None, None)


@pytest.fixture(params=["live", "stored"])
def played(request, family):
    """Two games, of which the first is starred, in the running session or in an earlier one."""
    family.set(names=AB)
    family.play("North")
    family.post("games/1", starred=True)
    family.set(names=("East", "West"))
    family.play("West")
    if request.param == "stored":
        family.restart()
    return family


def identity(game):
    return game["id"], game["players"], game["starred"], game["started"]


def standing(game):
    return [call for call in game["calls"] if not call["withdrawn"]]


def test_removing_a_games_first_call_leaves_the_game(played):
    before, ladder = played.get("games/1"), played.ladder()
    first = standing(before)[0]
    after = played.post("games/1/commands", action="remove", call=first["id"])
    assert identity(after) == identity(before)
    assert first["card"] not in [call["card"] for call in standing(after)]
    assert (after["winner"], played.ladder()) == ("North", ladder)


def test_a_game_that_is_corrected_away_comes_back_whole(family):
    family.set(names=AB)
    state = family.lay(START + "1 left 6S 1")
    before = family.post("games/1", starred=True)
    family.post("commands", action="remove", call=state["last_call"])
    assert family.games() == []
    family.post("commands", action="undo")
    assert list(map(identity, family.games())) == [identity(before)]


def test_undo_keeps_to_its_own_game(played):
    played.post("games/1/commands", action="winner", player=2)
    assert "no correction" in played.refusal("games/2/commands", action="undo")["error"]
    assert played.get("games/1")["winner"] == "South"
    played.post("games/2/commands", action="winner", player=1)
    assert played.post("games/1/commands", action="undo")["winner"] == "North"
    assert played.get("games/2")["winner"] == "East"


def test_the_last_call_is_the_last_card_on_the_table_and_goes_once(family):
    state = family.lay(START + "1 left 6S 1; 2 right 8C 2")
    state = family.post("commands", action="wrong_card", call=state["calls"][2]["id"], card="6D")
    [last] = (call for call in state["calls"] if call["id"] == state["last_call"])
    assert last["card"] == "8C"
    family.post("commands", action="remove", call=last["id"])
    assert (
        "no longer stands" in family.refusal("commands", action="remove", call=last["id"])["error"]
    )


def test_withdrawn_calls_never_crowd_out_standing_ones(family):
    state = family.lay(START + "1 left 6S 1")
    for card in ["6D", "6S"] * 65:
        state = family.post("commands", action="wrong_card", call=state["last_call"], card=card)
    assert [call["card"] for call in standing(state)] == ["5H", "9C", "6S"]
    assert len(state["calls"]) < 50


def test_the_score_of_a_brought_match_follows_its_names(family):
    """They change seats after each game, so until they are named the first seat seems to win."""
    games = [(NOBODY, won_by(1))] * 3
    store_session(family.store, Rules(match="best-of"), *games, kind=SessionKind.VIDEO)
    for game, names in enumerate((AB, BA, AB), 1):
        family.post(f"games/{game}", names=names)
    [match] = family.get("matches")["items"]
    assert (match["players"], match["score"], match["winner"]) == (list(AB), [2, 1], "North")


def test_naming_one_game_names_its_match(family):
    store_session(family.store, Rules(match="best-of"), *[(NOBODY, won_by(2))] * 2)
    match = family.post("games/1", names=AB)["match"]
    assert (match["players"], match["score"], match["winner"]) == (list(AB), [0, 2], "South")


def test_deleting_a_player_leaves_the_others_ratings(family):
    games = [(AB, won_by(1)), (("South", "East"), won_by(1)), (("East", "North"), won_by(2))]
    store_session(family.store, Rules(), *games)
    before = family.ladder()
    family.delete("players/2")
    del before["South"]
    assert family.ladder() == before
    family.post("games/3/commands", action="winner", player=1)
    family.post("games/3/commands", action="undo")
    assert family.ladder() == before
    assert (family.games(q="south"), family.games()[0]["player_ids"]) == ([], [1, None])


def test_undo_goes_back_one_correction(played):
    card = next(call for call in standing(played.get("games/1")) if call["player"] == 1)
    once = played.post("games/1/commands", action="remove", call=card["id"])
    after = next(call for call in standing(once) if call["time"] > card["time"])
    again = {name: card[name] for name in ("card", "pile", "player")}
    twice = played.post("games/1/commands", action="add_card", call=after["id"], **again)
    undone = played.post("games/1/commands", action="undo")
    assert [each["winner"] for each in (once, twice, undone)] == [None, "North", None]
    assert undone["moments"][-1]["left"] == once["moments"][-1]["left"]


def test_more_plays_than_cards_are_pointed_out(played):
    before = played.get("games/1")
    card = next(call for call in standing(before) if call["player"] == 2)
    after = played.post("games/1/commands", action="wrong_player", call=card["id"], player=1)
    assert "plays from" not in " ".join(before["verdict"])
    assert "North has 21 plays from a deal of 20 cards." in " ".join(after["verdict"])


def test_removing_the_starters_leaves_nobody_too_many_plays(family):
    family.play(1, loser_plays=0)
    for call in standing(family.get("games/1"))[:2]:
        after = family.post("games/1/commands", action="remove", call=call["id"])
    assert "plays from" not in " ".join(after["verdict"])
