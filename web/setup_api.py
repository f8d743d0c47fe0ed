"""Routes for the set-up: the source, the players and the rules."""

from __future__ import annotations

from msgspec import Struct

from referee.errors import InputError
from referee.rules import Rules
from session.exchange.rule_choices import RuleChoices, rule_choices
from session.names import Names
from session.presets import load_preset, presets
from session.reports.fair_cards import FairCards, fair_cards
from session.storage.settings import PilePlaces, Recording, Voice
from session.table import commands
from session.table.changes import RuleSettings, SettingsChange
from vision.reading.letters import COURT_LETTERS, Letters
from vision.sources.webcams import list_webcams
from web.context import parts, store
from web.guards import from_network, only_on_this_computer
from web.routes import Routes, body

routes = Routes("setup")


class Camera(Struct, frozen=True):
    number: int
    name: str


class Deck(Struct, frozen=True):
    letters: Letters
    courts: tuple[str, str, str]  # the letters of its jack, queen and king


class SettingsReply(Struct, frozen=True):
    """Other devices are told neither the ``source`` nor the ``cameras``."""

    source: str | None
    names: Names
    rules: Rules
    recording: Recording
    video_gigabytes: float
    piles: PilePlaces | None
    voice: Voice
    letters: Letters | None
    decks: list[Deck]
    fair_cards: FairCards | None
    cameras: list[Camera]
    local: bool


class Preset(Struct, frozen=True):
    about: str
    settings: Rules


class RulesReply(Struct, frozen=True):
    presets: list[Preset]
    explanation: list[str]


class Explanation(Struct, frozen=True):
    explanation: list[str]
    problem: str | None


@routes.get("/settings")
def settings() -> SettingsReply:
    setup, local = parts().live.table.setup, not from_network()
    now, source = setup.settings, setup.source or setup.camera
    with store().reading() as db:
        fair = fair_cards(db, now.names, sum(now.rules.cards))
    return SettingsReply(
        source.shown if source and local else None,
        now.names,
        now.rules,
        now.recording,
        now.video_gigabytes,
        now.piles,
        now.voice,
        now.letters,
        [Deck(letters, courts) for letters, courts in COURT_LETTERS.items()],
        fair,
        [Camera(webcam.number, webcam.name) for webcam in list_webcams()] if local else [],
        local,
    )


@routes.post("/settings", phones=True)
def change_settings() -> SettingsReply:
    live, change = parts().live, body(SettingsChange)
    now = live.table.setup.settings
    if (
        change.chooses_the_picture
        or (change.recording or now.recording) != now.recording
        or (change.video_gigabytes or now.video_gigabytes) != now.video_gigabytes
    ):
        only_on_this_computer()
    live.ask(commands.change_settings, change)
    return settings()


@routes.get("/rules")
def rule_presets() -> RulesReply:
    listed = [Preset(about, load_preset(name)) for name, about in presets().items()]
    return RulesReply(listed, parts().live.board.read().rules.explanation())


@routes.get("/rules/choices")
def choices() -> RuleChoices:
    return rule_choices(parts().live.table.setup.settings.rules)


@routes.post("/rules/explanation", phones=True)
def explain_rules() -> Explanation:
    """Rules that do not add up yet are an ordinary state of the form, not a failed request."""
    wanted = body(RuleSettings)
    try:
        return Explanation(Rules().changed(wanted).explanation(), None)
    except InputError as error:
        return Explanation([], str(error))
