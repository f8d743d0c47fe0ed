"""What is sent to more than one route."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

from referee.cards import Card
from referee.errors import InputError
from referee.events import Action, Command, Pile
from session.errors import Answer
from session.storage.entries import Count, Player
from session.storage.search import Search

Id = Annotated[int, Meta(ge=0, lt=10**18)]


class CommandRequest(Struct, frozen=True, forbid_unknown_fields=True):
    action: Action
    call: Id | None = None
    card: str | None = None
    pile: Pile | None = None
    player: Player | None = None
    count: Count | None = None

    def command(self) -> Command:
        """Its time is for the session to give."""
        try:
            card = None if self.card is None else Card.parse(self.card)
        except ValueError as error:
            raise InputError(f"{error}.") from error
        return Command(0, self.action, self.call, card, self.pile, self.player, self.count)


class Answered(Struct, frozen=True):
    """A request that needs nothing but, perhaps, the answer to a question."""

    answer: Answer | None = None


class SearchQuery(Struct, frozen=True):
    q: str = ""
    player: Id | None = None
    starred: bool = False
    page: Annotated[int, Meta(lt=10**9)] = 1

    @property
    def search(self) -> Search:
        return Search(self.q, self.player, self.starred)
