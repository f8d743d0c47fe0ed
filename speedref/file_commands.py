"""The commands that referee or read a file: replay, judge, read and rules."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from msgspec import structs

from referee.errors import InputError
from referee.events import LANDINGS, Call, Kind
from referee.rules import Rules
from session.errors import Answer
from session.names import NOBODY, clean_names
from session.presets import load_rules, presets
from session.reports.review import rejudge as judge_again
from session.reports.shown import CallLine, call_line
from session.sightings_csv import judge_file
from session.storage.amending import checked_date
from session.storage.history import names_by_game
from session.storage.sessions import SessionKind, find_session, read_log
from speedref.options import (
    AsJson,
    DataDir,
    LettersChoice,
    RulesChoice,
    open_store,
    shipped_networks,
)
from speedref.printing import describe, print_calls, print_json, print_table, say
from vision.reading.letters import COURT_LETTERS, Letters
from vision.sources.paths import pasted_path

if TYPE_CHECKING:
    from session.replaying import Replayed, Saving
    from vision.videos import Video

_UNSURE_SHARE = 0.1  # of the cards; a good picture gives about a tenth of that
_OFFERS = {
    Answer.REPLACE: "Add --replace to keep this one in its place, without the old one's fixes.",
    Answer.RESTORE: "Add --restore to bring back the games that were deleted.",
}


class RejudgedLine(CallLine, frozen=True):
    change: Literal["added", "dropped"] | None


def replay(
    what: Annotated[
        str,
        typer.Argument(metavar="VIDEO|SESSION", help="A video, a session's id, `last`, or `demo`."),
    ],
    as_json: AsJson = False,
    rules: RulesChoice = None,
    letters: LettersChoice = None,
    save: Annotated[
        bool, typer.Option("--save", help="Add the video's games to the history.")
    ] = False,
    players: Annotated[
        tuple[str, str], typer.Option(help="With --save: the two names, player 1 first.")
    ] = ("", ""),
    slowed: Annotated[
        float | None,
        typer.Option(help="How many times slower than life it plays; 0.5 if twice as fast."),
    ] = None,
    filmed: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d", "%Y-%m-%d %H:%M"],
            help="With --save: when, if not as the file says.",
        ),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="With --save: in place of the copy in the history.")
    ] = False,
    restore: Annotated[
        bool, typer.Option("--restore", help="With --save: add only its games that were deleted.")
    ] = False,
    rejudge: Annotated[
        bool, typer.Option("--rejudge", help="Judge a session again, and show what differs.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Referee a video as fast as possible, or print a stored session."""
    path = pasted_path(what)
    if not path.is_file() and re.fullmatch(r"last|[\d-]+[0-9a-f]*", what):
        if letters:
            raise InputError("--letters is for a video; a stored session's cards are read already.")
        _replay_session(what, as_json, rules, rejudge, data_dir)
        return
    if rejudge:
        raise InputError(
            f"--rejudge is for a stored session, and {what} is not one; "
            "`speedref history` lists them."
        )
    if (replace and restore) or ((replace or restore or filmed) and not save):
        raise InputError("--filmed, and one of --replace and --restore, go with --save.")
    # Imported here so that commands which need no vision start at once.
    from session.pipeline.sources import DEMO, DEMO_VIDEO
    from session.replaying import Saving, last_written
    from vision.videos import Video

    chosen = load_rules(rules or "speed")
    is_demo = what == DEMO.address and not path.is_file()
    path, kind = (DEMO_VIDEO, SessionKind.DEMO) if is_demo else (path, SessionKind.VIDEO)
    with contextlib.ExitStack() as stack:
        video, saving = stack.enter_context(Video(path, slowed=slowed)), None
        if save:
            saving = Saving(
                stack.enter_context(open_store(data_dir)),
                clean_names(players),
                path,
                kind,
                answer=Answer.REPLACE if replace else Answer.RESTORE if restore else None,
                filmed=filmed and checked_date(filmed),
                modified=last_written(path),
            )
        replayed = _replay_with_progress(video, chosen, saving, letters)
    referee = replayed.referee
    names = {call.game: clean_names(players) for call in referee.calls.values()}
    print_calls(referee.calls.values(), referee.withdrawn, chosen, as_json, names)
    if replayed.note:
        say(f"{video.name}: {replayed.note}")
    if _has_many_unsure(referee.standing()):
        say("Many cards were hard to read. `speedref doctor --source VIDEO` may name the cause.")
    if replayed.duplicate:
        say(f"This video is already in the history, as session {replayed.session}; it counts once.")
        for choice in replayed.choices:
            say(_OFFERS[choice.answer])
    elif replayed.session:
        say(f"Saved as session {replayed.session}.")


