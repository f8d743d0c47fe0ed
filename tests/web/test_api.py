"""The JSON API."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.running import wait_for
from referee.rules import Rules
from session.pipeline.sources import DEMO_VIDEO
from session.storage.settings import load_settings
from tests.footage import TRUTH, WINNER, demo_pictures, moment, write_video
from tests.scripts import NAMES
from tests.stored import store_session, won_by

API_PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")


def test_every_route_and_every_key_of_the_state_is_documented(app, client):
    for rule in app.url_map.iter_rules():
        assert rule.endpoint == "static" or f"{re.sub(r'<(int:)?', '<', rule.rule)}`" in API_PAGE
    assert [key for key in client.get("/api/state").json if f"`{key}`" not in API_PAGE] == []


def test_settings_are_remembered(client, store):
    client.post("/api/settings", json={"names": NAMES, "rules": {"same_rank": True}})
    saved = load_settings(store)
    assert (saved.names, saved.rules) == (NAMES, Rules(same_rank=True))


def test_a_source_that_cannot_be_opened_changes_nothing(client, store):
    refused = client.post("/api/settings", json={"source": "missing.mp4", "names": NAMES})
    assert (refused.status_code, "missing.mp4 cannot be read" in refused.json["error"]) == (
        400,
        True,
    )
    assert load_settings(store).names == (None, None)


def test_games_are_paged(client, store):
    store_session(store, Rules(), *[(NAMES, won_by(1))] * 27)
    pages = [client.get(f"/api/games?page={page}").json for page in (1, 2)]
    assert [(len(page["items"]), page["more"]) for page in pages] == [(25, True), (2, False)]


@pytest.mark.parametrize(
    "path",
    [
        "games/7",
        "players/7",
        "sessions/x/archive.zip",
        "sessions/last/videos/..%2Fa.mp4",
        "games/" + "9" * 30,
        "games?page=" + "9" * 30,
        "sessions/last/pictures/" + "9" * 300,
        "sessions/last/clips/" + "9" * 5000,
    ],
)
def test_what_is_not_there_gets_a_message(client, path):
    response = client.get(f"/api/{path}")
    assert (response.status_code in (400, 404), bool(response.json["error"])) == (True, True)


def test_a_page_may_still_ask_for_the_picture_of_a_discarded_session(tmp_path, client):
    flips_only = write_video(tmp_path / "flips.mp4", demo_pictures(end=moment("play") - 0.5))
    client.post("/api/settings", json={"source": str(flips_only)})
    state = wait_for(lambda: (state := client.get("/api/state").json)["source"]["ended"] and state)
    picture = f"/api/sessions/{state['session']}/pictures/{state['calls'][0]['cause']}"
    assert client.get(picture).mimetype == "image/jpeg"
    client.post("/api/settings", json={"source": "phone"})
    assert client.get(picture).status_code == 204


def test_downloads_leave_nothing_behind(history, client, store):
    for path in ("archive.zip", "sightings.csv", "clips/5"):
        with client.get(f"/api/sessions/{history}/{path}") as response:
            assert (response.status_code, len(response.data) > 1000) == (200, True)
    assert not list(store.folder.glob("outgoing-*"))


def upload(client, path):
    client.post("/api/upload", query_string={"name": path.name}, data=path.read_bytes())


def outcome(client):
    return wait_for(
        lambda: (job := client.get("/api/upload").json)["state"] != "working" and job, 200
    )


def test_a_video_may_begin_in_mid_game_and_hold_several(tmp_path, client):
    end = TRUTH[-1]["time"] + 6.5
    second = ((time + end - 45, picture) for time, picture in demo_pictures())
    upload(client, write_video(tmp_path / "two.mp4", [*demo_pictures(45, end), *second]))
    first, second = (client.get(f"/api/games/{game}").json for game in outcome(client)["games"])
    assert first["winner_seat"] == WINNER
    assert "the counts are unknown" in " ".join(first["verdict"])
    assert second["verdict"][0].startswith("No winner could be told")


def test_a_cancelled_or_bad_upload_leaves_nothing(tmp_path, client, store):
    upload(client, DEMO_VIDEO)
    wait_for(lambda: client.get("/api/upload").json["progress"] > 0.1)
    assert client.delete("/api/upload").json["state"] == "cancelled"
    (tmp_path / "notes.mp4").write_text("no video")
    upload(client, tmp_path / "notes.mp4")
    assert outcome(client)["error"].startswith("notes.mp4 is not a video")
    assert client.get("/api/games").json["items"] == []
    assert not [*store.folder.glob("incoming-*"), *store.folder.glob("sessions/*")]


@pytest.mark.parametrize("slowed", ["0", "65", "nan", "four"])
def test_an_impossible_slow_motion_is_refused(client, slowed):
    refused = client.post(f"/api/upload?slowed={slowed}", data=b"")
    assert (refused.status_code, "slowed" in refused.json["error"]) == (400, True)


def test_an_upload_does_not_disturb_a_live_game(client, opening):
    client.post("/api/settings", json={"source": str(opening)})
    upload(client, opening)
    [game] = outcome(client)["games"]
    state = wait_for(lambda: (state := client.get("/api/state").json)["source"]["ended"] and state)
    brought = client.get(f"/api/games/{game}").json["calls"]
    assert [call["reason"] for call in state["calls"]] == [call["reason"] for call in brought]


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "left", "7H", "\ud800", "add_card", "winner"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["cards", "x"]), inner, max_size=1)
    ),
    max_leaves=4,
)
KEYS = [
    "action",
    "call",
    "card",
    "pile",
    "player",
    "names",
    "name",
    "piles",
    "rules",
    "recording",
    "merge_into",
    "starred",
    "\ud800",
]


@pytest.mark.parametrize(
    "path", ["commands", "settings", "games/1", "players/1", "sessions/last/commands"]
)
def test_no_body_causes_a_server_error(client, store, path):
    store_session(store, Rules(), (NAMES, won_by(1)))

    @given(st.dictionaries(st.sampled_from(KEYS), json_values, max_size=2))
    def post(body):
        assert client.post(f"/api/{path}", json=body).status_code < 500

    post()


def test_choosing_the_computer_after_a_video_has_ended_stores_no_second_game(tmp_path, client):
    cut_short = write_video(tmp_path / "start.mp4", demo_pictures(end=moment("play") + 1))
    client.post("/api/settings", json={"source": str(cut_short)})
    wait_for(lambda: client.get("/api/state").json["source"]["ended"])
    assert client.post("/api/computer", json={"against": 2}).json["calls"] == []
    client.delete("/api/computer")
    assert [game["kind"] for game in client.get("/api/games").json["items"]] == ["live"]


@pytest.mark.parametrize(
    ("typed", "page"),
    [("/history", "/#/history"), ("/TV/", "/tv"), ("/api/nothing", None), ("/static/a.js", None)],
)
def test_a_mistyped_address_leads_a_browser_to_a_page(client, typed, page):
    chromium = "text/html,image/avif,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"
    assert client.get(typed, headers={"Accept": chromium}).location == page
    assert client.get(typed).status_code == 404
