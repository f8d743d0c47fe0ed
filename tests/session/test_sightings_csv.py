"""Sightings files as people type them and spreadsheets save them."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.cards import DECK, JOKER, Card
from referee.errors import InputError
from referee.events import Origin, Pile, Sighting, View
from referee.rules import Rules
from session import sightings_csv
from session.sightings_csv import format_sightings, judge_file, parse_sightings, parse_time
from tests.scripts import WON, play, said, tell

CLEAN = "time,pile,card,player\n62,left,9H,side\n62.2,right,2C,side\n62.5,left,10H,1\n"
WAYS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "big-endian UTF-16": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "semicolons": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "a title": f"Zoë's game, Friday\n\n{CLEAN}".encode(),
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n").encode(),
    "capitals": CLEAN.upper().encode(),
    "column order": "\n".join(",".join(row.split(",")[::-1]) for row in CLEAN.split()).encode(),
    "minutes": CLEAN.replace("62", "1:02").encode(),
    "10h": CLEAN.replace("10H", "10h").encode(),
    "TH": CLEAN.replace("10H", "TH").encode(),
    "a suit sign": CLEAN.replace("10H", "10♥️").encode(),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_same_calls_as_a_clean_file(tmp_path, way):
    (tmp_path / "a.csv").write_bytes(WAYS[way])
    referee = judge_file(tmp_path / "a.csv", Rules())
    assert (said(referee), referee.calls[3].time, referee.calls[3].player) == ("play 10H", 62.5, 1)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("63,left,11H,1", "not a card"),
        ("63,middle,JH,1", "pile is 'middle'"),
        ("63,left,JH,3", "player is '3'"),
        ("nan,left,JH,1", "not a time"),
        ("#VALUE!,left,JH,1", "not a time"),
        ("1:63,left,JH,1", "not a time"),
        ("63,5,left,JH,1", "more values"),
        ("61,left,JH,1", "earlier"),
    ],
)
def test_a_wrong_row_is_reported_with_its_line(row, cause):
    with pytest.raises(InputError, match=f"a.csv, line 7: .*{cause}"):
        parse_sightings(f"Title\n\n{CLEAN}{row}\n", "a.csv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\0\1\2", "not a text file"),
        (f"{CLEAN}# Zoë won".encode("cp1252"), "line 5, is not UTF-8 or UTF-16"),
        (CLEAN.encode("utf-16")[:-1], "line 4, is not UTF-8 or UTF-16"),
        (b"time,pile,card,landed\n1,left,2C,1.5", "landed is '1.5'"),
        (b"time,pile,card,from_1\n1,left,2C,90%", "go together"),
        (b"a,b\n", "no header"),
        (b"time,pile,card", "no sightings"),
    ],
)
def test_a_file_with_nothing_to_judge(tmp_path, speedref, content, cause):
    (tmp_path / "a.csv").write_bytes(content)
    ran = speedref("judge", tmp_path / "a.csv")
    assert (ran.code, "a.csv" in ran.err, cause in ran.err) == (1, True, True)


def test_the_row_limit(monkeypatch):
    monkeypatch.setattr(sightings_csv, "SIGHTING_ROWS", 2)
    with pytest.raises(InputError, match="over the limit of 2 rows"):
        parse_sightings(CLEAN, "a.csv")


milliseconds = st.integers(0, 40_000_000).map(lambda count: count / 1000)
flags = dict.fromkeys(("doubtful", "followed", "found", "revises", "virtual"), st.booleans())
chances = st.floats(0, 1)
sightings = st.builds(
    Sighting,
    milliseconds,
    st.sampled_from(Pile),
    st.just(View.CARD),
    st.sampled_from([*DECK, JOKER]),
    st.sampled_from([None, 1, 2]),
    st.sampled_from([Origin.HAND, Origin.UNKNOWN]),
    landed=st.none() | chances,
    read=st.none() | chances,
    origins=st.none() | st.tuples(chances, chances, chances),
    **flags,
)


@given(st.lists(sightings, min_size=1), st.sampled_from(View))
def test_what_is_written_is_read_back(written, view):
    written = sorted(written, key=lambda each: each.time)
    written += [replace(written[-1], view=view, card=JOKER if view is View.CARD else None)]
    assert parse_sightings(format_sightings(written), "a.csv") == written


@given(st.integers(0, 10**7))
def test_a_time_means_the_same_in_every_notation(tenths):
    minutes, seconds = tenths // 600, tenths % 600 / 10
    written = f"{minutes // 60}:{minutes % 60:02}:{seconds:04.1f}"
    assert parse_time(written) == parse_time(written.replace(".", ",")) == tenths / 10


@given(st.sampled_from([*DECK, JOKER]))
def test_every_card_reads_back_in_either_case(card):
    assert Card.parse(str(card)) == Card.parse(f" {str(card).swapcase()} ") == card


@given(st.integers(0, len(CLEAN)), st.text(max_size=6) | st.text('",;\n:.#-e19', max_size=4))
def test_any_slip_gives_sightings_or_a_message(place, slip):
    try:
        assert parse_sightings(CLEAN[:place] + slip + CLEAN[place + 1 :], "a.csv")
    except InputError as error:
        assert str(error).startswith("a.csv")


def test_an_exported_file_carries_its_corrections(tmp_path):
    game = play(WON + "6 left empty; 6 right empty", cards=(3, 10))
    tell(game, "wrong_card", "10D", card="8D")
    tell(tell(game, "was_foul", "6S"), "undo")
    tell(game, "add_card", card="9S", pile="right", player=2)
    (tmp_path / "a.csv").write_text(format_sightings(game.events, game.calls))
    expected = "play 6S, play 8D, play 7D, play 8C, win 1, play 9S"
    assert said(judge_file(tmp_path / "a.csv", game.rules)) == said(game) == expected


def test_a_fix_of_a_call_that_is_not_made_is_reported_and_left_out(tmp_path, caplog):
    rows = CLEAN.replace("player", "player,fix,call,call_time") + "63,,,,remove,win,62.5\n"
    (tmp_path / "a.csv").write_text(rows)
    assert said(judge_file(tmp_path / "a.csv", Rules())) == "play 10H"
    assert "no win call at 62.5 s" in caplog.text