def _has_many_unsure(calls: Sequence[Call]) -> bool:
    cards = [call.kind for call in calls if call.kind in LANDINGS]
    return cards.count(Kind.UNSURE) > max(_UNSURE_SHARE * len(cards), 1)


def _replay_with_progress(
    video: Video, rules: Rules, saving: Saving | None, letters: Letters | None
) -> Replayed:
    from rich.console import Console
    from rich.progress import Progress

    from session.replaying import replay_video

    console, is_hidden = Console(stderr=True), not sys.stderr.isatty()
    with Progress(console=console, transient=True, disable=is_hidden) as bar:
        task = bar.add_task("Refereeing", total=video.duration)
        return replay_video(
            video,
            shipped_networks(),
            rules,
            lambda time: bar.update(task, completed=time),
            saving,
            letters,
        )


def _replay_session(
    name: str, as_json: bool, choice: str | None, rejudge: bool, data_dir: Path | None
) -> None:
    with open_store(data_dir) as store, store.reading() as db:
        session = find_session(db, name)
        log, names = read_log(db, session.id), names_by_game(db, session.id)
    if not rejudge:
        if choice:
            raise InputError(
                "A stored session keeps its own rules; add --rejudge to try others on it."
            )
        print_calls(log.made(), log.withdrawn, session.rules, as_json, names)
        return
    again = judge_again(log, load_rules(choice) if choice else session.rules)
    if as_json:
        print_json(
            [
                *(
                    _rejudged(call, "added" if call in again.added else None)
                    for call in again.calls
                ),
                *(_rejudged(call, "dropped") for call in again.dropped),
            ]
        )
        return
    changes = [("-", call) for call in again.dropped] + [("+", call) for call in again.added]
    for mark, call in sorted(changes, key=lambda change: change[1].time):
        print(mark, describe(call, names.get(call.game, NOBODY)))
    outcome = (
        f"{len(again.dropped)} stored calls would go (-) and {len(again.added)} would be made (+)"
        if changes
        else "No call differs"
    )
    print(f"{outcome}. The stored session is unchanged.")


def _rejudged(call: Call, change: Literal["added", "dropped"] | None) -> RejudgedLine:
    return RejudgedLine(**structs.asdict(call_line(call, change == "dropped")), change=change)


def judge(
    file: Annotated[
        Path, typer.Argument(metavar="FILE.csv", help="Columns: time, pile, card, player.")
    ],
    as_json: AsJson = False,
    rules: RulesChoice = None,
) -> None:
    """Referee typed or exported sightings, with no vision."""
    referee = judge_file(file, load_rules(rules or "speed"))
    print_calls(referee.calls.values(), referee.withdrawn, referee.rules, as_json)


def read(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...")],
    as_json: AsJson = False,
    letters: LettersChoice = None,
) -> None:
    """Name the top card of the pile in the middle of each picture."""
    from vision.reading.looking import CardReader
    from vision.reading.photos import read_middle
    from vision.reading.signs import DeckLetters
    from vision.sources.stills import decode_picture

    networks, failed, doubtful_court = shipped_networks(for_photos=True), False, False
    for image in images:
        try:
            reader = CardReader(networks, DeckLetters(letters))
            answer = read_middle(reader, decode_picture(Path(image), image))
        except InputError as error:
            say(str(error))
            failed = True
            continue
        if as_json:
            print_json([{"file": image, **asdict(answer)}])
        else:
            sureness = f" ({answer.confidence:.0%}{'' if answer.sure else ', not sure'})"
            print(f"{image}: {answer.card}{sureness}" if answer.card else f"{image}: no card")
            doubtful_court |= answer.is_doubtful_court
    if doubtful_court:
        say(_letters_hint(letters))
    raise typer.Exit(1 if failed else 0)


def _letters_hint(letters: Letters | None) -> str:
    if letters is None:
        return (
            "A court card is not sure. If the deck is not English, name its country with --letters."
        )
    courts = " ".join(COURT_LETTERS[letters])
    return f"A court card is not sure. If the deck's letters are not {courts}, leave --letters out."


def rules(
    name: Annotated[str | None, typer.Argument(metavar="[PRESET|FILE]")] = None,
) -> None:
    """List the presets, or explain one in plain words."""
    if name:
        chosen = load_rules(name)
        print("\n- ".join([f"{chosen.name}:", *chosen.explanation()]))
    else:
        print_table(["Preset", "What it is"], presets().items())
