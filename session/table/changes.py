"""A request to change the set-up. Whatever it leaves out stays as it is."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from referee.errors import InputError
from referee.rules import Rules
from session.errors import Answer
from session.names import Names, clean_names
from session.pipeline.sources import DEMO, Source
from session.storage.settings import Gigabytes, PilePlaces, Recording, Settings, Voice
from vision.reading.letters import Letters

_PILES_APART = 0.03  # shares of the picture; nearer than this, two markers are on one pile

Typed = Annotated[str, Meta(min_length=1, max_length=2000, pattern=r"^[^\x00-\x1f\x7f]*\Z")]
RuleSettings: TypeAlias = dict[str, object]  # as in a rules file; the referee checks them


class SettingsChange(Struct, frozen=True, forbid_unknown_fields=True):
    source: Typed | UnsetType | None = UNSET
    look: bool = False  # show the source, but keep nothing until ``start``
    start: bool = False
    names: Names | UnsetType = UNSET
    swap: bool = False
    rules: RuleSettings | UnsetType = UNSET  # what it leaves out is standard
    rule_changes: RuleSettings = {}  # what it leaves out stays
    recording: Recording | UnsetType = UNSET
    video_gigabytes: Gigabytes | UnsetType = UNSET
    piles: PilePlaces | UnsetType | None = UNSET
    voice: Voice | UnsetType = UNSET
    letters: Letters | UnsetType | None = UNSET  # None has them worked out
    answer: Answer | None = None

    @property
    def is_only_a_source(self) -> bool:
        return self == SettingsChange(self.source, self.look, answer=self.answer)

    @property
    def chooses_the_picture(self) -> bool:
        return self.source is not UNSET or self.look

    def applied_to(self, old: Settings, source: Source | None) -> Settings:
        """The settings as asked for, before any swap. Raises InputError if they are bad.

        ``source`` is this change's own, parsed. The demo is never remembered.
        """
        saved = None if self.source is None else old.source
        if source and source != DEMO:
            saved = source.saved
        rules = old.rules if self.rules is UNSET else Rules().changed(self.rules)
        piles = old.piles if saved == old.source else None
        return structs.replace(
            old,
            source=saved,
            names=old.names if self.names is UNSET else clean_names(self.names),
            rules=rules.changed(self.rule_changes) if self.rule_changes else rules,
            recording=self.recording or old.recording,
            video_gigabytes=self.video_gigabytes or old.video_gigabytes,
            voice=self.voice or old.voice,
            letters=old.letters if self.letters is UNSET else self.letters,
            piles=piles if self.piles is UNSET else _apart(self.piles),
        )


def _apart(piles: PilePlaces | None) -> PilePlaces | None:
    if piles and sum(abs(a - b) for a, b in zip(*piles, strict=True)) < _PILES_APART:
        raise InputError("The two piles are in the same place; drag them apart.")
    return piles
