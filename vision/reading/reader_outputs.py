"""Where each answer lies in the readers' output rows. Training and inference both use this."""

SIGN = slice(0, 25)  # logits, in the order of signs.SIGNS
SUIT = slice(25, 29)  # logits, in the order of referee.cards.SUITS
INDEX_OUTPUTS = 29  # the index reader's row ends here
WHOLE = 29  # logit: the crop is one card that no other card covers
SIDEWAYS = 30  # logit: the crop is a quarter turn out
MIRRORED = 31  # logit: the print is mirrored
HANDLED = 32  # logit of the share of the card that is under a hand
FLAGS = slice(29, 33)
CORNERS = slice(33, 41)  # x and y from each expected corner to the true one
CORNER_GAIN = 12.0  # CORNERS are shares of the crop times this, which keeps them near one
GRIP = slice(41, 43)  # x and y from the crop's middle to that of the part under a hand
GRIP_GAIN = 4.0  # likewise
PLACES = slice(33, 43)
OUTPUTS = 43
