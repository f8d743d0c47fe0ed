"""Changing the set-up of the live table. A match never ends as a side effect: it is asked first."""

from __future__ import annotations

from dataclasses import replace

from msgspec import structs

from referee.errors import InputError
from session.errors import Answer, QuestionError
from session.names import likeness
from session.pipeline.sources import DEMO, PHONE, open_source
from session.storage import matches
from session.storage.head_starts import remember_head_start
from session.storage.settings import Settings, save_changes
from session.table.changes import SettingsChange
from session.table.planning import Plan, plan_change
from session.table.seating import rename_in_match
from session.table.table import Table
from vision.sources.feeds import FileFeed


class Setup:
    """``saved`` is the settings as this copy last read or wrote them, without any flag's."""

    def __init__(self, table: Table, saved: Settings) -> None:
        self._table, self.saved = table, saved

    def configure(self, change: SettingsChange, remote: bool = False) -> None:
        """Apply and remember a change. If it is refused or raises a question, nothing changes.

        A ``remote`` device is asked before it takes the picture away from another camera.
        """
        table, old = self._table, self._table.settings
        with table.store.reading() as db:
            plan = plan_change(db, old, change, matches.open_match(db, table.series))
        source = self._source_to_open(change)
        if source and remote:
            self._check_takeover(change.answer)
        feed = open_source(source) if source else None
        try:
            self._remember(plan)
        finally:
            if plan.ends_match:
                table.series = matches.new_series()
            if source and feed:
                table.settings = plan.settings
                table.challenge = None if source == DEMO else table.challenge
                table.watch(source, feed, change.look and not change.start)
            else:
                self._apply(plan, change)

    def use_phone(self, phone: str, answer: Answer | None) -> None:
        """Make one phone the camera. Taking over from another phone leaves the game as it is."""
        if self._table.phone != phone:
            self._check_takeover(answer)
            self.configure(SettingsChange(PHONE))
            self._table.phone = phone

    def end_match(self) -> None:
        table = self._table
        with table.store.writing() as db:
            match = matches.open_match(db, table.lineup.series)
            if match is None:
                raise InputError("No match is being played.")
            matches.end_match(db, match.id)
        table.new_match()
        table.dismiss_result()
        table.change(table.settings)

    def follow_player(self, old: str, new: str | None) -> None:
        self.saved = self.saved.renamed(old, new)
        table = self._table
        if table.challenge and likeness(table.challenge.name, old) > 1:
            table.challenge = replace(table.challenge, name=new)
        table.change(table.settings.renamed(old, new))

    def remember_people(self) -> None:
        """Save who is at the table, after a resumed match has seated them."""
        now = self._table.settings
        saved = structs.replace(self.saved, names=now.names, swapped=now.swapped)
        with self._table.store.writing() as db:
            save_changes(db, self.saved, saved)
        self.saved = saved

    def _check_takeover(self, answer: Answer | None) -> None:
        table = self._table
        if table.has_camera and answer is not Answer.TAKE_OVER:
            other = "Another phone" if table.source == PHONE else "Another camera"
            loss = " The game in progress would end." if table.in_game and not table.phone else ""
            raise QuestionError(
                f"{other} is filming the table. Take over from it?{loss}",
                {Answer.TAKE_OVER: "Take over"},
            )

    def _source_to_open(self, change: SettingsChange) -> str | None:
        """The source that is open is left alone, unless it is a file that is wanted again."""
        table = self._table
        if change.source and not table.is_watching(change.source):
            return change.source
        again = change.source and change.is_only_a_source and table.finished
        for_real = change.start and table.looking
        return table.source if isinstance(table.feed, FileFeed) and (again or for_real) else None

    def _apply(self, plan: Plan, change: SettingsChange) -> None:
        table, old, new = self._table, self._table.settings, plan.settings
        moved_on = plan.new_people or (old.swapped, old.rules) != (new.swapped, new.rules)
        if moved_on or change.start or (old.names != new.names and not plan.renamings):
            table.dismiss_result()
        table.change(new)
        looking = not change.start and (table.looking or (change.look and not table.in_play))
        if looking != table.looking:
            table.looking = looking
            table.next_session()

    def _remember(self, plan: Plan) -> None:
        old, new, match = self._table.settings, plan.settings, plan.match
        changed = {
            key: value for key, value in structs.asdict(new).items() if value != getattr(old, key)
        }
        saved = structs.replace(self.saved, **changed)
        if not changed:
            return
        with self._table.store.writing() as db:
            if match:
                for renaming in plan.renamings:
                    rename_in_match(db, match, old.swapped, renaming)
                if plan.new_length:
                    matches.change_length(db, match.id, new.rules)
                if plan.ends_match:
                    matches.end_match(db, match.id)
            if (old.names, old.rules.cards) != (new.names, new.rules.cards):
                remember_head_start(db, new.names, new.rules.cards)
            save_changes(db, self.saved, saved)
        self.saved = saved
