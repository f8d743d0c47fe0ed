"""Takes a stretch of the log through the games, and goes back when vision revises a card."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from referee.calling.rulings import Ruling, Subject
from referee.corrections import Amendments
from referee.events import Action, Command, Event, Sighting, Tick, watched_until
from referee.game import Game, Said
from referee.games import Games
from referee.revisions import Revisions

_SNAPSHOTS = 100  # cards that a revision can reach back


class Judge:
    """``games`` is the table after the last event that it has taken."""

    def __init__(self, events: Sequence[Event], games: Games, amendments: Amendments) -> None:
        self.games, self.amendments = games, amendments
        self._events, self._revisions = events, Revisions()
        self._snapshots: dict[int, Games] = {}  # just before each recent card of the latest game

    def take_all(self, places: range) -> None:
        """Judge events that are all known already, so that none needs going back over."""
        for place in places:
            if isinstance(event := self._events[place], Sighting):
                self._revisions.note(place, event)
        for place in places:
            self._take(place)

    def take_next(self, place: int) -> list[Game]:
        """Judge the log's newest event. Returns the games that it has ended by starting another."""
        event, first = self._events[place], place
        if isinstance(event, Sighting):
            first = self._revisions.note(place, event)
        if first not in self._snapshots:
            return [game] if (game := self._take(place)) else []
        earlier, self.games = self.games.game, self._snapshots[first].snapshot()
        finished = [game for each in range(first, place + 1) if (game := self._take(each))]
        if earlier:
            self.games.recall(earlier)
        return finished

    def take_afterthoughts(self, places: Iterable[int]) -> None:
        """Obey the corrections that were given once the next game had begun."""
        for place in places:
            self._obey(place)

    def said(self, game: Game) -> Said:
        said, struck = game.said(), self.amendments.struck
        if not struck:
            return said

        def kept(rulings: Iterable[Ruling]) -> dict[Subject, Ruling]:
            return {each.subject: each for each in rulings if (each.kind, each.cause) not in struck}

        return Said(kept(said.settled.values()), kept(said.recent.values()))

    def _take(self, place: int) -> Game | None:
        event, games = self._events[place], self.games
        if isinstance(event, Sighting) and event.card and not event.revises:
            self._snapshot(place)
        games.advance(watched_until(event))
        self._obey(place)
        if isinstance(event, Sighting):
            if not (sighting := self._revisions.latest(place, event)).revises:
                games.sight(place, self.amendments.amended(place, sighting))
        elif isinstance(event, Tick) and event.final:
            games.finish()
        elif isinstance(event, Command) and event.action in (Action.PAUSE, Action.RESUME):
            games.obey(place, event)
        finished, games.finished = games.finished, None
        if finished and games.game:
            self._forget_before(games.game.number)
        return finished

    def _obey(self, place: int) -> None:
        for cause, card in self.amendments.added_before(place):
            self.games.add(cause, card)
        if command := self.amendments.commands.get(place):
            self.games.obey(place, command)

    def _snapshot(self, place: int) -> None:
        self._snapshots[place] = self.games.snapshot()
        if len(self._snapshots) > _SNAPSHOTS:
            del self._snapshots[min(self._snapshots)]

    def _forget_before(self, place: int) -> None:
        self._snapshots = {at: games for at, games in self._snapshots.items() if at >= place}
        self._revisions.forget_before(place)
