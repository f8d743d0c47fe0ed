"""Picking up a match that was cut short."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime

from msgspec import structs

from referee.errors import InputError
from referee.events import Pile, Sighting, View
from referee.summary import summarise_games
from session.names import Names
from session.pipeline.refereeing import Refereeing, shifted
from session.storage import matches
from session.storage.head_starts import cards_for
from session.storage.history import MatchLine, match_line, newest_live_game
from session.storage.journal import Journal
from session.storage.settings import Settings, read_settings, rules_saved_since
from session.storage.store import Store
from session.table.seating import Seating, is_same_person, rename_in_match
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


def decline(store: Store, offer: Offer) -> None:
    with store.writing() as db:
        matches.end_match(db, offer.id)


def resume(table: Table, offer: Offer) -> None:
    """Carry the match's last session on, with all that the table has seen since the restart.

    The time in between counts as a lost picture.
    """
    if table.feed is None or table.finished or table.is_simulated:
        raise InputError("Choose a camera first; then resume the match.")
    journal, fresh = Journal.take_up(table.store, offer.session), table.refereeing
    try:
        settings = _settings_for(journal, offer, table.settings)
    except BaseException:
        journal.close()
        raise
    last = journal.time
    elapsed = (datetime.now(UTC) - journal.session.started).total_seconds()
    offset = max(elapsed - fresh.time, last + 1)
    table.challenge = None
    table.looking, table.series, table.settings = False, journal.lineup.series, settings
    table.sit(
        Refereeing(fresh.watcher, journal, round(offset + fresh.offset, 3)),
        round(fresh.time + offset, 3),
    )
    table.rules_changed_at = last
    if (settings.names, settings.rules) != (journal.lineup.names, journal.session.rules):
        table.dismiss_result()
    table.change(settings)
    for pile in Pile:
        table.refereeing.feed(Sighting(last, pile, View.LOST))
    table.refereeing.catch_up(shifted(event, offset) for event in fresh.referee.events)
    table.follow_rules()
    fresh.close_video()
    if fresh.journal:
        games = summarise_games(fresh.referee.standing(), fresh.referee.rules)
        fresh.journal.close(discard=not any(game.result for game in games))


def _settings_for(journal: Journal, offer: Offer, now: Settings) -> Settings:
    """Seats, spellings and rules stay as they were last set. Other people make way."""
    then, session = journal.lineup, journal.session
    seating = Seating.between(then.names, now.names)
    with journal.store.writing() as db:
        match = matches.find_match(db, offer.id)
        # Rules that only a flag had set were never saved, and live on in the session.
        unsaved = now.rules == read_settings(db).rules and not rules_saved_since(
            db, session.started
        )
        rules = session.rules if unsaved else now.rules
        if not all(is_same_person(db, match, change) for change in seating.changes):
            rules = replace(rules, cards=cards_for(db, then.names, sum(rules.cards)))
            return structs.replace(now, names=then.names, swapped=then.swapped, rules=rules)
        for change in seating.changes:
            rename_in_match(db, match, then.swapped, change)
    swapped = then.swapped ^ seating.swapped if any(then.names) else now.swapped
    return structs.replace(now, swapped=swapped, rules=rules)
