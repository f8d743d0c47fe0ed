"""Players, matches, the ladder and corrections after the game."""

import csv
import io

import pytest

from referee.errors import InputError
from referee.events import Action, Command
from referee.rules import Rules
from session.names import clean_names
from session.reports.review import game_details
from session.storage import history, players
from session.storage.ladder import ladder
from session.storage.records import player_record
from session.storage.search import EVERYTHING
from session.storage.sessions import SessionKind
from session.table.editing import Editor
from tests.stored import store_session, won_by

AB, BA, AC = ("North", "South"), ("South", "North"), ("north", "East")


def records(store):
    return {row.name: (row.won, row.lost) for row in ladder(store)}


def test_a_match_follows_names_across_seat_swaps(store):
    games = [(AB, won_by(1)), (BA, won_by(1)), (BA, won_by(2)), (AB, won_by(2))]
    store_session(store, Rules(match="best-of"), *games)
    with store.reading() as db:
        later, first = history.list_matches(db, EVERYTHING, 0, 9)
    assert (first.players, first.score, first.winner) == (BA, (1, 2), "North")
    assert (later.score, later.winner) == ((0, 1), None)


def test_points_are_the_losers_remaining_cards(store):
    store_session(
        store, Rules(match="points", match_target=30), (AB, won_by(1, 3)), (BA, won_by(2))
    )
    with store.reading() as db:
        [match] = history.list_matches(db, EVERYTHING, 0, 9)
    assert (match.score, match.winner) == ((0, 36), "North")


def test_a_players_record(store):
    store_session(store, Rules(), (AB, won_by(1)), (BA, won_by(1)), (AC, won_by(1)))
    with store.reading() as db:
        record = player_record(db, 1)
    assert (record.won, record.lost, record.longest_run) == (2, 1, 20)
    assert [(o.name, o.won, o.lost) for o in record.head_to_head] == [
        ("South", 1, 1),
        ("East", 1, 0),
    ]
    assert (record.best_reaction, len(record.trend)) == (0.3, 3)


def test_unknown_players_and_the_demo_are_not_rated(store):
    store_session(store, Rules(), (("North", None), won_by(1)), ((None, None), won_by(1)))
    store_session(store, Rules(), (AB, won_by(2)), kind=SessionKind.DEMO)
    assert [(row.rating, row.games) for row in ladder(store)] == [(None, 1)]


def test_a_correction_changes_the_result_and_the_ladder(store):
    session = store_session(store, Rules(), (AB, won_by(1)))
    assert ladder(store)[0].name == "North"
    Editor(store, session).correct(Command(0, Action.WINNER, player=2))
    assert ladder(store)[0].name == "South"
    assert game_details(store, 1).verdict[0] == "South won. The players' word."
    Editor(store, session).correct(Command(0, Action.UNDO))
    assert records(store) == {"North": (1, 0), "South": (0, 1)}


def test_rename_merge_and_delete(store):
    store_session(store, Rules(), (AB, won_by(1)), (AC, won_by(2)))
    with store.writing() as db:
        with pytest.raises(InputError, match="merge the two"):
            players.rename_player(db, 3, "SOUTH")
        with pytest.raises(InputError, match="both seats"):
            players.merge_players(db, 1, 2)
        players.merge_players(db, 3, 2)
        players.rename_player(db, 2, "'; DROP TABLE games; --")
    assert records(store) == {"North": (1, 1), "'; DROP TABLE games; --": (1, 1)}
    with store.writing() as db:
        players.delete_player(db, 2)
        assert [game.players for game in history.list_games(db)] == [("North", "Player 2")] * 2
    assert records(store) == {"North": (1, 1)}


@pytest.mark.parametrize(
    "names",
    [
        ("x" * 41, ""),
        ("Zoë", "ZOË"),
        ("a\0", ""),
        ("\ud800", ""),
        ("\u200b", ""),
        ("\u3164 \u0301", ""),
        ("Zoë", "Zo\u200bë"),
    ],
)
def test_names_that_are_refused(names):
    with pytest.raises(InputError):
        clean_names(names)


def test_names_stay_text_in_a_spreadsheet_and_on_the_terminal(store, speedref):
    session = store_session(store, Rules(), (("=1+1", "[red]李"), won_by(1)))
    [row] = csv.DictReader(io.StringIO(speedref("history", "--csv").out))
    assert (row["player_1"], row["player_2"], row["winner"]) == ("'=1+1", "[red]李", "'=1+1")
    assert "=1+1 v [red]李" in speedref("history").out
    [line] = speedref("history", "--json").lines
    assert (line["session"], line["players"], line["winner"]) == (
        session,
        ["=1+1", "[red]李"],
        "=1+1",
    )
    assert line["started"].endswith("+00:00")
