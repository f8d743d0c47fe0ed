"""How often people make each move, and how long they take. Nothing here knows a camera.

A *share* is of all the times that they could. *Odds* are against the usual thing.
"""

from __future__ import annotations

from typing import NamedTuple


class Step(NamedTuple):
    """A share that holds from so many seconds on."""

    seconds: float
    share: float


class Pairing(NamedTuple):
    """How much more often than a play a pair's second flip comes within so many seconds."""

    seconds: float
    slid_over: float  # if the first flip was slid over from a side pile
    held_ready: float  # if it was held in the hand, and so counted in


# Playing: shares of the cards played
FAIR = 0.9
FOUL = 0.035
LATE = 0.15  # where a race was on
RACE = 1.2  # seconds within which a hand that is on its way cannot stop
RUNS = {2: 0.18, 3: 0.06, 4: 0.025, 5: 0.012}  # by length, where the rules allow them
DOUBLING_BACK = 0.3  # odds that a run is two cards longer than it need be
RUN_IN_A_RACE = 0.4  # odds: a run takes a moment to gather, so it seldom follows a card at once
OVER_A_MISFIT = 0.5  # odds that play goes on over a misfit
BESIDE_A_MISFIT = 0.4  # and that it first goes on beside it
BEFORE_A_FLIP = 0.1  # and before the second flip of a pair
DAWDLING = 0.55  # of the table's patience: one who holds a single card sees sooner that it fits
LAST_CARD_OVERLOOKED = 0.1  # odds that they play it only after that
NEVER = 0.0001  # odds that a flip comes from no stock, or a run from an empty hand

# One card just after another
QUICKEST_CARD = 0.15  # seconds that one player needs from a card to their next
QUICKER = 0.2  # odds of a card that comes sooner
REACTION = 0.3  # seconds that a player needs to answer the other's card
FORESEEN = 0.1  # odds that they do so sooner, having waited for it
CROSSING = 0.45  # seconds that a player needs from a card on one pile to a card on the other
TWO_HANDED = 0.1  # odds that they do so sooner

# Taking back
MISFIT_TAKEN_BACK = 0.8  # share of misfits
WON_UNSEEN = 4.0  # odds: far more cards are hidden by a rival in a race than by any other card
RETRIEVED_UNSEEN = 0.15  # share of the misfits that seem to have been left lying
FAIR_TAKEN_BACK = 0.001  # share of cards that fit
SLID = 0.01  # odds that the pile slides, and a deeper card shows

# Flipping: the share of cards that are the first of a pair of flips
FLIP_WHEN_ASKED = 0.8  # after "Stuck?"
FLIP_UNCOUNTED = 0.3  # against the computer, which needs no count-in, of those that look like one
FLIP_AT_ONCE = 0.0003
FLIP_AFTER = (Step(1.5, 0.04), Step(2.0, 0.3))  # seconds without a card
FLIP_AFTER_A_LULL = 0.6
LULL = 0.75  # of the table's patience
PAUSE = 1.5  # seconds without a card, after which the players may be about to flip
ALONE = 0.00002  # odds that only one flips, where both could
ONE_PAIR_MORE = 0.01  # odds that both flip though the side piles seem to have run out
FROM_THE_HAND = 0.3  # odds that a player whose draw pile is gone flips all the same
ON_THE_FAR_PILE = 0.1  # odds that a player flips their own card onto the other's pile
NOT_THE_BOTTOM_CARD = 0.1  # odds that a pile which is turned over begins with another card

# The second flip of a pair
IN_STEP = (Pairing(0.35, 20, 20), Pairing(0.6, 4, 0.7), Pairing(1.0, 1, 0.3))
COUNTED_IN = IN_STEP[0].seconds
BOTH_OVERLOOKED = 0.06  # odds of two plays within that time after a lull: each had missed one
TOGETHER = 1.0  # seconds within which most pairs land
FLIP_PAIR = 2.5  # seconds within which nearly all do
SLOW_PARTNER = 0.2  # odds that it is later than most, or later than all once "Stuck?" was asked
NO_PARTNER = 0.0003  # odds that it is later than all, unasked
SLOW_FROM_THE_HAND = 0.02  # odds of a slow partner where flips are held ready and counted in

# Dealing: the odds of each player's having this many cards more than the rules say
MISDEALS = {
    (0, 0): 1.0,
    (1, -1): 0.006,  # a card went to the wrong player
    (-1, 0): 0.006,  # a card is lost, went to a side pile, or was played quite unseen
    (1, 0): 0.001,
    (-1, -1): 0.0001,
    (2, -2): 0.00005,
    (-2, 0): 0.00005,
    (2, 0): 0.00005,
}
PAST_ALL_COUNT = 0.3  # share of cards that are a player's last, once no deal explains their count
MIXED_DECK = 0.002  # share of games played with cards from two decks
STILL_MIXED = 0.5  # that share, if the game before was one

# Ending: at a brisk table, how long a game that is not over stays quiet
QUIET = (Step(1.2, 0.45), Step(3.0, 0.3), Step(6.0, 0.2), Step(10.0, 0.1), Step(15.0, 0.01))
QUIET_WITHOUT_FLIPS = 0.1  # share of any wait, once the piles must be gathered to go on
BRISK = 4.0  # seconds of patience at such a table
# How long the piles stay away for a reshuffle
RESHUFFLING = (Step(20.0, 0.5), Step(80.0, 0.01), Step(120.0, 0.0001))
QUICKEST_DEAL = 12.0  # seconds: nobody gathers, shuffles and deals a new game sooner
DEALT_SOONER = 0.02  # odds that they seem to
LONGEST_DISPUTE = 45.0  # seconds of quiet after a win; later cards are of another game
# The share of times that each of these happens though nobody is out
FALSE_SHOUT = 0.003
RECORDING_STOPS = 0.01
GIVEN_UP = 0.0005  # the piles are taken up for good
GIVEN_UP_UNCOUNTED = 0.002  # the same, in a game whose flips were not counted
GIVEN_UP_AFTER_A_LAST_FOUL = 0.05  # and where a player takes their misfit for the winning card
ONE_FLIP_EARLY = 0.02  # they reshuffle with a flip to go
# Odds of the loser's first leftover, by how long after the win it comes
IN_FLIGHT = 0.5  # seconds within which a card was already on its way
TOSSED_IN_FLIGHT = 0.15  # within those, or within a pause if it is their very last card
TOSSED_AT_ONCE = 0.05  # within a pause
TOSSED_SOON = 2.0
TOSSED_LATE = 0.3
TOSSED = 0.5  # share of leftovers that are thrown down, fitting or not
PLAYING_OUT = 0.5  # and that are played because they fit
STILL_PLAYING_OUT = 0.9  # that share, once two or more have been and none was thrown
STRAY_CARD = 0.02  # odds that a leftover which does not fit is not the loser's own
TOSSING = 5.0  # seconds that count as soon, after the win or after the piles go
AHEAD_SLAPS_FIRST = 0.85  # share of Spit's rounds in which the player ahead gets the smaller pile

# Not playing this game at all: dealing, sorting or showing the cards
NO_GAME = 0.0001  # share of starts
STOPS_PLAYING = 0.00001  # share of cards
STARTS_PLAYING = 0.0001  # share of the cards laid by no rule
ODDEST = 0.02  # odds: in a real game, no one card is stranger than this
