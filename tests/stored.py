"""Putting scripted games into a data folder."""

from dataclasses import replace
from random import Random

from referee.cards import DECK, Card
from referee.events import Tick
from referee.rules import Rules
from session.storage.journal import Journal
from session.storage.matches import Lineup
from session.storage.sessions import Session, SessionKind
from session.storage.settings import Settings, save_changes
from session.table.people import Seating
from tests.scripts import START, sightings


def won_by(player, loser_plays=1, cards=20):
    """A whole game in which the winner had ``cards``, up to the clearing of the table."""
    loser = [
        f"{0.5 + n / 10} right {card} {3 - player}" for n, card in enumerate(["8C", "7C", "6C"])
    ]
    ascent = [Card((5 + n) % 13 + 1, "SDH"[n // 13]) for n in range(cards)]
    winner = [f"{1 + n * 10 / cards:.2f} left {card} {player}" for n, card in enumerate(ascent)]
    return START + ";".join([*loser[:loser_plays], *winner, "13 left empty; 13 right empty"])


def dealt(deal, winner):
    """A whole game, whose cards differ with the number of the ``deal``."""
    chance, unplayed = Random(deal), [card for card in DECK if str(card) not in ("5H", "9C")]
    top, plays = Card.parse("5H"), []
    for number in range(20):
        top = chance.choice([card for card in unplayed if Rules().fits(card, top)])
        unplayed.remove(top)
        plays.append(f"{1 + number / 2} left {top} {winner}")
    return START + ";".join([*plays, "13 left empty; 13 right empty"])


def store_session(store, rules, *games, kind=SessionKind.LIVE):
    """Each game is a pair of its names and its script. Returns the session's id."""
    journal = Journal(store, Session.begin(kind, "test", rules), Lineup())
    for number, (names, script) in enumerate(games):
        swapped = journal.lineup.swapped ^ Seating.between(journal.lineup.names, names).swapped
        journal.lineup = replace(journal.lineup, names=names, swapped=swapped)
        events = [replace(each, time=each.time + 20 * number) for each in sightings(script)]
        for event in [*events, Tick(20 * number + 19, final=True)]:
            journal.feed(event)
        journal.write()
    journal.close()
    return journal.session.id


def store_log(store, judged, names):
    """Store the events of a referee that has finished."""
    journal = Journal(store, Session.begin(SessionKind.LIVE, "test", judged.rules), Lineup(names))
    for event in judged.events:
        journal.feed(event)
    journal.write()
    journal.close()


def save_settings(store, **settings):
    with store.writing() as db:
        save_changes(db, Settings(), Settings(**settings))
