"""What the banner shows and the voice says, as the state gives them."""

from pathlib import Path

import av
import pytest

import web
from session.display import phrases
from tests.scripts import START

VOICE = Path(web.__file__).parent / "static" / "voice"
FOUL = START + "1 left 6S 1; 2 left 9D 2;"


@pytest.fixture(autouse=True)
def named(family):
    family.set(names=["North", "South"])


def spoken(state):
    cue = state["cue"]
    assert all((VOICE / each["audio"]).is_file() for each in cue["phrases"])
    return " ".join(each["text"] for each in cue["phrases"])


def test_a_play_is_shown_and_not_spoken(family):
    state = family.lay(START + "1 left 6S 1")
    assert (state["banner"]["title"], state["cue"]) == ("North plays the six", None)


def test_a_foul_says_what_to_do_until_it_is_done(family):
    state = family.lay(FOUL)
    assert spoken(state) == "South take back the nine."
    assert [each["is_name"] for each in state["cue"]["phrases"]] == [True, False]
    assert state["banner"]["line"].startswith("Take back the nine.")
    assert family.lay("0 left 6S")["cue"] is None


def test_a_beginner_hears_the_rule_slowly(family):
    family.set(voice="beginner")
    state = family.lay(FOUL)
    assert spoken(state) == (
        "Oops. South please take back the nine. On a six, you can play a five or a seven."
    )
    assert {each["audio"].split("/")[0] for each in state["cue"]["phrases"]} == {"slow"}


def test_a_call_that_is_made_again_is_not_news(family):
    before = family.lay(FOUL)
    after = family.post("commands", action="wrong_card", call=before["last_call"], card="9H")
    assert (after["cue"]["key"], after["last_call"] > before["last_call"]) == (
        before["cue"]["key"],
        True,
    )


def test_stuck_players_are_counted_in(family):
    state = family.lay(START + "1 left 6S 1", pause=20)
    assert spoken(state) == "Stuck? Three. Two. One. Flip!"
    beats = [each["at"] for each in state["cue"]["phrases"][1:]]
    assert (beats, state["banner"]["count"]) == ([1.3, 2.0, 2.7, 3.4], "Flip!")


def test_the_winner_the_score_and_the_next_deal(family):
    family.set(rule_changes={"match": "best-of"})
    assert [spoken(family.play(name)) for name in ("South", "North", "North")] == [
        "South wins the game! South leads, one game to zero Deal again for the next game.",
        "North wins the game! It's all square, at one each. Deal again for the next game.",
        "North wins the game! North takes the match, two games to one "
        "Fancy a rematch? Just deal again.",
    ]


@pytest.mark.parametrize(
    ("count", "words"),
    [
        (0, "zero"),
        (19, "nineteen"),
        (40, "forty"),
        (100, "one hundred"),
        (1027, "ten hundred twenty seven"),
    ],
)
def test_numbers(count, words):
    assert " ".join(phrases.number(count)) == words


def test_every_phrase_has_its_two_recordings_and_no_others_ship():
    def seconds(phrase, slowly):
        with av.open(VOICE / phrases.audio_file(phrase, slowly)) as file:
            return file.duration / av.time_base

    wanted = {
        phrases.audio_file(each, slowly) for each in phrases.every_phrase() for slowly in (0, 1)
    }
    assert {path.relative_to(VOICE).as_posix() for path in VOICE.glob("*/*")} == wanted
    brisk, slow = ([seconds(each, slowly) for each in phrases.every_phrase()] for slowly in (0, 1))
    assert min(brisk) > 0.15
    assert sum(slow) > 1.1 * sum(brisk)
