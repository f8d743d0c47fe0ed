"""A game's best moments as one captioned video of about twenty seconds."""

from __future__ import annotations

from pathlib import Path

from referee.errors import InputError
from referee.events import LANDINGS, Kind, opponent
from session.recording.shots import Shot, TitleCard, write_film
from session.reports import endings
from session.reports.call_words import headline
from session.reports.review import GameDetails, game_details
from session.storage.store import Store

_LENGTH = 20.0  # seconds
_OPENING, _CLOSING = 2.0, 3.0  # seconds of the two title cards
_SHORTEST_FINISH, _LONGEST_RUN = 3.5, 4.0  # seconds
_BEFORE_A_CARD, _AFTER_A_CARD = 1.2, 0.8  # seconds
_SLOW_MOTION = 4  # times slower than life


def write_highlights(store: Store, game_id: int, path: Path) -> None:
    game = game_details(store, game_id)
    if not game.moments:
        raise InputError("That result was typed in, so it has no highlights.")
    write_film(store, game.session, game.moments, storyboard(game), path)


def storyboard(game: GameDetails) -> list[Shot | TitleCard]:
    """The finish takes up whatever time the other moments leave."""
    left, shots = _LENGTH - _OPENING - _CLOSING, []
    for shot in _moments(game):
        if left - shot.seconds >= _SHORTEST_FINISH:
            shots.append(shot)
            left -= shot.seconds
    lines = filter(None, (endings.margin_of(game), endings.match_words(game.match)))
    return [
        TitleCard(" v ".join(game.players), ("The highlights",), _OPENING),
        *sorted(shots, key=lambda shot: shot.start),
        *_finish(game, left),
        TitleCard(endings.title_of(game), tuple(lines), _CLOSING),
    ]


def _finish(game: GameDetails, seconds: float) -> list[Shot]:
    """As many of the last cards as there is time for, without the waits between them."""
    caption = f"{game.winner} goes out" if game.winner else "The last cards"
    shots: list[Shot] = []
    for call in reversed([call for call in endings.standing_calls(game) if call.call in LANDINGS]):
        end = call.time + _AFTER_A_CARD
        if shots and shots[0].start - end < _AFTER_A_CARD:
            end = shots.pop(0).end
        left = seconds - sum(shot.seconds for shot in shots)
        start = max(call.time - _BEFORE_A_CARD, end - left, 0)
        if start < call.time or end - start > _AFTER_A_CARD:
            shots.insert(0, Shot(start, end, caption))
        if start > max(call.time - _BEFORE_A_CARD, 0):
            break
    return shots


def _moments(game: GameDetails) -> list[Shot]:
    """The most worth seeing first."""
    shots, names = [], game.players
    if (race := endings.closest_finish(game)) and race.player and race.margin is not None:
        caption = f"Photo finish: {names[opponent(race.player) - 1]} by {race.margin:.2f} s"
        start = race.time - min(race.margin, 0.5) - 0.4
        shots.append(Shot(max(start, 0), race.time + 0.3, caption, _SLOW_MOTION))
    if (run := endings.fastest_run(game)) and (seat := run.plays[0].player):
        start, caption = max(run.plays[0].time - 0.8, 0), f"Fastest run: {names[seat - 1]}"
        end = min(run.plays[-1].time + 0.6, start + _LONGEST_RUN)
        shots.append(Shot(start, end, f"{caption}, {run.words}"))
    for call in endings.standing_calls(game):
        if call.call is Kind.FOUL:
            caption = f"{headline(call.call, call.player, names)}. {call.reason}"
            return [*shots, Shot(max(call.time - 1.2, 0), call.time + 1.0, caption)]
    return shots
