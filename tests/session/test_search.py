"""Finding games by what people type."""

import time
from datetime import UTC, date, datetime, timedelta

import pytest

from referee.rules import Rules
from session.storage.dates import moments_meant
from tests.stored import store_session, won_by

pytestmark = pytest.mark.skipif(not hasattr(time, "tzset"), reason="sets the time zone")


@pytest.fixture
def games(family, monkeypatch):
    """Game 1 was on Christmas evening here, when it was the 26th in Greenwich."""
    pairs = [("Zoë", "Łukasz"), ("Ann", "May"), ("Anna", "Zoë")]
    store_session(family.store, Rules(), *[(names, won_by(1)) for names in pairs])
    yesterday = (datetime.now(UTC) - timedelta(days=1)).isoformat(timespec="seconds")
    moments = ["2020-12-26T03:00:00+00:00", "2021-02-01T20:00:00+00:00", yesterday]
    with family.store.writing() as db:
        db.executemany(
            "UPDATE games SET started = ? WHERE id = ?", zip(moments, (1, 2, 3), strict=True)
        )
    family.post("games/2", starred=True)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        yield lambda **query: [game["id"] for game in family.games(**query)]
    time.tzset()


def test_words(games):
    found = {
        "": [1, 2, 3],
        "zoe": [1, 3],
        "LUKASZ zoë": [1],
        "ann": [2, 3],
        "may ann": [2],
        "%": [],
        "starred": [2],
        "speed ★": [2],
        "25 Dec 2020": [1],
        "lukasz 12/25": [1],
        "lukasz 26 December": [],
        "2020-12-25": [1],
        "2020-12-26": [],
        "1.2.21": [2],
        "yesterday": [3],
        "today": [],
        "ed": [],
        "Zoë v Łukasz": [1],
        "Ann vs. May": [2],
        "Fri, 25 Dec": [1],
        "Friday, December 25, 2020": [1],
        "Friday 25 December 2020, 7:00\u202fPM": [1],
        "Zoë v Łukasz 2020-12-25 19:00": [1],
        "2020-12-25 19:01": [],
        "Player 1 v Player 2": [],
    }
    assert {words: games(q=words) for words in found} == found


def test_a_players_games_are_theirs_alone(games, speedref):
    assert (games(player=3), games(starred="true"), games(player=1, q="anna")) == ([2], [2], [3])
    for flags in (["--player", "ANN"], ["--starred"], ["--search", "1 feb 2021"]):
        assert [game["id"] for game in speedref("history", "--json", *flags).lines] == [2]


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        *(
            (typed, "????-12-25")
            for typed in ("25 dec", "dec. 25", "25th of december", "25.12.", "25dec")
        ),
        ("december 25th, 2026", "2026-12-25"),
        ("01/02", "????-01-02 ????-02-01"),
        ("sept 2025", "2025-09-??"),
        ("2025", "2025-??-??"),
        ("friday", "2027-01-01"),
        ("last sunday", "2026-12-27"),
        *((typed, "") for typed in ("13/13", "ma", "7", "²/²")),
    ],
)
def test_dates_as_people_type_them(typed, days):
    assert moments_meant(typed, date(2027, 1, 3)) == {f"{day} ??:??" for day in days.split()}
