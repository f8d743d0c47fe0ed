"""What people can ask of an evening. The draw and the seats follow after each command."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated

from msgspec import Meta, Struct

from referee.errors import InputError
from referee.events import Action, Command
from session.errors import Answer, Choice, NotFoundError, QuestionError
from session.evenings import draw, winner_stays
from session.evenings.evening import MOST_PLAYERS, Evening, Form, Pairing, Presence, Whole
from session.names import clean_roster
from session.storage import evenings, games, matches, players, typed
from session.storage.database import Database
from session.storage.evenings import StoredEvening
from session.storage.ladder import NEWCOMER, ladder
from session.storage.matches import Lineup
from session.table import commands, hosting
from session.table.editing import Editor
from session.table.table import Table

_Limit = Annotated[int, Meta(ge=1, lt=MOST_PLAYERS)]


class NewEvening(Struct, frozen=True, forbid_unknown_fields=True):
    players: list[str]
    form: Form
    rounds: _Limit | None = None  # of a Swiss
    most_wins: _Limit | None = None  # in a row, in winner-stays
    seed: int | None = None  # for the lot among equal ratings
    answer: Answer | None = None


class TypedResult(Struct, frozen=True, forbid_unknown_fields=True):
    """Without a ``pairing``, it is the one that the two are to play, or else their last."""

    players: tuple[str, str]
    winner: str
    pairing: Whole | None = None


def start(table: Table, wanted: NewEvening) -> None:
    names = clean_roster(wanted.players)
    ratings = {row.id: row.rating for row in ladder(table.store)}
    seed = secrets.randbits(32) if wanted.seed is None else wanted.seed
    with table.store.writing() as db:
        people = [players.player_id(db, name) or 0 for name in names]
        strengths = {player: ratings.get(player) or NEWCOMER for player in people}
        evening = draw.begin(wanted.form, people, strengths, seed)
        evening = replace(evening, rounds=wanted.rounds, most_wins=wanted.most_wins)
        before = hosting.tonight(table, db)
        _ask_before_starting(table, db, before, wanted.answer)
        evenings.add_evening(db, draw.redraw(evening))
        if before:
            _end(db, before)
    commands.send_computer_away(table, Answer.END_GAME)
    table.dismiss_result()


def end(table: Table) -> None:
    """A game that is being played goes on, and still counts."""
    with _changing(table) as (db, stored):
        _end(db, stored)
    table.dismiss_result()


def set_presence(table: Table, names: list[str], presence: Presence) -> None:
    """A new name joins. Somebody who is in mid-game finishes it first."""
    with _changing(table) as (db, stored):
        evening = stored.evening
        for name in clean_roster(names):
            joins = presence is Presence.HERE
            player = (players.player_id(db, name) or 0) if joins else _member(db, stored, name)
            evening = draw.with_presence(evening, player, presence)
        _save(db, stored, evening)


def skip(table: Table, name: str) -> None:
    with _changing(table) as (db, stored):
        evening, player = stored.evening, _member(db, stored, name)
        if evening.form is not Form.WINNER_STAYS or player not in evening.here:
            raise InputError(f"{stored.name_of(player)} has no turn to skip.")
        if any(each.in_play and player in each.players for each in evening.playable):
            raise InputError(f"{stored.name_of(player)} is in the middle of a game; end it first.")
        _save(db, stored, winner_stays.to_the_back(evening, player))


def call_to_the_camera(table: Table, number: int) -> None:
    """Another of the pairs who may play now takes the camera's table."""
    with table.store.reading() as db:
        stored = _tonight(table, db)
    pairing = next((each for each in stored.evening.playable if each.number == number), None)
    if pairing is None:
        raise InputError("Those two are not drawn to play now.")
    if pairing != hosting.at_the_camera(table, stored):
        if table.people_are_playing or table.setup.challenge:
            raise InputError("The camera's table is in use; end its game first.")
        hosting.seat(table, stored, pairing)
        table.dismiss_result()


