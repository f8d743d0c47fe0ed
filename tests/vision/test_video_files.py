"""Videos as people bring them give the calls of a clean one, or a message that names the cause."""

import av
import cv2
import numpy as np
import pytest

from referee.errors import InputError
from tests.footage import (
    OPENING,
    called_cards,
    demo_pictures,
    referee_video,
    true_cards,
    write_video,
)
from vision import videos
from vision.videos import Video


@pytest.fixture(scope="module")
def pictures():
    return list(demo_pictures())


def changed(pictures, change):
    return ((time, change(time, picture)) for time, picture in pictures)


def add_silence(stream):
    sound = stream.container.add_stream("aac", 8000, layout="mono")
    frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * OPENING), np.float32), "fltp", "mono")
    frame.sample_rate, frame.pts = 8000, 0
    stream.container.mux([*sound.encode(frame), *sound.encode()])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Zoë's first game: 100%.mov", {"prepare": add_silence}),
        ("ten-bit.mp4", {"codec": "libx265", "pixels": "yuv420p10le"}),
        ("game.mkv", {"pixels": "yuv444p"}),
        ("game.webm", {"codec": "libvpx"}),
        ("game.avi", {"codec": "mjpeg", "pixels": "yuvj422p"}),
    ],
)
def test_containers_and_codecs(tmp_path, networks, pictures, name, options):
    replayed = referee_video(write_video(tmp_path / name, pictures, **options), networks)
    assert (called_cards(replayed.referee), replayed.note) == (true_cards(), None)


def test_portrait_with_a_rotation_tag(tmp_path, networks, pictures):
    sideways = changed(pictures, lambda _, picture: np.rot90(picture))
    path = write_video(tmp_path / "v.mp4", sideways, prepare=lambda s: s.set_display_rotation(-90))
    assert called_cards(referee_video(path, networks).referee) == true_cards()


@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
@pytest.mark.parametrize("flip", [False, True])
def test_every_display_matrix_is_obeyed(tmp_path, degrees, flip):
    stored = np.zeros((64, 96, 3), np.uint8)
    stored[:32, :32] = 255
    path = write_video(
        tmp_path / "v.mp4", [(0, stored)], prepare=lambda s: s.set_display_rotation(degrees, flip)
    )
    wanted = np.rot90(stored, degrees // 90)[:, :: -1 if flip else 1]
    with Video(path) as video:
        assert np.array_equal(next(video.frames()).bgr() > 127, wanted > 127)


def test_mirrored(tmp_path, networks, pictures):
    path = write_video(tmp_path / "v.mp4", changed(pictures, lambda _, picture: picture[:, ::-1]))
    swapped = [
        (kind, pile.other, *rest)
        for kind, pile, *rest in called_cards(referee_video(path, networks).referee)
    ]
    assert swapped == true_cards()


def test_variable_rate(tmp_path, networks, pictures):
    uneven = (pair for number, pair in enumerate(pictures) if number % 2 or number // 20 % 2)
    referee = referee_video(write_video(tmp_path / "v.mp4", uneven), networks).referee
    assert called_cards(referee) == true_cards()


def test_hand_held(tmp_path, networks, pictures):
    def shaken(time, picture):
        matrix = cv2.getRotationMatrix2D(
            (427, 240), 2 * np.sin(1.7 * time), 1 + 0.03 * np.sin(time)
        )
        matrix[:, 2] += 14 * np.sin([1.3 * time, 2.1 * time]) + 2 * np.sin([9 * time, 11 * time])
        return cv2.warpAffine(
            picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE
        )

    path = write_video(tmp_path / "v.mp4", changed(pictures, shaken))
    assert called_cards(referee_video(path, networks).referee) == true_cards()


def test_4k(tmp_path, networks, pictures):
    large = changed(pictures[60:180:2], lambda _, picture: cv2.resize(picture, (3840, 2160)))
    path = write_video(tmp_path / "v.mp4", large)
    assert called_cards(referee_video(path, networks).referee) == true_cards(end=5.9)


def test_slow_motion_is_refereed_at_the_speed_of_life(tmp_path, speedref, pictures, opening):
    def tag(stream):
        stream.container.metadata["com.android.capture.fps"] = "120.000000"

    slow = [(4 * time + n / 30, picture) for time, picture in pictures[60:180] for n in range(4)]
    slow = [(time - slow[0][0], picture) for time, picture in slow]
    tagged = write_video(tmp_path / "tagged.mp4", slow, prepare=tag, movflags="use_metadata_tags")
    plain = write_video(tmp_path / "plain.mp4", slow)
    clean = [
        call["time"] - 2
        for call in speedref("replay", opening, "--json").lines
        if call["time"] < 5.9
    ]
    for arguments in ([tagged], [plain, "--slowed", 4]):
        times = [call["time"] for call in speedref("replay", *arguments, "--json").lines]
        assert times == pytest.approx(clean, abs=0.1)


@pytest.mark.parametrize("name", ["v.mp4", "v.mkv"])
def test_a_file_cut_off_in_the_middle_is_refereed_as_far_as_it_goes(
    tmp_path, networks, pictures, name
):
    options = {"movflags": "faststart"} if name == "v.mp4" else {}
    path = write_video(tmp_path / name, pictures, **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    replayed = referee_video(path, networks)
    assert "cut off" in replayed.note
    assert called_cards(replayed.referee)[:3] == true_cards()[:3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        (b"", "is empty"),
        (b"time,pile,card\n" * 99, "is not a video"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n", "is not a video"),
    ],
)
def test_what_is_no_video_gets_one_sentence_that_names_it(tmp_path, speedref, content, cause):
    path = tmp_path / "game.mp4"
    if content is not None:
        path.write_bytes(content)
    ran = speedref("replay", path, "--json")
    assert (ran.code, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert ran.err.startswith(f"{path} {cause}")


def test_a_video_with_no_cards_says_so_and_is_not_saved(tmp_path, speedref, pictures):
    path = write_video(tmp_path / "v.mp4", changed(pictures[:40], lambda _, picture: picture[:100]))
    ran = speedref("replay", path, "--save")
    assert (ran.code, f"{path} shows no cards" in ran.err) == (1, True)
    assert speedref("history", "--json").lines == []


def test_a_video_over_the_length_limit_is_refused_before_it_is_read(tmp_path, pictures):
    ends = [(time, pictures[0][1]) for time in (0, 1, videos.LONGEST_VIDEO + 5)]
    with pytest.raises(InputError, match="over the limit of 12 hours"):
        Video(write_video(tmp_path / "v.mkv", ends))
