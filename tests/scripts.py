"""Games written as text: ``time pile card [player] [flags] [landed=0.9]; ...``."""

import json
from dataclasses import replace

from referee.cards import Card
from referee.events import Action, Change, Command, Origin, Pile, Sighting, Tick, View, known_at
from referee.referee import Referee
from referee.rules import Rules
from session.storage.entries import Log, to_entry

NAMES = ("<b>Zoë</b>", "李")
START = "0 left 5H side; 0.2 right 9C side;"
# With these rules a game is three cards long.
SHORT = Rules("short", cards=(3, 3), side_pile=22)
WON = START + "1 left 6S 1; 1.5 right 10D 2; 2 left 7D 1; 2.5 left 8C 1;"


def sighting(line):
    time, pile, shown, *words = line.split()
    view = View(shown) if shown in set(View) else View.CARD
    chances = {
        key: json.loads(value) for key, _, value in (w.partition("=") for w in words) if value
    }
    if "origins" in chances:
        chances["origins"] = tuple(chances["origins"])
    return Sighting(
        float(time),
        Pile(pile),
        view,
        Card.parse(shown) if view is View.CARD else None,
        next((int(word) for word in words if word.isdigit()), None),
        next((Origin(word) for word in words if word in set(Origin)), Origin.UNKNOWN),
        frame=1 / 30 if "camera" in words else None,
        **{flag: flag in words for flag in ("doubtful", "followed", "found", "revises", "virtual")},
        **chances,
    )


def sightings(script):
    return [sighting(line) for line in script.split(";") if line.strip()]


def go_on(referee, script, until=None):
    """Feed the script. The log ends there, unless the clock is to run on ``until`` a time."""
    for each in sightings(script):
        referee.run_clock_to(each.time)
        referee.feed(each)
    if until is None:
        referee.feed(Tick(known_at(referee.events[-1]), final=True))
    else:
        referee.run_clock_to(until)
    return referee


def play(script, until=None, rules=None, **settings):
    return go_on(Referee(replace(rules or Rules(), **settings)), script, until)


def said(referee, skip=2):
    """The standing calls in order of time, less the two starting flips."""
    calls = sorted(referee.standing(), key=lambda call: call.time)[skip:]
    return ", ".join(f"{call.kind} {call.card or call.player or ''}".strip() for call in calls)


def heard(referee, kind):
    """Every call of a kind that was made, withdrawn or not."""
    return [call for call in referee.calls.values() if call.kind == kind]


def command(referee, action, about=None, card=None, pile=None, player=None):
    """``about`` is the card, or the kind, of the standing call in question."""
    call = about and next(c.id for c in referee.standing() if about in (str(c.card), c.kind))
    time = known_at(referee.events[-1])
    return Command(
        time, Action(action), call, card and Card.parse(card), pile and Pile(pile), player
    )


def tell(referee, *what, **details):
    referee.feed(command(referee, *what, **details))
    return referee


def stored(referee):
    """Its log, as it is read back from the entries."""
    again, items = Referee(referee.rules), []
    for event in referee.events:
        items += [event, *again.feed(event), *map(Change, again.amended)]
    return Log.read(map(to_entry, items))
