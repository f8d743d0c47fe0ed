"""The letters that each country prints on its court cards."""

from enum import StrEnum


class Letters(StrEnum):
    ENGLISH = "english"
    GERMAN = "german"
    FRENCH = "french"
    DUTCH = "dutch"
    POLISH = "polish"
    SWEDISH = "swedish"
    ICELANDIC = "icelandic"
    RUSSIAN = "russian"


# Jack, queen and king. A Russian jack's and king's letters look like the Latin B and K.
COURT_LETTERS = {
    Letters.ENGLISH: ("J", "Q", "K"),
    Letters.GERMAN: ("B", "D", "K"),
    Letters.FRENCH: ("V", "D", "R"),
    Letters.DUTCH: ("B", "V", "H"),
    Letters.POLISH: ("W", "D", "K"),
    Letters.SWEDISH: ("Kn", "D", "K"),
    Letters.ICELANDIC: ("G", "D", "K"),
    Letters.RUSSIAN: ("B", "Д", "K"),
}
