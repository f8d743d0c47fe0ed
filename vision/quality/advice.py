"""What people are told to do about the picture."""

from __future__ import annotations

from enum import StrEnum


class Advice(StrEnum):
    """The first four are also the ways in which a picture is lost."""

    DARK = "dark"
    FROZEN = "frozen"
    NO_FRAMES = "no_frames"
    FAN = "fan"
    NO_PILES = "no_piles"
    NO_FACES = "no_faces"
    DARKENING = "darkening"
    DIM = "dim"
    BURNT_OUT = "burnt_out"
    GLARE = "glare"
    BLURRED = "blurred"
    BACKGROUND_BLUR = "background_blur"
    HUNTING = "hunting"
    SMEARED = "smeared"
    SMALL = "small"
    SLOW = "slow"
    CLOSE = "close"
    LETTERS = "letters"
    OTHER_LETTERS = "other_letters"
    UNSURE = "unsure"

    @property
    def text(self) -> str:
        return _TEXTS[self]

    @property
    def is_of_a_poor_picture(self) -> bool:
        """The rest is about a picture that is lost, or a table that is not ready."""
        lost = (Advice.DARK, Advice.FROZEN, Advice.NO_FRAMES)
        return self not in (*lost, Advice.NO_PILES, Advice.NO_FACES, Advice.DARKENING)


_TEXTS = {
    Advice.DARK: "The picture is too dark to see. Turn on a light; nothing is judged until then.",
    Advice.FROZEN: (
        "The picture is frozen. Unplug the camera and plug it in again, or reopen the phone's page."
    ),
    Advice.NO_FRAMES: (
        "The picture is lost. Check the cable or the phone; play carries on when it returns."
    ),
    Advice.FAN: (
        "Cards in a hand are hiding the piles. Hold them further back, "
        "or move the camera higher or to one side."
    ),
    Advice.NO_PILES: (
        "The piles are not found yet. Lay the row of cards across the middle of the picture."
    ),
    Advice.NO_FACES: "No card has been read yet. Lay one face up on a centre pile.",
    Advice.DARKENING: "The cards are too bright. Trying a lower exposure on the camera…",
    Advice.DIM: "The table is too dark to be sure of every card. Add a lamp.",
    Advice.BURNT_OUT: (
        "The picture is too bright, and the cards' print is burnt out. "
        "Lower the camera's exposure, or play on a paler table."
    ),
    Advice.GLARE: "Glare is washing out a card. Move the lamp or the camera to one side.",
    Advice.BLURRED: (
        "The cards are blurred. Turn off any background blur, as for video calls. "
        "If there is none, wipe the lens, or move the camera back until it focuses."
    ),
    Advice.BACKGROUND_BLUR: (
        "A video call's background blur seems to be on: hands are sharp, but the cards are "
        "blurred. Turn it off in the system's or the camera's video effects."
    ),
    Advice.HUNTING: (
        "The focus keeps changing. Lock it in the camera's own settings, "
        "or move the camera further from the hands."
    ),
    Advice.SMEARED: (
        "Moving cards are blurred by a long exposure. Add light, "
        "or turn off the camera's low-light setting."
    ),
    Advice.SMALL: (
        "The cards are too small. Move the camera closer, until the row fills the picture."
    ),
    Advice.SLOW: "Too few frames are arriving. Add light, or close other programs.",
    Advice.CLOSE: "The piles are too close. Push them a finger's width apart.",
    Advice.LETTERS: (
        "Jacks, queens and kings are hard to read. Choose the deck's court letters in the set-up, "
        "or move the camera closer."
    ),
    Advice.OTHER_LETTERS: (
        "This deck's court letters are not those that were chosen, so its jacks, queens and kings "
        "may be misread. Choose the right ones, or let them be worked out."
    ),
    Advice.UNSURE: (
        "Too many cards are hard to read. Move the camera closer and more nearly overhead, "
        "and light the table evenly."
    ),
}
