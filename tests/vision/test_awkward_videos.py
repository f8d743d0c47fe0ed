"""Files whose clock, streams or bytes are odd give every frame that they hold, at its true time."""

from fractions import Fraction

import av
import numpy as np
import pytest

from referee.errors import InputError
from tests.footage import called_cards, demo_pictures, referee_video, true_cards, write_video
from vision.sources.feeds import open_feed
from vision.videos import Video

RATE, SECONDS = 30, 6
TIMES = [number / RATE for number in range(RATE * SECONDS)]
NOISE = np.random.default_rng(0).integers(60, 200, (len(TIMES), 64, 96, 3), np.uint8)


def film(path, times=TIMES, prepare=None, **options):
    """Noise, which fills a file evenly, with a key frame each second."""

    def with_key_frames(stream):
        stream.codec_context.gop_size = RATE
        if prepare:
            prepare(stream)

    return write_video(path, zip(times, NOISE, strict=False), prepare=with_key_frames, **options)


def read(path, **options):
    with Video(path, **options) as video:
        return [frame.time for frame in video.frames() if frame.luma.max() > 16], video


def assert_whole(path, times=TIMES, **options):
    seen, video = read(path, **options)
    assert (seen, video.warnings) == (pytest.approx(times, abs=0.04), [])


@pytest.mark.parametrize(
    ("suffix", "first", "second"),
    [(".ts", 0, 0), (".ts", 5000, 0), (".ts", 0, 500), (".mkv", 0, 0)],
)
def test_two_recordings_joined_are_one(tmp_path, suffix, first, second):
    parts = [
        film(tmp_path / f"{number}{suffix}", [zero + time for time in TIMES[:90]]).read_bytes()
        for number, zero in enumerate((first, second))
    ]
    (tmp_path / f"joined{suffix}").write_bytes(b"".join(parts))
    assert_whole(tmp_path / f"joined{suffix}")


@pytest.mark.parametrize("name", ["v.mkv", "v.mp4", "v.ts", "v.flv"])
def test_a_clock_that_starts_at_thirteen_hours(tmp_path, name):
    assert_whole(film(tmp_path / name, [13 * 3600 + time for time in TIMES]))


def test_cover_art_before_the_picture(tmp_path):
    with av.open(film(tmp_path / "v.mkv")) as plain, av.open(tmp_path / "cover.mkv", "w") as file:
        cover = file.add_stream("mjpeg", 1, width=640, height=480, pix_fmt="yuvj420p")
        picture = file.add_stream_from_template(plain.streams.video[0])
        file.mux([*cover.encode(av.VideoFrame(640, 480, "yuvj420p")), *cover.encode()])
        for packet in plain.demux():
            if packet.size:
                packet.stream = picture
                file.mux(packet)
    assert_whole(tmp_path / "cover.mkv")


@pytest.mark.parametrize("name", ["v.mkv", "v.mp4", "v.flv"])
def test_sound_that_runs_on_is_no_fault(tmp_path, name):
    with av.open(film(tmp_path / f"mute-{name}")) as mute, av.open(tmp_path / name, "w") as file:
        picture = file.add_stream_from_template(mute.streams.video[0])
        sound = file.add_stream("aac", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * 30), np.float32), "fltp", "mono")
        silence.sample_rate, silence.pts, silence.time_base = 8000, 0, Fraction(1, 8000)
        packets = [packet for packet in mute.demux() if packet.size]
        for packet in packets:
            packet.stream = picture
        file.mux([*packets, *sound.encode(silence), *sound.encode()])
    assert_whole(tmp_path / name)


@pytest.mark.parametrize(
    ("asked", "got", "slowed", "speed"),
    [(30, 18, None, 1), (60, 24, None, 1), (120, 30, None, 4), (120, 30, 1, 1), (30, 15, 0.5, 0.5)],
)
def test_only_a_high_speed_capture_is_slow_motion(tmp_path, asked, got, slowed, speed):
    def tag(stream):
        stream.container.metadata["com.android.capture.fps"] = f"{asked}.000000"

    times = [number / got for number in range(got * 2 + 1)]
    path = film(tmp_path / "v.mp4", times, tag, movflags="use_metadata_tags")
    assert read(path, slowed=slowed)[0][-1] == pytest.approx(2 / speed, abs=0.03)


