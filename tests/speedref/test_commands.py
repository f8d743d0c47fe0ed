"""What the commands print."""

import shutil

import pytest

from session.presets import SEEDS
from tests.footage import OPENING, demo_pictures, write_video

KEYS = ["time", "called_at", "call", "pile", "card", "player", "withdrawn", "reason"]


@pytest.mark.parametrize(
    ("name", "rules", "kinds"),
    [
        ("clean-game", "speed", set()),
        ("foul-and-race", "speed", {"foul", "late", "take_back"}),
        ("reshuffle", "speed", {"reshuffle"}),
        ("spit-match", "spit", {"round", "took"}),
    ],
)
def test_the_sample_games(speedref, name, rules, kinds):
    calls = speedref("judge", SEEDS / "games" / f"{name}.csv", "--rules", rules, "--json").lines
    assert all(list(call) == KEYS and call["called_at"] >= call["time"] for call in calls)
    assert {call["call"] for call in calls} - {"stall"} == {"flip", "play", "win"} | kinds


def test_replay_prints_the_calls_and_the_result_and_keeps_nothing(speedref, opening, data):
    printed = speedref("replay", opening).out
    assert "Three on two" in printed
    assert "Game 1: No winner could be told" in printed
    assert not data.exists()


def test_a_card_that_was_read_again_is_printed_once_for_people(tmp_path, speedref):
    rows = ["0,left,5H,,", "0,right,9C,,", "1,left,6S,1,", "1,left,4S,1,true"]
    (path := tmp_path / "game.csv").write_text("\n".join(["time,pile,card,player,revises", *rows]))
    assert [call["card"] for call in speedref("judge", path, "--json").lines][2:] == ["6S", "4S"]
    assert ("6S" in (printed := speedref("judge", path).out), "4S" in printed) == (False, True)


def test_replay_can_save(speedref, opening):
    speedref("replay", opening, "--save", "--players", "North", "South")
    assert speedref("history", "--json").lines[0]["players"] == ["North", "South"]


def test_a_video_counts_once_however_it_is_named_or_converted(tmp_path, speedref, opening):
    speedref("replay", opening, "--save")
    converted = write_video(tmp_path / "sent.mkv", demo_pictures(side=960))
    for copy in (shutil.copy(opening, tmp_path / "copy.mp4"), converted):
        ran = speedref("replay", copy, "--save", "--players", "North", "South", "--json")
        assert (len(ran.lines) > 3, "already in the history" in ran.err) == (True, True)
    assert [game["players"] for game in speedref("history", "--json").lines] == [["North", "South"]]


def test_the_saved_demo_never_counts(speedref, opening, client, monkeypatch):
    monkeypatch.setattr("session.pipeline.sources.DEMO_VIDEO", opening)
    speedref("replay", "demo", "--save", "--players", "North", "South")
    assert [game["kind"] for game in speedref("history", "--json").lines] == ["demo"]
    assert client.get("/api/players").json["items"] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["replay", "last"], "There is no session"),
        (["replay", "9" * 300], "999"),  # too long a name for Linux, and no file on Windows
        (["delete", "7", "--yes"], "There is no game 7"),
        (["history", "--player", "West"], "no player called West"),
        (["export", "20260101-000000-0000"], "There is no session"),
        (["judge", "a.csv", "--rules", "snap"], "no rules called 'snap'"),
        (["play", "--source", "ftp://127.0.0.1/a", "--port", 0], "not a stream address"),
    ],
)
def test_a_mistake_gets_one_line(speedref, arguments, cause):
    ran = speedref(*arguments)
    assert (ran.code, cause in ran.err, ran.err.count("\n")) == (1, True, 1)


@pytest.mark.parametrize(("light", "code", "verdict"), [(1, 0, "All is well"), (4, 1, "too dark")])
def test_doctor(tmp_path, speedref, light, code, verdict):
    pictures = ((time, picture // light) for time, picture in demo_pictures(45, 45 + OPENING / 3))
    ran = speedref("doctor", "--source", write_video(tmp_path / "v.mp4", pictures), "--seconds", 30)
    assert (ran.code, verdict in ran.out) == (code, True)