def take_result(table: Table, result: TypedResult) -> None:
    """Sending the same result twice counts once. Another winner changes it."""
    with _changing(table) as (db, stored):
        pairing = _pairing_meant(db, stored, result)
        winner = _member(db, stored, result.winner)
        if winner not in pairing.players:
            raise InputError(f"The winner must be {' or '.join(stored.names_of(pairing))}.")
        decider = stored.deciders.get(pairing.number)
        if decider is None and not pairing.in_play:
            _add_result(table, db, stored, pairing, winner)
            return
        # The camera has a game of theirs, which must not count a second time.
        game = games.find_game(db, (decider or stored.games[pairing.number][-1]).id)
    if winner != pairing.winner:
        _name_winner(table, game, winner)


def _name_winner(table: Table, game: games.StoredGame, winner: int) -> None:
    live = table.pipeline if table.pipeline.session == game.session else None
    command = Command(0, Action.WINNER, player=game.players.index(winner) + 1)
    Editor(table.store, game.session, live).correct(command, game)


def _add_result(
    table: Table, db: Database, stored: StoredEvening, pairing: Pairing, winner: int
) -> None:
    series = stored.series_of(pairing)
    if unfinished := matches.open_match(db, series):
        matches.end_match(db, unfinished.id)
    lineup = Lineup(stored.names_of(pairing), series)
    typed.add_result(db, lineup, 1 if winner == pairing.one else 2, table.setup.settings.rules)


def _pairing_meant(db: Database, stored: StoredEvening, result: TypedResult) -> Pairing:
    evening = stored.evening
    pair = {_member(db, stored, name) for name in result.players}
    if result.pairing is not None:
        candidates = [each for each in evening.pairings if each.number == result.pairing]
    elif evening.form is Form.WINNER_STAYS:
        # These two may have met often tonight, so only the latest result can be meant.
        candidates = [*evening.results[-1:], *evening.playable]
    else:
        candidates = [*evening.results, *evening.playable]
    for pairing in reversed(candidates):
        if pairing.two is not None and pairing.players == pair:
            return pairing
    raise InputError(f"{' and '.join(result.players)[:100]} are not drawn to play each other now.")


def _ask_before_starting(
    table: Table, db: Database, before: StoredEvening | None, answer: Answer | None
) -> None:
    if answer in (Answer.END_EVENING, Answer.END_MATCH):
        return
    if before and before.games and before.evening.playable:
        raise QuestionError(
            "An evening is still going on. End it, and start the new one?",
            Choice(Answer.END_EVENING, "End it, and start anew"),
        )
    match = matches.open_match(db, table.setup.series)
    if (match and match.has_score) or (table.setup.challenge and table.pipeline.in_play):
        raise QuestionError(
            "A match is being played. Leave it undecided, and start the evening?",
            Choice(Answer.END_MATCH, "Start the evening"),
        )


@contextmanager
def _changing(table: Table) -> Iterator[tuple[Database, StoredEvening]]:
    with table.store.writing() as db:
        yield db, _tonight(table, db)


def _tonight(table: Table, db: Database) -> StoredEvening:
    if stored := hosting.tonight(table, db):
        return stored
    raise NotFoundError("No evening is going on; start one first.")


def _member(db: Database, stored: StoredEvening, name: str) -> int:
    cleaned = clean_roster([name])
    member = stored.evening.member(players.find_player(db, cleaned[0])) if cleaned else None
    if member is None:
        raise InputError(f"Nobody called “{name[:60]}” is playing this evening.")
    return member.player


def _save(db: Database, stored: StoredEvening, evening: Evening) -> None:
    evenings.save_evening(db, stored, draw.redraw(evening))


def _end(db: Database, stored: StoredEvening) -> None:
    evenings.end_evening(db, stored)
    players.drop_gameless(db, stored.names)
