"""The deal, the deck or the game is not what the rules say."""

import random
import tracemalloc
from dataclasses import replace

import pytest

from benchmarks.bot_games import HOUSE_RULES, referee_sightings
from models.training.bots import Act, perfect_sightings, play_game, winner_of
from referee.cards import DECK
from referee.events import Pile, Sighting, View
from referee.rules import Rules
from referee.state import Phase
from referee.summary import summarise_games
from tests.scripts import SHORT, START, WON, heard, play, said, tell

NO_FLIPS = Rules(cards=(3, 9), side_pile=0)
NEXT_DEAL = "300 left 2C side; 300.2 right KD side; 301 left 3C 1"


def summaries(referee):
    return summarise_games(referee.standing(), referee.rules)


@pytest.mark.parametrize("plays", ["1 left 6S 1; 2 left 7D 1;", "1 left covered; 2 left 7D 1;"])
def test_a_winner_who_seems_a_card_short_still_wins_and_the_next_deal_is_a_new_game(plays):
    rules = NO_FLIPS if "6S" in plays else replace(NO_FLIPS, cards=(2, 9))
    game = play(START + plays + "6 left empty; 6 right empty;" + NEXT_DEAL, rules=rules)
    assert [each.winner for each in summaries(game)] == [1, None]
    assert "reshuffle" not in said(game)


@pytest.mark.parametrize(("back_at", "games"), [(15, 1), (70, 1), (300, 2)])
def test_with_nobody_nearly_out_only_a_very_long_reshuffle_is_a_new_game(back_at, games):
    again = f"{back_at} left 2C side; {back_at} right KD side; {back_at + 1} left 3C 1"
    game = play(START + "1 left 6S 2; 6 left empty; 6 right empty;" + again, rules=NO_FLIPS)
    assert [each.winner for each in summaries(game)] == [None] * games


@pytest.mark.parametrize(("lifted_at", "away"), [(5, 25), (15, 15), (15, 70)])
def test_a_slow_reshuffle_is_no_win_for_a_player_with_one_card_left(lifted_at, away):
    plays = f"1 left 6S 1; 2 left 7D 1; {lifted_at} left empty; {lifted_at} right empty;"
    back = lifted_at + away
    again = f"{back} left 2C side; {back} right KD side; {back + 1} left 3C 2"
    game = play(START + plays + again, until=back + 2, rules=NO_FLIPS)
    assert said(game).endswith("reshuffle, flip 2C, flip KD, play 3C")
    assert not heard(game, "win")


def quick_new_deal(back, second_winner):
    """Player 1's last card goes unseen, and the next game starts at ``back`` seconds."""

    def run(start, pile, ranks, suit, player):
        return "".join(
            f"{start + n / 2} {pile} {rank}{suit} {player};" for n, rank in enumerate(ranks.split())
        )

    first = run(1, "right", "10 J Q K A 2", "D", 2) + run(4, "left", "6 7 8 9 10 J Q", "S", 1)
    deal = f"9 left empty; 9 right empty; {back} left 2C side; {back} right 5D side;"
    second = run(back + 1, "left", "3 4 5 6 7 8 9 10", "H", second_winner)
    return play(START + first + deal + second, rules=Rules(cards=(8, 8), side_pile=0))


def test_a_withdrawn_win_is_not_called_again_with_every_card():
    game = quick_new_deal(16, second_winner=1)
    assert [each.winner for each in summaries(game)] == [1, 1]
    assert sum(call.id in game.withdrawn for call in heard(game, "win")) == 1


@pytest.mark.parametrize("back", [16, 36])
def test_a_quick_new_deal_is_its_own_game_once_it_has_more_plays_than_were_left(back):
    game = quick_new_deal(back, second_winner=2)
    assert [each.winner for each in summaries(game)] == [1, 2]
    assert [each.figures[1].plays for each in summaries(game)] == [6, 8]
    assert "reshuffle" not in said(game)
    tell(game, "wrong_player", "10D", player=1)
    assert summaries(game)[1].winner == 2


@pytest.mark.parametrize("seen", ["", "hand camera followed"])
@pytest.mark.parametrize("at", [2.6, 4])
def test_a_last_card_that_is_a_foul_stays_one_when_the_piles_are_cleared(at, seen):
    cards = f"1 left 6S 1 {seen}; 2 left 7D 1 {seen}; {at} left KC 1 {seen};"
    game = play(START + cards + "14 left empty; 14 right empty;" + NEXT_DEAL, cards=(3, 9))
    assert "foul KC" in said(game)
    assert not heard(game, "win")


PLAYED_OUT = "3.5 right JD 2; 4.5 right QD 2; 5.5 right KD 2; 6.5 right AD 2; 7.5 right 2D 2;"


def test_a_win_stands_while_the_loser_plays_out_cards_that_fit():
    game = play(WON + PLAYED_OUT, until=8, cards=(3, 8))
    assert said(game, skip=6) == "win 1"
    assert not game.withdrawn


def test_those_cards_were_plays_if_the_winner_turns_out_to_hold_one_more():
    game = play(WON + PLAYED_OUT + "8.5 left 9S 1", until=20, cards=(3, 9))
    assert said(game).endswith("play AD, play 2D, play 9S, win 1")


def test_cards_that_may_be_leftovers_keep_the_player_who_was_typed():
    perhaps_won = WON.replace("7D 1", "7D camera origins=[0.8,0.19,0.01]")
    game = play(perhaps_won + PLAYED_OUT, until=8, cards=(3, 12))
    assert [call.player for call in game.standing() if call.time >= 3 and call.card] == [2] * 5


