"""An evening as the screens show it: who is on, who is next, the standings and the results."""

from __future__ import annotations

from msgspec import Struct

from session.evenings import knockout, swiss, winner_stays
from session.evenings.evening import Evening, Form, Pairing, Presence
from session.evenings.standings import standings
from session.storage.evenings import StoredEvening

TITLES = {
    Form.WINNER_STAYS: "Winner stays on",
    Form.ROUND_ROBIN: "Round robin",
    Form.SWISS: "Swiss",
    Form.KNOCKOUT: "Knockout",
}
_KNOCKOUT_ROUNDS = {2: "Final", 4: "Semi-final", 8: "Quarter-final"}
_PODIUM_STEPS = 3


class StandingRow(Struct, frozen=True):
    """``points`` are wins, byes and walkovers. ``id`` is the player's."""

    place: int
    name: str
    points: int
    won: int
    lost: int
    byes: int
    presence: Presence
    id: int


class PairingLine(Struct, frozen=True):
    """``game`` is the one that decided it."""

    id: int
    round: str
    players: tuple[str, str]
    winner: str | None = None
    game: int | None = None
    typed: bool = False


class EveningReport(Struct, frozen=True, kw_only=True):
    """``next`` and ``pairings`` are the same pairs, with the camera's first."""

    id: int
    form: Form
    title: str
    stage: str
    started: str
    ended: bool
    finished: bool  # it has ended, or nothing is left to play
    next: list[tuple[str, str]]
    pairings: list[PairingLine]
    camera: int | None  # the pairing at its table
    stays: str | None  # the last winner, if they play on
    waiting: list[str]  # those with no game now, the next to play first
    announcement: str
    standings: list[StandingRow]
    podium: list[StandingRow]
    played: int


def evening_report(stored: StoredEvening, camera: Pairing | None = None) -> EveningReport:
    evening = stored.evening
    playable = [] if stored.ended else sorted(evening.playable, key=lambda each: each != camera)
    finished = stored.ended or _is_played_out(evening)
    waiting = [] if finished else list(map(stored.name_of, _waiting(evening)))
    stays = _stays(stored, playable)
    lines = [pairing_line(stored, pairing) for pairing in playable]
    rows = _standings(stored)
    return EveningReport(
        id=stored.id,
        form=evening.form,
        title=TITLES[evening.form],
        stage="Final standings" if finished else _stage(evening, lines),
        started=stored.started,
        ended=stored.ended,
        finished=finished,
        next=[line.players for line in lines],
        pairings=lines,
        camera=camera.number if camera else None,
        stays=stays,
        waiting=waiting,
        announcement=_outcome(rows) if finished else _whos_on(evening.form, lines, stays, waiting),
        standings=rows,
        podium=_podium(rows),
        played=len(evening.results),
    )


def pairing_line(stored: StoredEvening, pairing: Pairing) -> PairingLine:
    game = stored.deciders.get(pairing.number)
    return PairingLine(
        pairing.number,
        _round_name(stored.evening.form, pairing.round),
        stored.names_of(pairing),
        stored.name_of(pairing.winner) if game else None,
        game.id if game else None,
        bool(game and game.typed),
    )


def winners(rows: list[StandingRow]) -> list[str]:
    """Nobody wins an evening without winning a game."""
    return [row.name for row in rows if row.place == 1 and row.won]


def _podium(rows: list[StandingRow]) -> list[StandingRow]:
    """An evening that ends early can leave people high in the standings who never played."""
    placed = [row for row in rows if row.place <= _PODIUM_STEPS and (row.won or row.lost)]
    return placed[:_PODIUM_STEPS]


def _is_played_out(evening: Evening) -> bool:
    if evening.form is Form.WINNER_STAYS or evening.playable:
        return False
    if evening.form is Form.KNOCKOUT:
        return len(knockout.Bracket(evening).contenders) <= 1
    staying = {each.player for each in evening.members if each.presence is not Presence.LEFT}
    if evening.form is Form.SWISS:
        return evening.round >= swiss.rounds_of(evening) or len(staying) < 2
    return all({one, two} in evening.met for one in staying for two in staying - {one})


def _waiting(evening: Evening) -> list[int]:
    order = winner_stays.queue(evening) if evening.form is Form.WINNER_STAYS else [*evening.here]
    busy = {player for pairing in evening.playable for player in pairing.players}
    if evening.form is Form.KNOCKOUT:
        busy |= {*order} - knockout.Bracket(evening).contenders
    return [player for player in order if player not in busy]


def _stays(stored: StoredEvening, playable: list[Pairing]) -> str | None:
    evening = stored.evening
    winner = winner_stays.stays_on(evening) if evening.form is Form.WINNER_STAYS else None
    return stored.name_of(winner) if playable and winner in playable[0].players else None


def _standings(stored: StoredEvening) -> list[StandingRow]:
    presence = {member.player: member.presence for member in stored.evening.members}
    return [
        StandingRow(
            rank.place,
            stored.name_of(rank.player),
            rank.points,
            rank.won,
            rank.lost,
            stored.evening.byes[rank.player],
            presence[rank.player],
            rank.player,
        )
        for rank in standings(stored.evening)
    ]


def _round_name(form: Form, round_: int) -> str:
    if form is Form.KNOCKOUT:
        left = knockout.players_left(round_)
        return _KNOCKOUT_ROUNDS.get(left, f"Last {left}")
    return f"{'Game' if form is Form.WINNER_STAYS else 'Round'} {round_}"


def _stage(evening: Evening, lines: list[PairingLine]) -> str:
    if not lines:
        return "Waiting for players"
    if evening.form is Form.SWISS:
        return f"Round {evening.round} of {max(swiss.rounds_of(evening), evening.round)}"
    return lines[0].round


def _whos_on(form: Form, lines: list[PairingLine], stays: str | None, waiting: list[str]) -> str:
    if not lines:
        return "Nobody can play until somebody comes back or joins."
    one, two = lines[0].players
    words = f"{one} and {two} are on."
    if stays:
        words = f"{stays} stays on. {two if stays == one else one} is on."
    return f"{words} {waiting[0]} is next." if waiting and form is Form.WINNER_STAYS else words


def _outcome(rows: list[StandingRow]) -> str:
    names = winners(rows)
    if len(names) > 1:
        return f"{', '.join(names[:-1])} and {names[-1]} share the evening!"
    return f"{names[0]} wins the evening!" if names else "The evening is over."
