"""What only the players can settle, on the page and in the voice."""

import pytest
from playwright.sync_api import expect

from tests.scripts import START
from tests.web.pages import banner, serious_faults, tap

SHORT = {"cards": [3, 37]}
COVERED = START + "1 left 9D 1; 2 left 10S 1; 3 left JS 1"
A_CARD_SHORT = START + "1 left 6S 1; 2 left 7D 1; 6 left empty; 6 right empty"
MUDDLE = START + "1 left KS 1; 1.5 left 3D 1; 2 left 10H 1; 2.5 left 2C 1; 3 left 8H 1"


def spoken(state):
    return " ".join(each["text"] for each in state["cue"]["phrases"])


@pytest.mark.parametrize(("answer", "title"), [("It stands", "North wins"), ("No win", "No win")])
def test_it_asks_whether_a_win_over_ones_own_foul_stands(family, visit, answer, title):
    family.set(rule_changes=SHORT)
    assert spoken(family.lay(COVERED)) == "North covered their own foul. Does the win stand?"
    page = visit("#/play")
    expect(banner(page)).to_contain_text("Does the win stand?")
    tap(page, answer)
    expect(page.locator(".stage h1")).to_contain_text(title)


def test_the_history_shows_that_a_win_is_still_in_question(family, visit):
    family.set(rule_changes=SHORT)
    family.lay(COVERED)
    expect(visit("#/history").locator("main")).to_contain_text("Does the win stand?")


def test_a_points_match_asks_for_the_losers_cards(family, visit):
    family.set(rule_changes=SHORT | {"match": "points", "match_target": 25})
    state = family.lay(A_CARD_SHORT, pause=5)
    assert spoken(state).endswith("South how many cards have you left? Tap the number.")
    page = visit("#/play")
    expect(page.locator(".margin")).to_contain_text("By 37 or 38 cards.")
    assert state["match"]["score"] == [37, 0]
    tap(page, "How many cards has South left?")
    assert serious_faults(page) == []
    tap(page, "8", exact=True)
    expect(page.locator(".margin")).to_contain_text("By 8 cards.")
    state = family.get("state")
    assert (state["match"]["score"], state["players"][1]["cards_left"]) == ([8, 0], 8)


def test_it_says_once_that_it_is_lost_and_keeps_no_game(family, visit):
    first = family.lay(MUDDLE)
    assert spoken(first) == "I can't follow this game."
    assert family.lay("0 left QD 1")["cue"]["key"] == first["cue"]["key"]
    assert family.get("games")["items"] == []
    page = visit("#/play")
    expect(page.locator(".call.foul.withdrawn").first).to_be_hidden()
    page.get_by_text("Withdrawn calls").click()
    expect(page.locator(".call.foul.withdrawn").first).to_be_visible()
    assert serious_faults(page) == []


def test_the_voice_asks_again_and_names_who_owes_a_flip(family):
    family.set(names=["North", "South"])
    asked = [family.lay(START + "1 left 6S 1", pause=6), family.lay("0 left clear", pause=25)]
    assert asked[0]["cue"]["key"] != asked[1]["cue"]["key"]
    assert spoken(family.lay("0 left KD side", pause=5)) == "South it's your flip."
