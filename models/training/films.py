"""The films on which the project measures itself, those that it fits on, and the demo."""

from __future__ import annotations

from dataclasses import replace

from models.training.bots import Style
from models.training.chance import Chance
from models.training.habits import SEATINGS, Habits, Held, Person, random_habits
from models.training.staging import Conditions
from models.training.surfaces import TABLE_KINDS
from referee.rules import Rules

_FRANTIC = Style((0.25, 0.25), fouls=0.03, races=0.4, hovers=0.2, leftovers=3)
_JOKERS = Rules("speed-jokers", jokers=True, side_pile=6)
_SPIT = Rules("spit", rounds=True, cards=(26, 26), side_pile=0)
_DECKS = ("two-index", "two-index", "sheet", "four-index", "jumbo", "german", "french")
_DIM_RATE = 20  # frames a second, at most
_FIRST_FITTED, _FIRST_MEASURED = 1000, 9000  # seeds, so that no film is in both sets


def random_film(seed: int) -> Conditions:
    """A game with any mix of people's habits, seen by any camera."""
    chance = Chance(f"film {seed}")
    pace = chance.log_uniform(0.2, 0.6)
    style = Style(
        (pace * chance.uniform(0.7, 1.4), pace * chance.uniform(0.7, 1.4)),
        fouls=0.06,
        races=0.5,
        hovers=chance.uniform(0.1, 0.6),
        leftovers=chance.randint(0, 3),
        quickest=chance.uniform(0.12, 0.35),
        stalls=(1.8, 1.8, 2.5),
        blunders=(0.8, 2.2),
    )
    tilt = chance.choice([chance.uniform(0, 20), chance.uniform(0, 20), chance.uniform(25, 62)])
    turn = chance.choice([0, 0, 180, 90, chance.uniform(0, 360)]) if tilt > 20 else 0
    # In a dim room a webcam slows down, and keeps its shutter open for longer.
    rate, warm = chance.choice([30, 30, 30, 24, 20, 20, 15, 15]), chance.uniform(0.7, 1)
    dim = chance.uniform(0.4, 0.8) if rate <= _DIM_RATE else chance.uniform(0.75, 1)
    shutter = chance.uniform(0.02, 0.04) if rate <= _DIM_RATE else chance.log_uniform(0.006, 0.03)
    return Conditions(
        seed,
        style=style,
        habits=random_habits(chance),
        size=(768, 480),
        frame_rate=rate,
        card_share=chance.uniform(0.115, 0.16),
        tilt=tilt,
        roll=chance.gauss(0, 4) + chance.choice([0, 0, 0, 180]) * (tilt < 20),
        turn=turn + chance.gauss(0, 3),
        mirrored=chance.happens(0.1),
        bump_at=chance.uniform(8, 30) if chance.happens(0.1) else None,
        sway=chance.uniform(0.1, 0.5) * chance.happens(0.2),
        flicker=chance.uniform(0.01, 0.06) * chance.happens(0.2),
        softness=chance.uniform(0.5, 1.1) * chance.happens(0.3),
        repeats=chance.choice([2, 3]) if rate == 30 and chance.happens(0.1) else 1,
        freezes=0.3 * chance.happens(0.1),
        shutter=shutter,
        deck=chance.choice(_DECKS),
        worn=chance.happens(0.3),
        table=chance.choice(TABLE_KINDS),
        shiny=chance.happens(0.15),
        light=(dim * warm**2, dim * warm, dim),
        noise=chance.uniform(1, 3) / dim,
        skin=(chance.random(), chance.random()),
        quality=chance.randint(22, 29),
    )


def fitting_films(count: int, seconds: float = 32) -> list[Conditions]:
    """The start of each game: more tables teach more than longer games.

    In every third, people hold cards in each other's way more than any really would.
    """
    films = [random_film(_FIRST_FITTED + n) for n in range(count)]
    return [
        replace(film, seconds=seconds, habits=replace(film.habits, crowding=n % 3 == 0))
        for n, film in enumerate(films)
    ]


def measuring_films(count: int) -> list[Conditions]:
    return [random_film(_FIRST_MEASURED + n) for n in range(count)]


def _people(
    seed: int, seating: str = "opposite", habits: Habits | None = None, **ways: float
) -> Conditions:
    """Two people with fans in view, who differ from tidy bots in the given ways."""
    one, two = (
        replace(Person(bearing, 2.6, 0.2, Held.FACE_UP, either_hand=0.2, curve=0.06), **ways)  # type: ignore[arg-type]
        for bearing in SEATINGS[seating]
    )
    style = Style((0.45, 0.45), fouls=0.04, races=0.4, hovers=0.25, leftovers=2, quickest=0.2)
    habits = replace(habits or Habits(), people=(one, two))
    return Conditions(seed, style=style, habits=habits, card_share=0.125)


DEMO = Conditions(
    89,
    style=Style((0.6, 0.6), fouls=0.04, races=0.4, hovers=0.1),
    size=(1280, 720),
    table="felt",
    noise=1.0,
    quality=28,
    label="SIMULATED GAME",
    props=90,
)
SPIT = Conditions(13, _SPIT, Style((0.3, 0.9)), card_share=0.125, table="felt")
FILMS = {
    "four-index-white-table": Conditions(1, deck="four-index", table="white", skin=(0, 1)),
    "jumbo-patterned-cloth": Conditions(2, deck="jumbo", table="cloth", skin=(0.9, 0.4)),
    "german-worn-shiny": Conditions(3, deck="german", worn=True, shiny=True),
    "french-mirrored": Conditions(4, deck="french", mirrored=True, table="stone"),
    "dim-orange-15fps": Conditions(
        5, frame_rate=15, shutter=0.03, light=(0.18, 0.3, 0.42), noise=4, deck="sheet"
    ),
    "640-pixels-bumped": Conditions(6, size=(640, 360), bump_at=14.0, table="carpet"),
    "tilted-50": Conditions(7, tilt=50, deck="sheet", table="felt"),
    "upright-tilted-35": Conditions(8, size=(480, 854), tilt=35, roll=105, table="photo"),
    "three-a-second": Conditions(
        9, style=_FRANTIC, habits=Habits((Person(grip=0.15), Person(270, grip=0.15)))
    ),
    "touching-drifting": Conditions(10, habits=Habits(gap=0.95, scatter=0.1, drift=0.02), roll=200),
    "jokers": Conditions(11, _JOKERS, deck="sheet", table="felt"),
    "spit": SPIT,
    "side-by-side": _people(21, "side-by-side"),
    "round-a-corner": _people(22, "corner", grip_turn=140),
    "at-the-ends": _people(23, "ends", distance=3.3),
    "thrown-and-thumbed": _people(24, throws=0.7, thumbs=1),
    "waiting-and-lingering": _people(25, waits=0.35, linger=0.9, hover=2.2),
    "flips-in-the-hand": _people(26, habits=Habits(side_piles_beside=True, flips_in_hand=True)),
    "camera-in-the-hand": replace(_people(27), sway=0.4, flicker=0.04, tilt=25),
    "repeated-frames": replace(_people(28), repeats=3),
}
