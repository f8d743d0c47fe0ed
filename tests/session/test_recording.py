"""Recording, and the disk cap."""

import errno
import shutil
from types import SimpleNamespace

import av
import cv2
import pytest

from referee.rules import Rules
from session.recording.budget import enforce_cap
from session.recording.encoding import VideoWriter
from session.recording.filming import IDLE
from session.replaying import Saving
from session.storage.games import star_game
from session.storage.history import list_games
from session.storage.videos import VideoLine, register, videos_of
from tests.footage import called_cards, demo_frames, referee_video, true_cards
from tests.scripts import NAMES, START
from tests.stored import save_settings, store_session, won_by
from vision.videos import Video


def record(store, networks, video, mode="full"):
    save_settings(store, recording=mode)
    replayed = referee_video(video, networks, saving=Saving(store))
    return replayed, videos_of(store, replayed.session)


def test_the_recording_is_h264_and_in_step_with_the_log(store, networks, opening):
    replayed, [reel] = record(store, networks, opening)
    with Video(opening) as video:
        shot = {round(frame.time * 30): frame.luma.copy() for frame in video.frames()}
    with Video(reel.path) as video:
        assert video.codec == "h264"
        kept = {round((f.time + reel.start) * 30): f.luma.copy() for f in video.frames()}
    landings = [round(call.time * 30) for call in replayed.referee.standing()]
    assert len(landings) == len(true_cards())
    # Just before a landing a card is moving, so no other frame looks the same.
    for number in (landing - 2 for landing in landings):
        assert min(shot, key=lambda other: cv2.norm(shot[other], kept[number])) == number


def test_recording_can_be_off(store, networks, opening):
    assert record(store, networks, opening, "off")[1] == []


def test_unless_asked_only_the_table_is_recorded(store, networks, opening):
    replayed = referee_video(opening, networks, saving=Saving(store))
    with Video(videos_of(store, replayed.session)[0].path) as video:
        frame = next(video.frames())
    assert frame.width * frame.height < 0.5 * 854 * 480


def test_uneven_times_are_kept(tmp_path):
    frame, times = next(demo_frames()), [5.0, 5.004, 5.05, 5.051, 5.9, 7.5]
    writer = VideoWriter(tmp_path / "v.mp4", frame.width, frame.height, start=5)
    for time in times:
        writer.write(type(frame)(time, frame.luma, frame.blue, frame.red))
    writer.close()
    with av.open(str(tmp_path / "v.mp4")) as file:
        assert [5 + each.time for each in file.decode(video=0)] == pytest.approx(times, abs=0.002)


def test_the_cap_removes_the_oldest_video_but_no_result_and_no_starred_game(store):
    sessions = [store_session(store, Rules(), (NAMES, won_by(1))) for _ in range(4)]
    with store.writing() as db:
        star_game(db, 1, True)
        for session in sessions:
            (store.files_of(session) / "video-0.mp4").write_bytes(bytes(1000))
            register(db, session, VideoLine("video-0.mp4", 0, 20))
    enforce_cap(store, 2500)
    assert [len(videos_of(store, session)) for session in sessions] == [1, 0, 0, 1]
    with store.reading() as db:
        assert len(list(list_games(db))) == 4


def test_recording_stops_when_the_players_walk_away_and_starts_when_they_return(family):
    assert family.lay(START + "1 left 6S 1", pause=3 * IDLE)["recording"] == "off"
    assert family.get("games/1")["videos"][-1]["end"] < IDLE + 10
    assert len(list(family.folder.rglob("*.mp4"))) == 1
    assert family.lay("0 left 7S 2")["recording"] == "table"
    family.restart()
    assert len(family.get("games/1")["videos"]) == 2


def no_space(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("owner", "name", "stand_in"),
    [
        (shutil, "disk_usage", lambda _: SimpleNamespace(free=1000)),
        (VideoWriter, "write", no_space),
    ],
)
def test_a_full_disk_stops_the_recording_but_not_the_referee(
    store, networks, opening, monkeypatch, owner, name, stand_in
):
    monkeypatch.setattr(owner, name, stand_in)
    replayed, _ = record(store, networks, opening)
    assert "Recording has stopped" in replayed.note
    assert called_cards(replayed.referee) == true_cards()
