"""Picking up a match that was cut short."""

from __future__ import annotations

from dataclasses import replace

from msgspec import structs

from referee.errors import InputError
from session.names import Names, same_name
from session.storage import matches
from session.storage.head_starts import cards_for
from session.storage.history import MatchLine, match_line, newest_live_game
from session.storage.journal import Journal
from session.storage.settings import Settings, read_settings, rules_saved_since
from session.storage.store import Store
from session.table.people import Seating
from session.table.table import Table


class Offer(MatchLine, frozen=True):
    """A match that can be resumed, with the session of its last game and who sat where in it."""

    session: str
    names: Names


def unfinished_match(store: Store, match_id: int | None = None) -> Offer | None:
    """That match or the newest live one, if it is undecided and no other copy is refereeing it."""
    with store.reading() as db:
        game = newest_live_game(db, match_id)
        match = match_line(db, game.match) if game else None
    if game is None or match is None or match.winner or match.ended:
        return None
    if match.form == matches.SINGLE and game.result:
        return None
    try:
        store.claim(game.session).release()
    except InputError:
        return None
    return Offer(**structs.asdict(match), session=game.session, names=game.names)


def decline(table: Table, offer: Offer) -> None:
    with table.store.writing() as db:
        matches.end_match(db, offer.id)


def resume(table: Table, offer: Offer) -> None:
    """Seat the match's players, and carry its last session on."""
    if not table.pipeline.is_running or table.setup.is_demo:
        raise InputError("Choose a camera first; then resume the match.")
    if table.setup.challenge and table.pipeline.in_play:
        raise InputError("End the game against the computer first; then resume the match.")
    journal = Journal.take_up(table.store, offer.session)
    try:
        settings = _settings_for(journal, table.setup.settings)
        people = table.setup.against(None).started()
        table.resume(replace(people, settings=settings, series=journal.lineup.series), journal)
    except InputError:
        journal.close()
        raise
    if (settings.names, settings.rules) != (offer.names, journal.session.rules):
        table.dismiss_result()


def _settings_for(journal: Journal, now: Settings) -> Settings:
    """Seats and rules stay as they were last set. Anybody else makes way."""
    then, session = journal.lineup, journal.session
    seating = Seating.between(then.names, now.names)
    with journal.store.reading() as db:
        # Rules that only a flag had set were never saved, and live on in the session.
        is_untouched = now.rules == read_settings(db).rules
        is_unsaved = is_untouched and not rules_saved_since(db, session.started)
        rules = session.rules if is_unsaved else now.rules
        if any(each.old and not same_name(each.old, each.new) for each in seating.changes):
            rules = replace(rules, cards=cards_for(db, then.names, sum(rules.cards)))
            return structs.replace(now, names=then.names, swapped=then.swapped, rules=rules)
    swapped = then.swapped ^ seating.swapped if any(then.names) else now.swapped
    return structs.replace(now, swapped=swapped, rules=rules)
