"""What people can ask of the table. Each makes a new set-up, or raises and changes nothing.

No game or match ends as a side effect: that raises QuestionError, until it is answered.
"""

from __future__ import annotations

from dataclasses import replace

from msgspec import UNSET, structs

from referee.errors import InputError
from referee.events import Action, Command
from referee.state import Phase
from session.errors import Answer, Choice, QuestionError
from session.names import same_name
from session.pipeline.sources import PHONE, Source, SourceKind, first_webcam
from session.storage import matches
from session.table.challenges import Challenge
from session.table.changes import SettingsChange
from session.table.planning import plan_change
from session.table.setup import Setup
from session.table.table import Table


def change_settings(table: Table, change: SettingsChange) -> None:
    old = table.setup
    source = _source_meant(old, change.source) if change.source else None
    with table.store.reading() as db:
        plan = plan_change(db, old, change, source, table.people_are_playing)
    if old.drawn and plan.seats_somebody_else:
        raise InputError("The evening seats the players. Change who is on there, or end it.")
    new = replace(
        old,
        settings=plan.settings,
        series=matches.new_series() if plan.ends_match else old.series,
        piles_placed=old.piles_placed or change.piles is not UNSET,
    )
    write = plan.write if plan.settings != old.settings else None
    if to_open := _source_to_open(table, change, source):
        table.switch(new.watching(to_open, change.look and not change.start), write)
        return
    if change.start:
        new = new.started()
    elif change.look and not table.pipeline.in_play:
        new = replace(new, only_looking=True)
    table.adopt(new, write)
    if change.start or plan.sets_the_table_anew:
        table.dismiss_result()


def obey(table: Table, command: Command) -> None:
    """A pause ends with the game that was paused."""
    refereeing = table.pipeline.refereeing
    was_on = refereeing.state.in_game
    refereeing.obey(command)
    if was_on and not refereeing.state.in_game and refereeing.state.phase is Phase.PAUSED:
        refereeing.obey(Command(0, Action.RESUME))


def open_usual_source(table: Table) -> None:
    """The camera, stream or phone of last time, or else the first camera. Never a file."""
    camera = table.setup.camera
    if usual := camera if camera and camera.kind is not SourceKind.FILE else first_webcam():
        table.switch(table.setup.watching(usual))


def rematch(table: Table, answer: Answer | None) -> None:
    """The two people play on, before the last real camera."""
    new = table.setup
    if new.challenge:
        _ask_before_ending_the_game(table, answer)
        new = new.against(None)
    if table.pipeline.is_running and not new.is_demo:
        table.adopt(new.started())
        table.dismiss_result()
    elif camera := new.camera or first_webcam():
        table.switch(new.watching(camera))
    else:
        raise InputError("No camera has been used yet; choose one first.")


def seat_computer(table: Table, challenge: Challenge, start: bool, answer: Answer | None) -> None:
    """It waits for Start, unless told to ``start``. It takes the table back from the demo."""
    old = table.setup
    if challenge == old.challenge and table.pipeline.in_play:
        return
    _ask_before_ending_the_game(table, answer)
    old = replace(old, settings=structs.replace(old.settings, challenger=challenge.name))
    if not old.is_demo:
        table.adopt(old.against(challenge, waits=not start))
        return
    try:
        table.switch(old.watching(old.camera).against(challenge, waits=not start))
    except InputError:
        # The set-up page then asks for another camera.
        table.switch(old.watching(None).against(challenge, waits=not start))


def send_computer_away(table: Table, answer: Answer | None) -> None:
    if table.setup.challenge:
        _ask_before_ending_the_game(table, answer)
        table.adopt(table.setup.against(None))


def use_phone(table: Table, phone: str, answer: Answer | None) -> None:
    """Make one phone the camera. Taking over from another phone leaves the game as it is."""
    if table.setup.phone == phone:
        return
    _ask_before_taking_over(table, answer)
    if table.setup.source != PHONE:
        change_settings(table, SettingsChange(PHONE.address, look=table.setup.computer_waits))
    table.adopt(replace(table.setup, phone=phone))


def admit_phone(table: Table, phone: str) -> None:
    """The first phone to send a frame is the camera, until another is let take over."""
    if table.setup.source == PHONE and table.setup.phone is None:
        table.adopt(replace(table.setup, phone=phone))


def release_phone(table: Table, phone: str) -> None:
    """It has stopped filming, so another may take over unasked."""
    if table.setup.phone == phone:
        table.adopt(replace(table.setup, phone=None))


def end_match(table: Table) -> None:
    """A game that is being played ends with it, and has no winner."""
    pipeline = table.pipeline
    if journal := pipeline.refereeing.journal:
        journal.write()
    with table.store.writing() as db:
        match = matches.open_match(db, table.setup.lineup.series)
        if match is None:
            raise InputError("No match is being played.")
        matches.end_match(db, match.id)
    if pipeline.in_play or (pipeline.in_game and pipeline.refereeing.state.phase is Phase.ASKING):
        obey(table, Command(0, Action.ABANDON))
    table.adopt(table.setup.with_a_new_match())
    table.dismiss_result()


def follow_history(table: Table) -> None:
    """Take up the settings that a restored backup has brought."""
    table.adopt(replace(table.setup, settings=table.reread_settings()))


def follow_player(table: Table, old: str, new: str | None) -> None:
    """A player was renamed, merged or deleted in the history, and may be at the table."""
    challenge = table.setup.challenge
    if challenge and same_name(challenge.name, old):
        challenge = replace(challenge, name=new)
    settings = table.setup.settings.renamed(old, new)
    table.adopt(replace(table.setup, settings=settings, challenge=challenge))


def leave_session(table: Table, session: str) -> None:
    """Let go of a session, so that it can be deleted or added to."""
    if table.pipeline.session == session:
        if table.pipeline.in_play:
            raise InputError("A game of that session is still being played; end it first.")
        table.pipeline.next_session()


def _source_meant(setup: Setup, typed: str) -> Source:
    """A page knows a stream only by the start of its address."""
    source, known = Source.parse(typed), setup.camera
    is_its_start = known and source.kind is SourceKind.STREAM and source.address == known.saved
    return known if known and is_its_start else source


def _source_to_open(table: Table, change: SettingsChange, source: Source | None) -> Source | None:
    """The source that is open is left alone, unless it is a video that is wanted again."""
    present, watching = table.setup.source, table.pipeline.watching
    if source and source != present:
        return source
    again = source and change.is_only_a_source and table.pipeline.has_ended
    for_real = change.start and table.setup.looking
    return present if watching and watching.is_a_file and (again or for_real) else None


def _ask_before_ending_the_game(table: Table, answer: Answer | None) -> None:
    setup = table.setup
    at_stake = table.pipeline.in_play and not (setup.looking or setup.is_demo)
    if at_stake and answer is not Answer.END_GAME:
        raise QuestionError(
            "A game is being played. End it, with no winner?",
            Choice(Answer.END_GAME, "End the game"),
        )


def _ask_before_taking_over(table: Table, answer: Answer | None) -> None:
    if table.has_camera and answer is not Answer.TAKE_OVER:
        from_a_phone = table.setup.source == PHONE
        other = "Another phone" if from_a_phone else "Another camera"
        ends_game = table.pipeline.in_game and not from_a_phone
        loss = " The game in progress would end." if ends_game else ""
        raise QuestionError(
            f"{other} is filming the table. Take over from it?{loss}",
            Choice(Answer.TAKE_OVER, "Take over"),
        )
