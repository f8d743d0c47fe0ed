"""Refereeing a report's game again, to see whether its fixes are still needed."""

from __future__ import annotations

import contextlib
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import msgspec
from msgspec import Struct

from referee.cards import Card
from referee.errors import InputError
from referee.events import LANDINGS, RESULTS, Call, Kind, Pile
from referee.summary import in_order
from session.exchange.fault_reports import FACTS, FORMAT, SIGHTINGS, VIDEO, Facts, Line
from session.replaying import replay_video
from session.sightings_csv import judge_file
from vision.reading.networks import Networks
from vision.videos import Video

_MOST_BYTES = 200_000_000  # of one file in a report; an hour of Spit takes less
_SAME_MOMENT = 0.5  # seconds between two calls on the same thing


class Score(Struct, frozen=True):
    """``cards`` are the calls on cards that stood after the fixes, and ``alike`` today's too."""

    report: str
    judged_from: str
    fixes: int
    still_wrong: list[str]
    cards: int
    alike: int
    same_winner: bool

    @property
    def passes(self) -> bool:
        return self.same_winner and not self.still_wrong


def score_report(path: Path, networks: Networks) -> Score:
    """Raises InputError if the file is no report."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        facts = _unpack(path, folder)
        # The computer's cards are drawn into its games' video, and are no cards for vision.
        filmed = (folder / VIDEO).exists() and not facts.against_computer
        if filmed:
            calls = _calls_on_video(folder / VIDEO, facts, networks)
        else:
            calls = in_order(judge_file(folder / SIGHTINGS, facts.rules).standing())
    agreed = [line for line in facts.called if not line.withdrawn]
    cards = [line for line in agreed if line.call in LANDINGS]
    alike = [line for pile in Pile for line in _alike_on(pile, cards, calls)]
    same_winner = _winner(agreed) == next((c.player for c in calls if c.kind is Kind.WIN), None)
    missing = [line for line in cards if line.fixed and line not in alike]
    repeated = [line for line in _removed(facts) if any(_repeats(call, line) for call in calls)]
    wrong = [f"no {_in_words(line)}" for line in missing]
    wrong += [f"still {_in_words(line)}" for line in repeated]
    source = "video" if filmed else "sightings"
    return Score(path.name, source, len(facts.said), wrong, len(cards), len(alike), same_winner)


def _unpack(path: Path, folder: Path) -> Facts:
    try:
        with zipfile.ZipFile(path) as archive:
            for name in {FACTS, SIGHTINGS} | ({VIDEO} & set(archive.namelist())):
                if archive.getinfo(name).file_size > _MOST_BYTES:
                    raise ValueError(f"{name} is over {_MOST_BYTES:,} bytes")
                archive.extract(name, folder)
        facts = msgspec.json.decode((folder / FACTS).read_bytes(), type=Facts)
    except (OSError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path.name} is not a report that can be read ({error}).") from error
    if facts.format > FORMAT:
        raise InputError(f"{path.name} was saved by a newer speedref; upgrade this one.")
    return facts


def _calls_on_video(path: Path, facts: Facts, networks: Networks) -> list[Call]:
    """If no game is found in it any more, that is a score and not a refusal."""
    with Video(path) as video, contextlib.suppress(InputError):
        return in_order(replay_video(video, networks, facts.rules).referee.standing())
    return []


def _alike_on(pile: Pile, cards: Sequence[Line], calls: Sequence[Call]) -> list[Line]:
    """Matched by their order, since a card that a person added has no exact time."""
    wanted = [line for line in cards if line.pile is pile and line.card]
    made = [call for call in calls if call.pile is pile and call.kind in LANDINGS and call.card]
    matcher = SequenceMatcher(
        a=[(line.call, Card.parse(line.card).rank, line.player) for line in wanted if line.card],
        b=[(call.kind, call.card.rank, call.player) for call in made if call.card],
        autojunk=False,
    )
    blocks = matcher.get_matching_blocks()
    return [line for block in blocks for line in wanted[block.a : block.a + block.size]]


def _removed(facts: Facts) -> list[Line]:
    """The calls that were fixed, and that no other call has taken the place of."""
    standing = {(line.time, line.pile) for line in facts.called if not line.withdrawn}
    about = {said.about for said in facts.said if said.about and said.about.fixed}
    gone = (line for line in about if (line.time, line.pile) not in standing)
    return sorted((line for line in gone if line.call not in RESULTS), key=lambda line: line.time)


def _repeats(call: Call, line: Line) -> bool:
    same_kind = call.kind is line.call or {call.kind, line.call} <= LANDINGS
    same_card = call.pile is line.pile and (call.card and str(call.card)) == line.card
    return same_kind and same_card and abs(call.time - line.time) < _SAME_MOMENT


def _winner(lines: Sequence[Line]) -> int | None:
    return next((line.player for line in lines if line.call is Kind.WIN), None)


def _in_words(line: Line) -> str:
    card, player = line.card and f"of {line.card}", line.player and f"by Player {line.player}"
    return " ".join(filter(None, [line.call, card, player or None, f"at {line.time:.1f} s"]))
