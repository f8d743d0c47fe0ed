"""The computer's choices, and how it shares the piles with real cards."""

from dataclasses import replace
from random import Random
from statistics import mean

import pytest

from benchmarks.levels import BOTS, even_share, level_share
from referee.cards import Card
from referee.events import Kind, Pile, Tick
from referee.referee import Referee
from referee.rules import Rules
from session.opponent.choosing import Chooser
from session.opponent.computer import Computer
from session.opponent.skills import ghost_strength, skill_at
from session.pipeline.refereeing import Refereeing
from tests.scripts import START, heard, said, sightings
from tests.solo import cards, stack_the_deck


class Table:
    """The computer holds ``hand``, and flips jacks. The piles start as 5H and 9C."""

    def __init__(self, monkeypatch, hand, rules=None, beginner=False):
        stack_the_deck(monkeypatch, hand)
        self.refereeing = Refereeing(None, Referee(rules or Rules()))
        self.computer, self.time = (
            Computer(self.refereeing, lambda: skill_at(3), 1, lambda: beginner),
            0.0,
        )
        self.referee = self.refereeing.referee
        self.see(START)

    def see(self, script):
        for sighting in sightings(script):
            self.time = max(self.time, sighting.time)
            self.computer.see(replace(sighting, seen_at=self.time))

    def wait(self, seconds, approached=(), until=lambda: False):
        end = self.time + seconds
        while self.time < end and not until():
            self.time = round(self.time + 0.05, 2)
            self.computer.tell(Tick(self.time))
            self.computer.act(self.time, approached)
        return said(self.referee)

    def let_it_play(self, count=1):
        self.wait(9, until=lambda: len(heard(self.referee, Kind.PLAY)) >= count)
        return self.time


@pytest.fixture
def table(monkeypatch):
    return lambda *arguments: Table(monkeypatch, *arguments)


def test_starting_cards_that_lay_there_or_are_seen_again_start_an_ordinary_game(table):
    played = table("KS KD KH KC AS")
    played.see("0.2 right clear revises; 0.2 right 9C found")
    assert (played.wait(3), played.refereeing.state.game.counts_known) == ("", True)


def test_it_takes_time_and_sees_only_five_cards(table):
    played = table("KS KD KH QC 6S 4D")
    assert played.wait(0.3) == ""
    assert played.wait(2) == "play 6S"
    assert table("KS KD KH QC QD 4D").wait(3) == ""


def test_a_run_is_quicker_than_a_single_card():
    def delays(seed):
        chooser, hand = Chooser(Rules(), skill_at(3), Random(seed)), cards("6S 7D")
        first = chooser.intent(hand, {Pile.LEFT: Card.parse("5H")}, 0)
        chooser.played(hand)
        return first.due, chooser.intent(hand[1:], {Pile.LEFT: first.card}, 0).due

    single, run = map(mean, zip(*map(delays, range(200)), strict=True))
    assert (single, run) == pytest.approx((1.07, 0.54), rel=0.1)


def test_a_champion_starts_its_longest_run():
    tops = {Pile.LEFT: Card.parse("5H"), Pile.RIGHT: Card.parse("JC")}
    choosers = (Chooser(Rules(), skill_at(5), Random(seed)) for seed in range(20))
    assert {str(each.intent(cards("6S QD 4C 3C 2D"), tops, 0).card) for each in choosers} == {"4C"}


def test_it_gives_way_to_a_card_that_had_landed_first_and_keeps_its_own(table):
    played = table("6S 7S KD KH KC")
    first = played.let_it_play(2)
    played.see(f"{heard(played.referee, Kind.PLAY)[0].time - 0.05} left 4D 2")
    assert said(played.referee) == "play 4D"
    assert [each.most for each in played.refereeing.state.players] == [19, 20]
    played.see(f"{first + 1} left 5C 2")
    assert played.wait(4).startswith("play 4D, play 5C, play 6S, play 7S")


