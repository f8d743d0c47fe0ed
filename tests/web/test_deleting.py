"""Deleting a game, a session or only its video frees the disk, and takes nothing else."""

import io
import sys

import pytest

from tests.scripts import START


@pytest.fixture(params=["live", "stored"])
def played(request, family):
    """One session, in which North won game 1 and South won games 2 and 3."""
    family.set(names=["North", "South"], rules={"match": "best-of", "match_target": 7})
    for winner in ("North", "South", "South"):
        family.play(winner)
    if request.param == "stored":
        family.restart()
    return family


def size(folder):
    return sum(path.stat().st_size for path in folder.glob("sessions/*/*.*"))


def videos(family, *games):
    return [len(family.get(f"games/{game}")["videos"]) > 0 for game in games]


@pytest.mark.parametrize("game", [1, 2, 3])
def test_a_deleted_game_is_gone_and_the_others_are_whole(played, game, speedref, tmp_path):
    others = [each for each in (1, 2, 3) if each != game]
    before = {each: played.get(f"games/{each}") for each in (1, 2, 3)}
    session = before[game]["session"]
    assert played.delete(f"games/{game}")["freed"] > 0
    assert played.client.get(f"/api/games/{game}").status_code == 404
    assert [played.get(f"games/{each}")["calls"] for each in others] == [
        before[each]["calls"] for each in others
    ]
    assert videos(played, *others) == [True, True]
    assert played.ladder()["North"][1:] == ((0, 2) if game == 1 else (1, 1))
    assert len(speedref("replay", session, "--json").lines) == sum(
        len(before[each]["calls"]) for each in others
    )
    assert speedref("export", session).out.count("5H") == 2

    played.post(f"games/{others[0]}/commands", action="winner", player=2)
    assert [(each["id"], each["winner"]) for each in played.games()] == [
        (each, "South") for each in others
    ]
    speedref("export", session, "--format", "archive", "-o", tmp_path / "a.zip")
    speedref("import", tmp_path / "a.zip", "--data-dir", tmp_path / "other")
    assert len(speedref("history", "--json", "--data-dir", tmp_path / "other").lines) == 2


def test_play_goes_on_after_a_deletion(family):
    family.play(1)
    family.lay(START + "1 left 6S 1")
    refused = family.client.delete("/api/games/2")
    assert (refused.status_code, "still being played" in refused.json["error"]) == (400, True)
    family.delete("games/1")
    assert [call["card"] for call in family.lay("0 left 7S 2")["calls"]] == ["5H", "9C", "6S", "7S"]
    assert [game["id"] for game in family.games()] == [2]


def test_only_the_video_can_go(played):
    session, before = played.games()[0]["session"], played.games()
    played.delete("games/2/videos")
    middle = played.get("games/2")
    assert all(
        video["end"] < middle["start"] + 2 or video["start"] > middle["end"] - 2
        for video in middle["videos"]
    )
    assert videos(played, 1, 3) == [True, True]
    played.delete(f"sessions/{session}/videos")
    assert (list(played.folder.rglob("*.mp4")), played.games()) == ([], before)


def test_a_deleted_session_leaves_nothing(played):
    session = played.games()[0]["session"]
    assert played.delete(f"sessions/{session}")["freed"] > 0
    state = played.get("state")
    assert (played.games(), played.ladder(), state["match"], state["resume"]) == (
        [],
        {},
        None,
        None,
    )
    assert size(played.folder) == 0
    assert played.play("North")["match"]["score"] == [1, 0]


@pytest.mark.parametrize(
    ("arguments", "typed", "games", "filmed"),
    [
        (["1"], "n\n", 1, True),
        (["1"], "", 1, True),
        (["1"], "y\n", 0, False),
        (["last", "--yes"], "", 0, False),
        (["last", "--video", "-y"], "", 1, False),
        (["1", "--video", "-y"], "", 1, False),
    ],
)
def test_the_command_asks_first(
    history, data, speedref, monkeypatch, arguments, typed, games, filmed
):
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    assert speedref("delete", *arguments).code == (1 if filmed else 0)
    assert len(speedref("history", "--json").lines) == games
    assert (any(data.rglob("*.mp4")), any(data.rglob("*.jpg"))) == (filmed, bool(games))


def test_a_game_whose_last_play_was_removed_comes_back_with_undo(family):
    family.lay(START + "1 left 6S 1; 5 left empty; 5 right empty", pause=9)
    family.restart()
    before = family.post("games/1", starred=True)
    [play] = (call for call in before["calls"] if call["call"] == "play")
    family.post("games/1/commands", action="remove", call=play["id"])
    assert family.games() == []
    family.restart()
    after = family.post("games/1/commands", action="undo")
    assert (after["starred"], after["videos"]) == (True, before["videos"])
    assert after["videos"]


def test_a_deletion_that_is_refused_keeps_the_video(played):
    with played.store.writing() as db:
        db.execute("CREATE TRIGGER stuck BEFORE DELETE ON games BEGIN SELECT refuses(); END")
    assert played.client.delete("/api/games/1").status_code == 400
    assert videos(played, 1) == [True]
