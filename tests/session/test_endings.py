"""A game's ending, its highlight video, a player's progress, and the rules as choices."""

import io
import itertools
import random

import av
import numpy as np
import PIL.Image
import pytest
from PIL import ImageDraw

from referee.rules import Rules
from session.exchange.rule_choices import rule_choices
from session.recording import lettering
from session.reports.trends import progress
from session.storage.records import GameFigures, HeadToHead, PlayerRecord
from tests.scripts import SHORT, START
from tests.stored import store_session

CLEARED = "9 left empty; 9 right empty"
SLOW = START + "1.5 left 6S 1; 4 left 7D 1; 5 right 10D 2; 6 left 8C 1;" + CLEARED
RACED = START + "1 left 6S 1; 1.25 left 4D 2; 2 left 6S; 3 left 7D 1; 3.5 left 8C 1;" + CLEARED


@pytest.fixture
def two_games(store):
    store_session(store, SHORT, *((("North", "李小龍"), script) for script in (SLOW, RACED)))


def test_the_ending(two_games, client):
    first, second = (client.get(f"/api/games/{game}/ending").json for game in (1, 2))
    assert (first["title"], first["margin"], first["bests"]) == ("North wins", "By 2 cards.", [])
    assert [(fact["title"], fact["value"], fact["text"]) for fact in second["facts"][:2]] == [
        ("Fastest run", "2 cards in 0.5 s", "North"),
        ("Closest photo finish", "0.25 s", "North got there first"),
    ]
    assert "North’s quickest reaction yet: 1.00 s" in [best["text"] for best in second["bests"]]


def test_a_game_with_no_video_still_has_highlights(two_games, client):
    with (
        client.get("/api/games/2/highlights.mp4") as reply,
        av.open(io.BytesIO(reply.data)) as file,
    ):
        frames = [(frame.time, frame.to_ndarray(format="gray")) for frame in file.decode()]
    assert 10 < frames[-1][0] <= 20
    captions = [picture[-50:] > 128 for _, picture in frames]
    changes = sum(np.mean(a != b) > 0.01 for a, b in itertools.pairwise(captions))
    assert changes == 4  # the title, the race, the run, the finish, the result
    assert client.get("/api/games/3/highlights.mp4").status_code == 404


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("李小龍", "王大明"),
        ("さくら", "ひなた"),
        ("김민준", "이서연"),
        ("Юля", "Оля"),
        ("محمد", "احمد"),
        ("राम", "नाम"),
    ],
)
def test_names_in_any_script_are_drawn_as_themselves(name, other):
    def drawn(text):
        picture = PIL.Image.new("L", (300, 60))
        lettering.write(ImageDraw.Draw(picture), f"Foul: {text}", (150, 40), 28, 280, "white")
        return picture.tobytes()

    assert lettering.font_for(name)
    assert drawn(name) != drawn(other)


def test_a_caption_draws_emoji_and_keeps_the_space_after_an_arabic_name():
    def gaps(text):
        picture = PIL.Image.new("L", (600, 80))
        lettering.write(ImageDraw.Draw(picture), text, (300, 60), 48, 580, "white")
        columns = "".join(map(str, picture.getprojection()[0])).strip("0")
        return max(map(len, columns.split("1")))

    assert gaps("ليلى wins") > gaps("ليلى") + 5
    assert lettering.font_for("🎉") == "noto-emoji-bold"


def record(*games):
    trend = [
        GameFigures(n, "", 1, 0, fouls, pace, reaction, 2)
        for n, (pace, reaction, fouls) in enumerate(games)
    ]
    rivals = [HeadToHead(2, "South", 1, 3)]
    return PlayerRecord(1, "North", 1, 3, None, None, None, None, rivals, trend)


def test_progress_is_told_in_sentences():
    then, now = [(20, 0.9, 2), (22, 1.1, 1)] * 2, [(26, 0.7, 0), (28, None, 0)] * 2
    told = progress(record(*then, *now))
    assert [told.headline, *(each.sentence for each in (*told.trends, *told.rivalries))] == [
        "North is getting faster.",
        "Up from 21.0 to 27.0 cards a minute.",
        "Quicker: from 0.90 s to 0.70 s.",
        "Fewer lately: from 1.5 to 0.0 a game.",
        "South leads by 2 games.",
    ]
    assert "slowed" in progress(record(*[(30, 1, 0)] * 3, *[(20, 1, 0)] * 3)).headline
    assert "steady" in progress(record(*[(30, 1, 0), (30.5, 1, 0)] * 3)).headline
    assert "opposite" in progress(record(*[(20, 1, 0)] * 3, *[(30, 2, 0)] * 3)).headline
    assert "After 2 more games" in progress(record(*then)).headline


def test_any_taps_on_the_rules_give_a_game_that_adds_up():
    chance, rules = random.Random(0), Rules(cards=(18, 22))
    for _ in range(100):
        offered = rule_choices(rules)
        groups = (offered.layouts, offered.matches, offered.patience)
        assert [sum(each.chosen for each in group) for group in groups] == [1, 1, 1]
        tapped = chance.choice(
            [*offered.switches, *offered.restarts, *itertools.chain(*groups)]
        ).rules
        changes = {
            key: value for key, value in tapped.settings().items() if value != rules.settings()[key]
        }
        assert rules.changed(changes) == tapped
        rules = tapped
        assert rules.cards[1] - rules.cards[0] == 4


def test_rules_that_are_a_presets_take_its_name():
    def after(rules, title):
        offered = rule_choices(rules)
        return next(
            each.rules for each in offered.layouts + offered.switches if each.title == title
        )

    doubles = after(Rules(), "Doubles")
    names = [each.name for each in (doubles, after(doubles, "Spit"), after(doubles, "Doubles"))]
    assert names == ["speed-doubles", "house rules", "speed"]
