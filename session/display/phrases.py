"""All that the voice can say, names aside. Each phrase has a file in ``web/static/voice``."""

from __future__ import annotations

import re
from enum import StrEnum

from referee.cards import Card
from referee.rules import Rules

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_RANKS = [Card(rank, "S") for rank in range(1, 14)]
COUNT_IN = ("Three.", "Two.", "One.", "Flip!")
COLOURS = ("Blue player,", "Orange player,")  # stand in where a browser cannot say names


class Say(StrEnum):
    FOUL = "Foul!"
    OOPS = "Oops."
    TOO_LATE = "Too late!"
    NEARLY = "So close!"
    BEATEN = "The other card got there first."
    SAME_RANK = "The same rank is fine too."
    STUCK = "Stuck?"
    STUCK_GENTLY = "Are you both stuck? If nobody can play, get ready to flip a card."
    SHUFFLE = "No flips left. Shuffle the piles."
    TURN_OVER = "No flips left. Turn the piles over."
    BOTTOM_CARD = "Take the bottom card of each pile."
    TAKE_A_PILE = "Each take a pile."
    ROUND_OVER = "That's the round."
    SMALLER_PILE = "The smaller pile is the one to go for."
    FLIP_WHEN_READY = "Flip when you are ready."
    WINS = "wins the game!"
    WELL_PLAYED = "Well played, both of you."
    NO_WIN = "went out, but a foul stands, so it does not count."
    NOT_YET = "not yet. Play on!"
    WHO_WON = "Who won? Tap the winner's name."
    WIN_STANDS = "covered their own foul. Does the win stand?"
    CARDS_LEFT = "how many cards have you left? Tap the number."
    YOUR_FLIP = "it's your flip."
    LOST_TRACK = "I can't follow this game."
    MIXED_DECK = "I've seen some cards twice. Check the deck after this game."
    LEADS = "leads,"
    LEVEL = "It's all square, at"
    TAKES_THE_MATCH = "takes the match,"
    GAME_TO, GAMES_TO, POINT_TO, POINTS_TO = "game to", "games to", "point to", "points to"
    EACH = "each."
    HUNDRED = "hundred"
    DEAL_AGAIN = "Deal again for the next game."
    REMATCH = "Fancy a rematch? Just deal again."
    STAYS_ON = "stays on."
    YOURE_ON = "you're on."
    AND = "and"
    IS_NEXT = "is next."
    WINS_THE_EVENING = "wins the evening!"
    EVENING_OVER = "That's the evening. The standings are on the screen."
    # These two stand in for the name of somebody who has no seat yet, and so no colour.
    NEXT_PLAYER = "Next player,"
    ON_THE_SCREEN = "The player named on the screen"
    COMPUTER_STUCK = "I'm stuck."
    SLAP = "Slap the smaller pile!"
    TURN_UP = "Turn up a card on each pile."
    NO_PICTURE = "I can't see the table."


def take_back(card: Card, gently: bool) -> str:
    return f"{'please ' if gently else ''}take back the {card.word}."


def _a(card: Card) -> str:
    return f"{'an' if card.word in ('ace', 'eight') else 'a'} {card.word}"


def what_fits(top: Card, rules: Rules) -> str:
    """The rule, for this card."""
    fitting = [card for card in _RANKS if card.rank != top.rank and rules.fits(card, top)]
    return f"On {_a(top)}, you can play {' or '.join(map(_a, fitting))}."


def number(count: int) -> list[str]:
    """The phrases of a number below two thousand."""
    hundreds, rest = divmod(count, 100)
    words = [_ONES[hundreds], Say.HUNDRED] if hundreds else []
    if rest >= len(_ONES):
        words.append(_TENS[rest // 10 - 2])
        rest %= 10
    return [*words, _ONES[rest]] if rest or not words else words


def every_phrase() -> set[str]:
    tops = (what_fits(top, Rules(ace_wraps=wraps)) for top in _RANKS for wraps in (True, False))
    cards = (take_back(card, gently) for card in (*_RANKS, Card(0, "")) for gently in (True, False))
    return {*Say, *COUNT_IN, *COLOURS, *_ONES, *_TENS, *tops, *cards}


def audio_file(phrase: str, slowly: bool) -> str:
    """Its path within the voice's folder. Phrases that differ only in punctuation share one."""
    words = re.findall(r"[a-z]+", phrase.lower().replace("'", ""))
    return f"{'slow' if slowly else 'brisk'}/{'-'.join(words)}.mp3"
