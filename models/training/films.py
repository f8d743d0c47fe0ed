"""The films on which the project measures itself, and the demo."""

from __future__ import annotations

from models.training.bots import Temper
from models.training.choreography import Habits
from models.training.filming import Conditions
from referee.rules import Rules

_FRANTIC = Temper((0.25, 0.25), fouls=0.03, races=0.4, hovers=0.2, leftovers=3)
_JOKERS = Rules("speed-jokers", jokers=True, side_pile=6)
_SPIT = Rules("spit", rounds=True, cards=(26, 26), side_pile=0)

DEMO = Conditions(
    89,
    temper=Temper((0.6, 0.6), fouls=0.04, races=0.4, hovers=0.1),
    size=(1280, 720),
    table="felt",
    noise=1.0,
    quality=28,
    label="SIMULATED GAME",
    props=90,
)
SPIT = Conditions(13, _SPIT, Temper((0.3, 0.9)), card_share=0.125, table="felt")
FILMS = {
    "four-index-white-table": Conditions(1, deck="four-index", table="white", skin=(0, 1)),
    "jumbo-patterned-cloth": Conditions(2, deck="jumbo", table="cloth", skin=(0.9, 0.4)),
    "german-worn-shiny": Conditions(3, deck="german", worn=True, shiny=True),
    "french-mirrored": Conditions(4, deck="french", mirrored=True, table="stone"),
    "dim-orange-15fps": Conditions(
        5, frame_rate=15, light=(0.18, 0.3, 0.42), noise=4, deck="sheet"
    ),
    "640-pixels-bumped": Conditions(6, size=(640, 360), bump_at=14.0, table="carpet"),
    "tilted-50": Conditions(7, tilt=50, deck="sheet", table="felt"),
    "upright-tilted-35": Conditions(8, size=(480, 854), tilt=35, roll=105, table="photo"),
    "three-a-second": Conditions(9, temper=_FRANTIC, habits=Habits(grip=0.15)),
    "touching-drifting": Conditions(10, habits=Habits(gap=0.95, scatter=0.1, drift=0.02), roll=200),
    "jokers": Conditions(11, _JOKERS, deck="sheet", table="felt"),
    "spit": SPIT,
}