def test_it_gives_way_to_a_glimpsed_card_only_once_that_is_known_to_have_landed(table):
    played = table("6S KS KD KH KC")
    now = played.let_it_play()
    [real] = sightings(f"{now - 0.05} left 4D 1 camera doubtful")
    played.computer.see(replace(real, landed=0.05, seen_at=now))
    assert "play 6S" in said(played.referee)
    played.computer.see(replace(real, landed=0.99, seen_at=now, revises=True, doubtful=False))
    assert said(played.referee) == "play 4D"


def test_a_card_that_lands_second_has_lost_a_race_even_to_a_run(table):
    played = table("6S 7S KD KH KC")
    second = played.let_it_play(2)
    played.see(f"{second - 0.3} left covered; {second + 0.1} left 4D 1")
    assert played.wait(1) == "play 6S, play 7S, late 4D"
    played.see(f"{played.time} left 5H")
    assert played.refereeing.state.tops[Pile.LEFT] == Card.parse("7S")


def test_it_holds_back_from_a_hand_but_cannot_be_blocked_for_ever(table):
    played = table("6S KS KD KH KC")
    assert played.wait(2.2, [Pile.LEFT]) == ""
    assert played.wait(1.6, [Pile.LEFT]) == "play 6S"


def test_it_waits_for_a_foul_to_be_taken_back(table):
    played = table("QS KS KD KH KC")
    played.see("0.5 left JD 1")
    assert played.wait(3) == "foul JD"


@pytest.mark.parametrize("flip", ["left 7D side", "right 7D", "left 6D side"])
def test_it_says_that_it_is_stuck_and_flips_with_the_person(table, flip):
    played = table("KS KD KH KC AS")
    played.wait(0.5)
    assert not played.computer.stuck
    assert (played.wait(2), played.computer.stuck) == ("", True)
    played.see(f"{played.time} {flip}")
    assert played.wait(0.4) == f"flip {flip.split()[1]}, flip JS"
    assert list(played.computer.on_top()) == [Pile(flip.split()[0]).other]


def test_a_flip_straight_after_a_take_back_is_joined_and_is_no_foul(table):
    played = table("6S KD KH KC AS")
    start = played.let_it_play()
    played.see(f"{start + 1.3} right 2D 1 hand camera followed")
    played.wait(2)
    played.see(f"{played.time} right 9C camera")
    played.wait(1.1)
    played.see(f"{played.time} left 3H camera followed origins=[0.5,0.01,0.49]")
    assert "flip 3H, flip JS" in played.wait(3)


def test_a_late_revision_of_a_play_is_not_mistaken_for_the_flip_on_top_of_it(table):
    played = table("KS KD KH KC AS")
    played.see("1 left 6D 2; 4 left 9D side; 1 left 6D 1 revises")
    assert played.wait(1) == "play 6D, flip 9D, flip JS"


def test_if_the_person_flips_both_cards_theirs_count(table):
    played = table("KS KD KH KC AS")
    played.wait(3)
    played.see("3.3 left 7D side")
    played.wait(0.5)
    played.see("3.9 right 4D side")
    assert played.wait(2) == "flip 7D, flip 4D"


def test_in_spit_it_flips_alone_when_the_person_has_no_card_to_flip(table):
    played = table("KS KD KH KC AS", Rules(rounds=True, cards=(16, 36), side_pile=0))
    assert played.wait(7) == "stall"
    assert played.wait(1) == "stall, flip JS"


def test_it_waits_for_the_beginners_count_in(table):
    played = table("KS KD KH KC AS", Rules(rounds=True, cards=(16, 36), side_pile=0), True)
    assert played.wait(13.5) == "stall"
    assert played.wait(1) == "stall, flip JS"


def test_a_ghost_reacts_as_its_player_does():
    assert [skill_at(ghost_strength(each, 30)).reaction for each in (0.5, 2)] == pytest.approx(
        [0.5, 2]
    )
    assert ghost_strength(None, 40) > ghost_strength(None, 15)


@pytest.mark.parametrize("level", [2, 3, 4, 5])
def test_each_level_usually_beats_the_one_below(level):
    assert 0.65 <= level_share(level, games=150) <= 0.9


@pytest.mark.parametrize("bot", BOTS)
def test_an_even_match_settles(bot):
    assert 0.4 <= even_share(BOTS[bot], games=40, evenings=3) <= 0.6
