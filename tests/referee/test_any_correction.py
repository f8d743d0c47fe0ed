"""Random corrections over whole evenings."""

import random
from dataclasses import replace

import pytest

from benchmarks.bot_games import HOUSE_RULES, SLOPPY, referee_sightings
from benchmarks.slips import with_slips
from models.training.bots import perfect_sightings, play_game
from referee.cards import DECK
from referee.events import LANDINGS, RESULTS, Action, Command, Kind, Pile, known_at
from referee.rules import Rules
from referee.summary import summarise_games
from session.presets import load_rules
from session.reports.call_words import fixes
from tests.scripts import stored

RULES = [
    Rules(cards=(8, 8), side_pile=2),
    replace(HOUSE_RULES["own-pile"], cards=(12, 12)),
    Rules(cards=(8, 8), side_pile=1, restart="bottom-card"),
]


def evening(rules, seed):
    seen, start = [], 0
    for game in range(3):
        moves = play_game(rules, 3 * seed + game, SLOPPY)
        told = with_slips(moves, [], seed) if seed % 2 else perfect_sightings(moves)
        seen += [replace(each, time=round(start + each.time, 3)) for each in told]
        start = seen[-1].time + 25
    return referee_sightings(seen, rules)


def any_correction(chance, referee):
    call = chance.choice([call for call in referee.standing() if fixes(call)])
    card, pile, player = chance.choice(DECK), chance.choice(list(Pile)), chance.choice([1, 2])
    action = chance.choice(fixes(call))
    return call, Command(known_at(referee.events[-1]), action, call.id, card, pile, player)


def cards_of(referee, game):
    calls = (call for call in referee.standing() if call.game == game and call.kind in LANDINGS)
    return {call.cause: call for call in calls}


@pytest.mark.parametrize("seed", range(10))
def test_no_other_game_changes_and_no_card_loses_its_call_or_its_player(seed):
    chance, referee = random.Random(seed), evening(RULES[seed % 3], seed)
    for _ in range(8):
        if chance.random() < 0.3:
            referee = stored(referee).referee(referee.rules)
        call, command = any_correction(chance, referee)
        others = [each for each in referee.standing() if each.game != call.game]
        before, place = cards_of(referee, call.game), len(referee.events)
        referee.feed(command)
        after = cards_of(referee, call.game)
        assert [each for each in referee.standing() if each.game != call.game] == others
        if command.action is Action.ADD_CARD:
            assert after[place].card == command.card
        elif call.kind in LANDINGS:
            assert (call.cause in after) == (command.action is not Action.REMOVE)
        for cause, old in before.items():
            if cause != call.cause and old.kind is Kind.PLAY and old.player:
                assert after[cause].player == old.player or after[cause].kind is Kind.FLIP


@pytest.mark.parametrize("seed", range(4))
def test_the_table_and_the_summary_have_one_count(seed):
    chance, referee = random.Random(seed), evening(RULES[0], seed)
    for _ in range(8):
        referee.feed(any_correction(chance, referee)[1])
        end = summarise_games(referee.standing(), referee.rules)[-1].moments[-1]
        one, two = referee.state().players
        assert (end.left, end.fewest) == ((one.most, two.most), (one.fewest, two.fewest))


@pytest.mark.parametrize("seed", [6, 7])
def test_spit_keeps_its_later_rounds_though_a_correction_miscounts_the_deal(seed):
    chance, rules = random.Random(seed), load_rules("spit")
    seen = list(perfect_sightings(play_game(rules, seed, SLOPPY)))[:260]
    referee = referee_sightings(seen, rules)
    for _ in range(3):
        call, command = any_correction(chance, referee)
        before = cards_of(referee, call.game)
        referee.feed(command)
        assert before.keys() - cards_of(referee, call.game).keys() <= {call.cause}


@pytest.mark.parametrize("seed", range(6))
def test_undo_gives_a_stored_game_the_calls_that_it_had_before(seed):
    def as_shown(referee):
        calls = (call for call in referee.standing() if call.kind in LANDINGS | RESULTS)
        return {(call.kind, call.cause, call.card, call.player) for call in calls}

    chance, referee = random.Random(seed), evening(RULES[seed % 3], seed)
    steps = []
    for _ in range(5):
        call, command = any_correction(chance, referee)
        steps.append((call.id, as_shown(referee)))
        referee.feed(command)
    for call, before in reversed(steps):
        referee = stored(referee).referee(referee.rules)
        referee.feed(Command(known_at(referee.events[-1]), Action.UNDO, call))
        assert as_shown(referee) == before
