"""Live, restored and replayed logs give the same calls, whatever is in them."""

import random
from dataclasses import replace

import pytest

from benchmarks.bot_games import SLOPPY
from models.training.bots import perfect_sightings, play_game
from referee.cards import DECK, JOKER
from referee.errors import InputError
from referee.events import Action, Command, Origin, Pile, Sighting, Tick, View
from referee.referee import Referee
from referee.rules import Rules
from referee.summary import summarise_games
from tests.scripts import START, heard, play, said, stored

SMALL_GAMES = [
    Rules(cards=(3, 3), side_pile=1),
    Rules(cards=(4, 3), side_pile=0, restart="bottom-card", runs=True),
    Rules(cards=(7, 7), side_pile=0, flips_from="own-pile", tops_stay=True),
    Rules(cards=(4, 3), rounds=True, stock=2),
]


def any_event(chance, time, referee):
    pile, card = chance.choice(list(Pile)), chance.choice([*DECK[:16], JOKER])
    player = chance.choice([None, 1, 2])
    flags = {flag: chance.random() < 0.2 for flag in ("doubtful", "found", "revises", "virtual")}
    filmed = {"frame": 0.03, "landed": chance.random(), "origins": (0.5, 0.1, 0.4)}
    seen = Sighting(time, pile, View.CARD, card, player, chance.choice(list(Origin)), **flags)
    earlier = chance.choice([seen, *(e for e in referee.events if isinstance(e, Sighting))])
    call = chance.choice([None, *referee.calls][-12:])
    return chance.choice(
        [
            seen,
            replace(seen, **filmed),
            replace(earlier, card=card, view=View.CARD, revises=True, seen_at=time),
            Sighting(time, pile, View.CLEAR, revises=True),
            Sighting(time, pile, chance.choice(list(View)[1:]), player=player),
            *[Command(time, chance.choice(list(Action)), call, card, pile, player)] * 3,
            Tick(time, final=chance.random() < 0.2),
        ]
    )


def muddled_session(seed):
    """Short bot games, with events of every kind thrown in."""
    chance = random.Random(seed)
    referee, start = Referee(chance.choice(SMALL_GAMES)), 0.0
    for game in range(3):
        for seen in list(perfect_sightings(play_game(referee.rules, seed + game, SLOPPY)))[:12]:
            time = start + seen.time
            referee.feed(replace(seen, time=time))
            while chance.random() < 0.45:
                event = any_event(chance, time, referee)
                try:
                    referee.feed(event)
                except InputError:
                    assert isinstance(event, Command)
        referee.feed(Command(time, Action.RESUME))
        for pile in Pile:
            referee.feed(Sighting(time + 1, pile, View.EMPTY))
        start = time + 10
    return referee


def unnumbered(calls):
    return sorted((replace(call, id=0, called_at=0.0) for call in calls), key=repr)


@pytest.mark.parametrize("seed", range(20))
def test_any_log_gives_the_same_calls_live_replayed_and_restored(seed):
    live = muddled_session(seed)
    replayed = Referee(live.rules)
    for event in live.events:
        replayed.feed(event)
    restored = stored(live).referee(live.rules)
    assert (replayed.calls, replayed.withdrawn) == (live.calls, live.withdrawn)
    assert unnumbered(restored.rulings()) == unnumbered(live.standing()) != []
    assert restored.standing() == live.standing()
    assert all(game.start <= game.end for game in summarise_games(live.standing(), live.rules))


def test_a_second_retraction_in_a_row_is_obeyed():
    hovered = "1 left 6S 1 hand camera; 1.2 left 7S 2 hand camera;"
    retracted = "1.4 left clear revises; 1.5 left clear revises; 2 left 4S 2 hand camera"
    game = play(START + hovered + retracted)
    assert said(game) == "play 4S"
    assert not heard(game, "foul")
