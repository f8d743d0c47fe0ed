"""Every duration that a ruling depends on, in seconds."""

PAUSE = 1.5  # R5: this long without a card, and the players may be about to flip
FLIP_PAIR = 2.5  # R5: the two flips of a pair land within this of each other
TOGETHER = 1.0  # R5, R11: two fitting cards this close after a pause may both be flips
RACE = 1.2  # R7: a hand already on its way cannot stop sooner
TYPED_FRAME = 1 / 30  # R7: the margin that is too close, for sightings that name no frame rate
HIDDEN_CARD = 0.15  # R8: the least time that a hand needs to lay one card
TWO_CARDS = 2 * HIDDEN_CARD  # R8: a pile unseen this long may hold a card under the next one seen
SECOND_LOOK = 0.6  # R7 to R9: a camera's misfit waits this long in case the reading is revised
LETTING_GO = 1.5  # R8, R11: the longest wait for vision to confirm a doubtful card
PROVEN_STALL = 1.5  # R10: when no card can fit, only the players' noticing is waited for
SLOW_TABLE = 2.0  # R10: the prompt waits this many times the table's usual gap between plays
SLOWEST_TABLE = 3.0  # R10: but at most this many times the setting
PROMPTED_WIN = 4.0  # R11: a last card after a prompt waits this long for a flip to follow
LIFTED = 3.0  # R3: piles gone this long are being reshuffled or packed up, not tidied
EARLY_PLAY = 3.0  # R2: a card played on the first starter this soon before the second counts
UNWATCHED_CARD = 0.7  # R1, R11: a brisk player's pace, for cards played with the picture lost