@pytest.mark.parametrize("between", ["", "6 left covered; 6 right covered;"])
def test_a_deal_long_after_a_win_is_a_new_game_though_no_pile_was_seen_empty(between):
    game = play(WON + between + NEXT_DEAL, rules=SHORT)
    assert [each.winner for each in summaries(game)] == [1, None]


def test_a_new_deal_may_turn_up_the_last_games_top_cards():
    again = "6 left empty; 6 right empty; 60 left 8C side; 60 right 10D side; 61 left 9S 2"
    assert [each.winner for each in summaries(play(WON + again, rules=SHORT))] == [1, None]


def test_a_player_who_was_dealt_one_more_wins_with_their_real_last_card():
    game = play(WON + "3.2 right JD 2; 4 left 9S 1", until=9, cards=(3, 9))
    assert said(game, skip=6) == "play JD, play 9S, win 1"
    assert game.state().players[0].dealt == 4


@pytest.mark.parametrize("cards", [(2, 9), (2, 2)], ids=["alone", "with the partner's last"])
def test_a_player_may_go_out_on_the_first_flip_of_a_pair(cards):
    script = START + "4 left KD side; 4.1 right 2S side"
    game = play(script, until=9, rules=HOUSE_RULES["own-pile"], cards=cards)
    assert said(game) == "flip KD, win 1, flip 2S"
    assert [call.player for call in heard(game, "win")] == [1]


def test_two_mixed_decks_get_one_note_and_every_game_its_winner():
    """Each suit is made red or black, so every card has a twin."""
    seen, winners, start = [], [], 0
    for seed in range(3):
        moves = play_game(Rules(), seed)
        for each in perfect_sightings(moves):
            card = each.card and replace(each.card, suit="H" if each.card.suit in "HD" else "S")
            seen.append(replace(each, time=start + each.time, card=card))
        start, winners = seen[-1].time + 30, [*winners, winner_of(moves)]
    game = referee_sightings(seen, Rules())
    assert [each.winner for each in summaries(game)] == winners
    assert (len(heard(game, "mixed_deck")), heard(game, "foul"), heard(game, "take_back")) == (
        (1, [], [])
    )


def by_no_rule(seed, count, gap=0.6, start=0):
    chance = random.Random(seed)
    cards = [card for _ in range(count // 52 + 1) for card in chance.sample(DECK, 52)][:count]
    for place, card in enumerate(cards):
        pile, player = list(Pile)[place % 2], chance.choice([1, 1, 2])
        yield Sighting(start + place * gap, pile, View.CARD, card, player)


@pytest.mark.parametrize("gap", [0.3, 1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_cards_laid_by_no_rule_are_no_game(seed, gap):
    game = referee_sightings(by_no_rule(seed, 52, gap), Rules())
    assert (len(heard(game, "lost_track")), heard(game, "win"), summaries(game)) == (1, [], [])
    assert len(heard(game, "foul")) <= 3
    assert game.state().phase is Phase.LOST_TRACK


def test_a_deck_spread_in_order_by_one_hand_is_no_game():
    spread = (f"{1 + place / 10} left {card} 1" for place, card in enumerate(DECK[1:]))
    game = play("0 left AC; 0 right KS;" + ";".join(spread))
    assert (heard(game, "win"), summaries(game)) == ([], [])


def test_it_follows_again_once_the_cards_make_sense():
    muddle = "1 left KS 1; 1.5 left 3D 2; 2 left 10H 1; 2.5 left 2C 2; 3 left 8H 1; 3.5 left AD 2;"
    run = ";".join(f"{4 + n * 0.6} left {card} {1 + n % 2}" for n, card in enumerate(DECK[40:52]))
    game = play(START + muddle + run + "; 11.2 left 7D 1; 13 left KS")
    assert said(game).endswith("play KS, foul 7D, take_back 7D")
    [summary] = summaries(game)
    assert (len(summary.fouls), len(summary.notes), summary.moments[-1].left) == (1, 1, None)


def test_cards_dealt_onto_the_piles_after_a_win_do_not_take_it_away():
    moves = [move for move in play_game(Rules(), 0) if move.act is not Act.LIFT]
    seen = [*perfect_sightings(moves), *by_no_rule(1, 30, start=moves[-1].time + 3)]
    game = referee_sightings(seen, Rules())
    assert [(each.winner, each.fouls) for each in summaries(game)] == [(winner_of(moves), ())]


def test_a_game_that_never_ends_holds_only_its_latest_cards():
    def held(cards):
        tracemalloc.start()
        game = referee_sightings(by_no_rule(0, cards), Rules())
        size, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(game.standing()) > cards / 2
        return size

    assert held(300) < 1.6 * held(150)


def test_a_lost_picture_gives_no_points_and_no_missed_play():
    gap = "1 left 6S 1; 2 left lost; 2 right lost; 8 left 9D found; 8 right 2S found;"
    rest = "12 left KD side; 12.2 right 4H side; 13 right 5C 1; 14 right 6C 1; 19 left empty;"
    [summary] = summaries(play(START + gap + rest + "19 right empty", rules=SHORT, cards=(3, 20)))
    assert (summary.points, summary.missed_plays) == (None, ())


def test_a_win_is_withdrawn_if_the_other_may_have_been_dealt_one_short_and_plays_on():
    game = play(WON + "3 right JD 2", until=4, rules=SHORT)
    assert heard(game, "win")
    assert "win" not in said(game)
