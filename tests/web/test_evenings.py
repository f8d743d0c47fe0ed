"""Evenings through the routes, the loop and SQLite."""

import contextlib
import csv
import io

import pytest
from PIL import Image

from tests.scripts import START
from tests.stored import won_by
from tests.tables import Family

FOUR = ["Ann", "Bob", "Cy", "Di"]
FORMS = "choose from winner-stays, round-robin, swiss, knockout."
BEST_OF_3 = {"match": "best-of", "match_target": 3}
OPENING = START + "1 left 6S 1; 1.5 right 8C 2"
THE_REST = won_by(1).split("1.00 left 6S 1;")[1]


def start(family, form="winner-stays", players=FOUR, **options):
    return family.post("evening", players=players, form=form, seed=1, **options)


def send(family, pair, winner=None):
    return family.post("evening/results", players=pair, winner=winner or min(pair))


def wins(family):
    return {row["name"]: row["won"] for row in family.get("evening")["standings"] if row["won"]}


def spoken(state):
    return " ".join(each["text"] for each in state["cue"]["phrases"])


def test_the_newcomer_takes_the_losers_seat_with_their_own_head_start(family):
    family.set(names=["Cy", "Bob"], rules={"cards": [12, 28]})
    start(family)
    assert family.get("state")["rules"]["cards"] == [20, 20]
    state = family.play("Bob")
    assert spoken(state) == "Bob wins the game! Bob stays on. Cy you're on. Di is next."
    assert [player["name"] for player in state["players"]] == ["Ann", "Bob"]
    state = family.play("Cy")
    assert (state["rules"]["cards"], state["winner"]) == ([12, 28], 1)
    assert family.get("settings")["names"] == ["Cy", "Di"]
    assert [game["players"] for game in family.games()] == [["Ann", "Bob"], ["Cy", "Bob"]]


def test_a_corrected_winner_stays_on_in_their_own_seat(family):
    start(family)
    family.play("Ann")
    assert send(family, ["Ann", "Bob"], "Bob")["announcement"].startswith("Bob stays on. Cy is on.")
    assert family.get("settings")["names"] == ["Cy", "Bob"]
    assert [game["winner"] for game in family.games()] == ["Bob"]


def test_seats_change_after_a_whole_match_which_outlasts_a_restart(family):
    family.set(rules=BEST_OF_3)
    start(family)
    assert "stays on" not in spoken(family.play("Ann"))
    family.restart()
    assert family.play("Ann")["match"]["score"] == [2, 0]
    assert family.get("evening")["next"] == [["Ann", "Cy"]]


def test_a_game_with_no_names_becomes_the_first_and_one_of_others_stays_theirs(family):
    family.lay(OPENING)
    start(family)
    family.lay(THE_REST, pause=5)
    assert wins(family) == {"Ann": 1}
    family.lay(OPENING)
    start(family, players=["Eve", "Fay"], answer="end_evening")
    family.lay(THE_REST, pause=5)
    assert (wins(family), family.games()[-1]["players"]) == ({}, ["Ann", "Cy"])
    assert family.get("settings")["names"] == ["Eve", "Fay"]


def test_whoever_sits_out_in_mid_game_finishes_it(family):
    start(family)
    family.lay(OPENING)
    assert "middle of a game" in family.refusal("evening/skip", name="Bob")["error"]
    assert (
        "evening seats"
        in family.refusal("settings", names=["Ann", "Eve"], answer="end_match")["error"]
    )
    family.post("evening/players", players=["Ann"], presence="sitting_out")
    family.lay(THE_REST, pause=5)
    assert (wins(family), family.get("evening")["next"]) == ({"Ann": 1}, [["Cy", "Di"]])


def test_a_typed_result_for_the_game_before_the_camera_counts_once(family):
    start(family)
    family.lay(OPENING)
    send(family, ["Ann", "Bob"], "Bob")
    assert [(game["kind"], game["winner"]) for game in family.games()] == [("live", "Bob")]


