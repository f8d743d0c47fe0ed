"""What a replay says of a video whose piles could not be seen."""

import pytest

from referee.errors import InputError
from referee.events import Pile, Sighting, View
from session import replaying
from session.presets import load_rules
from tests.tables import Film, Watcher
from vision.health import Loss


@pytest.mark.parametrize(("seconds", "words"), [(9, "hid the piles for 9 s"), (1, "well lit")])
def test_a_fan_is_blamed_if_it_hid_the_piles_for_long(networks, monkeypatch, seconds, words):
    watcher = Watcher(list, networks)
    watcher.loss = Loss.FAN
    monkeypatch.setattr(replaying, "TableWatcher", lambda *_, **__: watcher)
    film = Film([Sighting(time=time, pile=Pile.LEFT, view=View.LOST) for time in (0, seconds)])
    with pytest.raises(InputError, match=words):
        replaying.replay_video(film, networks, load_rules("speed"))
