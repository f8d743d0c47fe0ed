"""The one path that every frame takes, live or from a file: vision, referee, journal, recorder."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from referee.events import LANDINGS, Call, Change, Command, Event, Pile, Sighting, Tick, View
from referee.referee import Referee
from referee.state import State
from session.opponent.computer import Computer
from session.recording.filming import Filming
from session.recording.pictures import save_picture
from session.recording.virtual_cards import with_virtual_cards
from session.storage.journal import PLAYED, Journal
from session.storage.settings import Settings
from vision.frames import Frame
from vision.health import Loss
from vision.table import TableWatcher

_PICTURE = 0.85  # card lengths round a pile's centre in the picture that is kept of it

E = TypeVar("E", bound=Event)


def shifted(event: E, offset: float) -> E:
    if isinstance(event, Sighting) and event.seen_at is not None:
        event = replace(event, seen_at=round(event.seen_at + offset, 3))
    return replace(event, time=round(event.time + offset, 3))


class Refereeing:
    """A referee at work, with a journal if the session is kept.

    ``offset`` is added to the frames' times to give the session's.
    """

    def __init__(
        self, watcher: TableWatcher, referee: Referee | Journal, offset: float = 0.0
    ) -> None:
        self.watcher, self.offset = watcher, offset
        self.journal = referee if isinstance(referee, Journal) else None
        self.filming: Filming | None = None
        self.computer: Computer | None = None
        self.shown: Frame | None = None  # the latest frame, with any virtual cards drawn in
        self.time = offset
        self._listener = referee
        self._last_cards: dict[Pile, tuple[int, float]] = {}  # place in the log, and time
        self._state = (self.referee, len(self.referee.events), self.referee.state())
        self._game: int | None = None  # the number of the last that the watcher was told of

    @property
    def referee(self) -> Referee:
        return self._listener.referee if isinstance(self._listener, Journal) else self._listener

    @property
    def state(self) -> State:
        """The referee's, which changes only with its log."""
        referee, logged, state = self._state
        if referee is not self.referee or logged != len(referee.events):
            state = self.referee.state()
            self._state = (self.referee, len(self.referee.events), state)
        return state

    def calls(self) -> list[Call]:
        """Of the latest game, in the order made, withdrawn or not."""
        game = self.state.game
        return [call for call in self.referee.calls.values() if game and call.game == game.number]

    def has_play(self) -> bool:
        """Whether the latest game is more than its starting cards."""
        withdrawn = self.referee.withdrawn
        return any(call.kind in PLAYED and call.id not in withdrawn for call in self.calls())

    def this_deal(self) -> list[Event]:
        """The events of the game that is on, or else those since the piles were cleared."""
        events, game = self.referee.events, self.state.game
        if game and not game.over:
            return events[game.number :]
        last = max((call.cause for call in self.calls() if call.kind in LANDINGS), default=-1)
        cleared = set() if game else set(Pile)
        deal: list[Event] = []
        for event in events[last + 1 :]:
            if isinstance(event, Sighting):
                cleared |= {event.pile} if event.view in (View.EMPTY, View.BACK) else set()
                deal += [event] if event.pile in cleared else []
        return deal

    def see(self, frame: Frame) -> list[Change]:
        self._brief_the_watcher()
        self.time = round(frame.time + self.offset, 3)
        sightings = [shifted(sighting, self.offset) for sighting in self.watcher.see(frame)]
        changes = []
        for sighting in sightings:
            changes += self._hear(sighting)
            self._note_picture(frame, sighting)
        changes += self._hear(Tick(self.time))
        self.shown = frame
        if self.computer:
            changes += self._let_play(self.computer, frame)
        if self.filming:
            game = self.state.game
            self.filming.note(sightings, self.time)
            self.filming.film(
                self.shown, self.time, self.watcher, game.number if game and not game.over else None
            )
        return changes

    def lose_picture(self, loss: Loss = Loss.NO_FRAMES) -> None:
        for sighting in self.watcher.lose_picture(loss):
            self._hear(replace(shifted(sighting, self.offset), seen_at=self.time))

    def obey(self, command: Command) -> list[Change]:
        return self._hear(replace(command, time=self.time))

    def feed(self, event: Event) -> list[Change]:
        return self._listener.feed(event)

    def catch_up(self, events: Iterable[Event]) -> None:
        """Take over what was seen in another session, but not its commands or its computer."""
        for event in events:
            if isinstance(event, Tick) or (isinstance(event, Sighting) and not event.virtual):
                self._hear(event)

    def finish(self) -> None:
        """The frames have ended: settle the waiting calls, and close the video."""
        self.feed(Tick(self.time, final=True))
        self.close_video()

    def record(self, settings: Settings, lossless: bool = False) -> None:
        """Start, stop or change the recording, as the settings say."""
        self.close_video()
        journal = self.journal
        if journal:
            self.filming = Filming(journal.store, journal.session, settings, self.time, lossless)

    def close_video(self) -> None:
        if self.filming:
            self.filming.close()

    def _brief_the_watcher(self) -> None:
        state = self.state
        self.watcher.piles_expected = state.piles_expected
        if state.game and state.game.number != self._game:
            if self._game is not None:
                self.watcher.begin_a_game()
            self._game = state.game.number

    def _hear(self, event: Event) -> list[Change]:
        if self.computer is None:
            return self.feed(event)
        return (
            self.computer.see(event) if isinstance(event, Sighting) else self.computer.tell(event)
        )

    def _let_play(self, computer: Computer, frame: Frame) -> list[Change]:
        table, logged = self.watcher.state(), len(self.referee.events)
        approached = [pile for pile, seen in table.piles.items() if seen.approaching]
        changes = computer.act(self.time, approached, blind=table.loss is not None)
        self.shown = with_virtual_cards(frame, computer.on_top(), table)
        for cause, event in enumerate(self.referee.events[logged:], logged):
            if isinstance(event, Sighting):
                self._keep_picture(self.shown, event.pile, cause)
        return changes

    def _note_picture(self, frame: Frame, sighting: Sighting) -> None:
        """Keep what the pile looked like; a later, surer reading of the card replaces it."""
        if sighting.card and not sighting.revises:
            self._last_cards[sighting.pile] = (len(self.referee.events) - 1, sighting.time)
        cause, landed = self._last_cards.get(sighting.pile, (0, None))
        if sighting.card and sighting.time == landed:
            self._keep_picture(frame, sighting.pile, cause)

    def _keep_picture(self, frame: Frame, pile: Pile, cause: int) -> None:
        if self.journal and (box := self.watcher.box_around(frame, [pile], _PICTURE)):
            save_picture(self.journal.store, self.journal.session.id, cause, frame.cropped(box))