@pytest.mark.parametrize("slowed", [0, -1, 65, float("nan")])
def test_an_impossible_speed_is_refused(opening, slowed):
    with pytest.raises(InputError, match="from 1/64 to 64"):
        Video(opening, slowed=slowed)


def damage(path, share=0.1, filler=b"\0"):
    data = path.read_bytes()
    start, length = (int(len(data) * each) // 188 * 188 for each in (0.4, share))
    path.write_bytes(data[:start] + filler * length + data[start + length :])
    return path


@pytest.mark.parametrize(
    ("name", "filler"),
    [("v.ts", b"\0"), ("v.ts", b""), ("v.mp4", b"\0"), ("v.mkv", b"\0"), ("v.flv", b"\xff")],
)
def test_damage_is_named_and_unseen_and_the_rest_is_read(tmp_path, name, filler):
    seen, video = read(damage(film(tmp_path / name), filler=filler))
    [span] = video.damage
    assert 2.2 < span.start < 2.6 < 2.9 < span.end < 4.1
    assert seen == pytest.approx(
        [time for time in TIMES if not span.start + 0.01 < time < span.end - 0.01], abs=0.01
    )
    [warning] = video.warnings
    assert f"damaged from {span.start:.1f} to {span.end:.1f} s" in warning


def test_a_game_is_refereed_on_both_sides_of_damage(tmp_path, networks):
    def key_frames(stream):
        stream.codec_context.gop_size = 15

    path = write_video(tmp_path / "v.ts", demo_pictures(), prepare=key_frames)
    referee = referee_video(damage(path, 0.03), networks).referee
    cards = [card for _, _, card, _ in called_cards(referee)]
    truth = [card for _, _, card, _ in true_cards()]
    assert (cards[:2], cards[-2:], set(cards) <= set(truth)) == (truth[:2], truth[-2:], True)
    assert "lost" in [getattr(event, "view", None) for event in referee.events]


def test_cards_that_came_in_the_dark_are_timed_when_the_light_returns(tmp_path, networks):
    pictures = ((time, picture * (not 4 < time < 10)) for time, picture in demo_pictures(end=12))
    referee = referee_video(write_video(tmp_path / "v.mp4", pictures), networks).referee
    found = [each.time for each in referee.events if getattr(each, "found", False)]
    assert found
    assert found == pytest.approx([10] * len(found), abs=0.2)
    assert "stall" not in [call.kind for call in referee.calls.values()]


@pytest.mark.parametrize("name", ["v.mkv", "v.mp4", "v.ts"])
def test_a_pause_in_a_screen_recording_is_no_damage(tmp_path, name):
    times = [time + 20 * (time > 2.5) for time in TIMES]
    assert_whole(film(tmp_path / name, times), times)


def test_too_few_frames_get_advice(tmp_path):
    [warning] = read(film(tmp_path / "v.mp4", TIMES[::5]))[1].warnings
    assert "6 frames a second, too few" in warning
    assert "film at 30" in warning


def test_a_title_that_is_not_utf8(tmp_path):
    path = film(tmp_path / "v.mkv", prepare=lambda s: s.container.metadata.update(title="Zo##"))
    path.write_bytes(path.read_bytes().replace(b"Zo##", b"Zo\xeb "))
    assert_whole(path)


@pytest.mark.parametrize("form", ['"{}"', " '{}' ", "“{}”", "\u202a{}", "file://{}"])
def test_a_pasted_path_opens(tmp_path, form):
    feed = open_feed(form.format(film(tmp_path / "my game.mp4")))
    assert (feed.name, feed.take(10).time) == ("my game.mp4", 0)
    feed.close()


def test_every_command_takes_a_path_with_its_quotes(tmp_path, speedref, opening):
    (tmp_path / "a.csv").write_text("time,pile,card\n0,left,5H\n")
    (tmp_path / "a.toml").write_text("ace_wraps = false")
    quoted = [f'"{path}"' for path in (opening, tmp_path / "a.csv", tmp_path / "a.toml")]
    assert speedref("replay", quoted[0], "--json").lines
    assert speedref("judge", quoted[1], "--rules", quoted[2]).code == 0
