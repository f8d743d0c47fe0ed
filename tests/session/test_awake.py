"""The system is held awake during play, through wakepy's own stand-in for a system."""

import pytest
import wakepy

from benchmarks.running import wait_for
from session.pipeline.awake import Awake


@pytest.fixture(autouse=True)
def any_system(monkeypatch):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "yes")


def holds():
    return [mode for mode in wakepy.global_modes() if mode.active]


def test_one_hold_lasts_until_it_is_released():
    awake = Awake()
    awake.renew()
    awake.renew()
    assert [mode.name for mode in wait_for(holds)] == ["keep.running"]
    awake.release()
    assert wait_for(lambda: not holds())


def test_a_table_that_is_left_alone_lets_the_computer_sleep():
    Awake(linger=0.5).renew()
    assert wait_for(holds)
    assert wait_for(lambda: not holds())