def test_a_typed_result_is_a_game_like_any_other(family, speedref, tmp_path):
    pair = start(family, "round-robin")["next"][0]
    for winner in (pair[0], pair[0], pair[1].upper()):
        send(family, pair, winner)
    [game] = family.games(q="typed")
    assert (game["kind"], game["winner"]) == ("typed", pair[1])
    assert family.ladder()[pair[1]][1:] == (1, 0)
    assert family.get(f"players/{game['player_ids'][0]}")["longest_run"] is None
    assert family.get("games/1/ending")["title"] == f"{pair[1]} wins"
    for command in ("replay last", "replay last --rejudge", "export last", "history --csv"):
        assert speedref(*command.split()).code == 0, command
    family.post("games/1/commands", action="winner", player=1)
    assert wins(family) == {pair[0]: 1}
    assert speedref("delete", 1, "--yes").code == 0
    assert (pair in family.get("evening")["next"], family.ladder()) == (True, {})


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("evening", {"players": ["Ann"], "form": "swiss"}, "2 to 64"),
        ("evening", {"players": [f"P{n}" for n in range(65)], "form": "swiss"}, "2 to 64"),
        ("evening", {"players": ["Eve", "eve"], "form": "swiss"}, "twice"),
        ("evening", {"players": FOUR, "form": "ladder"}, f"form cannot be 'ladder'; {FORMS}"),
        ("evening", {"players": FOUR, "form": "swiss"}, "still going on"),
        ("evening/results", {"players": ["Bob", "Di"], "winner": "Di"}, "not drawn"),
        ("evening/results", {"players": ["Ann", "Cy"], "winner": "Di"}, "Ann or Cy"),
        ("evening/results", {"players": ["Ann", "Zed"], "winner": "Ann"}, "Zed"),
        ("settings", {"video_gigabytes": 0}, "must be a number of at least 0.001."),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(family, path, body, words):
    before = send(family, start(family)["next"][0])
    assert words in family.refusal(path, **body)["error"]
    assert family.get("evening") == before


def test_a_club_is_seeded_by_rating(family):
    start(family, players=["Di", "Ann"])
    send(family, ["Di", "Ann"], "Di")
    assert start(family, "knockout", ["Ann", "Bob", "Di"], answer="end_evening")["waiting"] == [
        "Di"
    ]


def test_an_evening_is_in_the_backup_and_goes_on_from_there(family, tmp_path, networks):
    start(family, "swiss", [*FOUR, "Eve"])
    family.play(1)
    before = send(family, family.get("evening")["next"][0])
    backup = family.download("backup.zip")
    with contextlib.closing(Family(tmp_path / "elsewhere", networks)) as other:
        for _ in range(2):
            assert other.client.post("/api/restore", data=backup).status_code == 200
        assert other.get("evening") == before
        assert len(other.get("evenings")["items"]) == 1


def test_the_evening_follows_a_rename_a_merge_and_a_deletion(family):
    ids = {row["name"]: row["id"] for row in start(family)["standings"]}
    family.play("Ann")
    family.post(f"players/{ids['Ann']}", name="Anne")
    family.post(f"players/{ids['Cy']}", merge_into=ids["Di"])
    assert family.get("settings")["names"] == ["Anne", "Di"]
    family.delete(f"players/{ids['Di']}")
    assert family.get("evening")["next"] == [["Anne", "Bob"]]


def test_an_evening_that_nobody_ended_does_not_take_next_weeks_games(family):
    send(family, start(family)["next"][0])
    with family.store.writing() as db:
        db.execute("UPDATE evenings SET touched = '2020-01-01T00:00:00+00:00'")
    family.lay(START)
    assert family.get("state")["evening"]["ended"]
    family.set(names=["Eve", "Fay"])


@pytest.mark.parametrize("form", ["winner-stays", "round-robin", "swiss", "knockout"])
def test_only_those_who_played_stand_on_the_podium(family, form):
    evening = start(family, form, [*FOUR, "Eve"])
    assert evening["podium"] == []
    pair = evening["next"][0]
    on_podium = [row["name"] for row in send(family, pair)["podium"]]
    assert on_podium[0] == min(pair)
    assert set(on_podium) <= set(pair)


def test_the_ending_its_files_and_the_season(family):
    names = ["=Ann", "ليلى", "Cy 🎉"]
    for _ in range(2):
        start(family, players=names)
        family.play("=Ann", loser_plays=3)
        family.play("=Ann")
        family.delete("evening")
    ending = family.get("evening")
    assert ending["announcement"] == "=Ann wins the evening!"
    assert [(each["title"], each["value"]) for each in ending["highlights"]] == [
        ("Fastest run", "3 cards in 0.2 s"),
        ("Closest finish", "By 17 cards"),
    ]
    sheet = csv.DictReader(
        io.StringIO(family.download("evenings/2/standings.csv").decode("utf-8-sig"))
    )
    assert [(row["name"], row["won"]) for row in sheet] == [
        ("'=Ann", "2"),
        ("ليلى", "0"),
        ("Cy 🎉", "0"),
    ]
    assert Image.open(io.BytesIO(family.download("evenings/2/picture.png"))).width == 1080
    leader = family.get("evenings")["table"][0]
    assert (leader["name"], leader["won"], leader["firsts"]) == ("=Ann", 4, 2)
    family.play(1)
    assert (family.get("evening"), family.get("state")["evening"]) == (ending, None)
