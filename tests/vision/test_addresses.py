"""Of a stream's address, only the scheme, host and port are ever shown."""

import pytest

from vision.sources.addresses import has_password, public_address, without_secrets


@pytest.mark.parametrize(
    ("typed", "shown", "password"),
    [
        ("rtsp://a:b@cam:554/live", "rtsp://cam:554", True),
        ("rtsp://a:b@c/d@cam/live", "rtsp://cam", True),
        ("http://cam/video?user=a&password=b c&fps=5", "http://cam", True),
        ("http://cam/v?loginuse=a&loginpas=b@c", "http://cam", True),
        ("http://cam/v?u=a&p=b", "http://cam", True),
        ("rtsp://cam/user=a_password=b_channel=1.sdp", "rtsp://cam", True),
        ("rtsps://cam:7441/Xy7secretZ?enableSrtp", "rtsps://cam:7441", False),
        ("http://cam:8080?ticket=a@b", "http://cam:8080", False),
        ("http://[::1]:8080/@home?keyint=30", "http://[::1]:8080", False),
        ("C:/films/1@home.mp4", "C:/films/1@home.mp4", False),
        ("file:///films/a.mp4", "file:///films/a.mp4", False),
    ],
)
def test_what_is_shown(typed, shown, password):
    assert (public_address(typed), has_password(typed)) == (shown, password)


def test_an_address_within_a_message():
    assert without_secrets("Lost 'http://a:b@cam/c?d=e'; wait.") == "Lost 'http://cam'; wait."
