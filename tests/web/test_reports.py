"""Saving a report after a fix, and scoring a folder of them."""

import io
import json
import zipfile

import pytest
from playwright.sync_api import expect

from session.replaying import Saving
from tests.footage import referee_video
from tests.scripts import NAMES
from tests.stored import save_settings
from tests.web.pages import FOUL, serious_faults, tap
from vision.videos import Video


def test_a_report_holds_the_piles_and_not_the_room_and_becomes_a_test(
    store, client, networks, opening, speedref, tmp_path
):
    save_settings(store, recording="full")
    session = referee_video(opening, networks, saving=Saving(store, NAMES)).session
    play = next(call for call in client.get("/api/games/1").json["calls"] if call["call"] == "play")
    fix = {"action": "wrong_player", "call": play["id"], "player": 3 - play["player"]}
    client.post("/api/games/1/commands", json=fix)
    with client.get("/api/games/1/report.zip") as reply:
        (tmp_path / "report.zip").write_bytes(reply.data)
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        text = (report.read("report.json") + report.read("sightings.csv")).decode()
        report.extract("table.mp4", tmp_path)
    assert [secret for secret in (*NAMES, session, opening.name) if secret in text] == []
    with Video(tmp_path / "table.mp4") as video:
        frame = next(video.frames())
    assert frame.width * frame.height < 0.6 * 854 * 480
    ran = speedref("score", tmp_path, "--json")
    score = json.loads(ran.out)
    assert (ran.code, score["judged_from"], len(score["still_wrong"])) == (1, "video", 1)
    assert score["alike"] >= score["cards"] - 2


@pytest.mark.parametrize(
    ("fix", "complaint"),
    [
        ({"action": "no_foul"}, "no play of QS by Player 2"),
        ({"action": "remove"}, "still foul of QS by Player 2"),
        ({"action": "add_card", "card": "KH", "pile": "left", "player": 1}, "of KH by Player 1"),
        ({"action": "winner", "player": 1}, "another result"),
    ],
)
def test_a_game_with_no_video_is_scored_from_its_sightings(
    family, speedref, tmp_path, fix, complaint
):
    family.set(recording="off")
    family.post("commands", call=family.lay(FOUL, pause=2)["last_call"], **fix)
    (tmp_path / "fixed.zip").write_bytes(family.download("games/1/report.zip"))
    family.post("commands", action="undo")
    (tmp_path / "undone.zip").write_bytes(family.download("games/1/report.zip"))
    (tmp_path / "other.zip").write_text("no report")
    ran = speedref("score", tmp_path)
    assert complaint in ran.out
    assert "undone.zip passes" in ran.out
    assert (ran.code, ran.out.splitlines()[-1]) == (1, "1 of 3 reports pass.")
    assert "other.zip is not a report" in ran.err


def test_the_page_offers_a_report_after_a_fix_and_then_quits(family, visit, browser):
    family.lay(FOUL, pause=2)
    page = visit("#/play")
    tap(page, "Fix the last call")
    tap(page, "No foul")
    tap(page, "Save a report")
    expect(page.get_by_role("dialog")).to_contain_text("What you said: no foul")
    assert serious_faults(page) == []
    with page.expect_download() as download:
        tap(page, "Save the file")
    assert (
        "report.json" in zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())).namelist()
    )
    tap(page, "Quit")
    tap(page, "Save and quit")
    expect(page.get_by_text("Everything is saved.")).to_be_visible()
    assert family.live.stopped.is_set()
