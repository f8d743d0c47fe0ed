"""How sure the belief must be for each call on a card, and how long to wait for that."""

from __future__ import annotations

from referee.calling.candidates import Candidate
from referee.calling.reasons import Doubt, Landed, LostRace, Plain, TakenBack
from referee.calling.rulings import Decision, Ruling
from referee.cards import Card
from referee.events import Kind, Origin, opponent
from referee.inference import habits
from referee.inference.moves import Move

# The chance that each call must have
_FOUL = 0.97  # a false foul costs far more than a missed one
_LATE = 0.7  # the cure is the same as for a foul, and nobody is blamed
_LONE_FLIP = 0.95  # for a flip whose partner has not come
_AT_ONCE = 0.9  # for a play or a player's name, while vision may yet think again
_PLAYER = 0.75  # for a player's name after that
_OVERRULED = 0.9  # to change a name
_WELL_SEEN = 0.95  # of the card beneath a foul, as vision gave it
_PROVED = 0.995  # to go against the rank that was read, and to stop reconsidering
_INFERRED = 0.8  # to go against a rank that vision itself hardly believed
_HARDLY = 0.6  # which is one that it gave less than this
_STANDS = 0.35  # a play or a flip that has been called stands while it has this chance
_CONCEIVABLE = 0.1  # the record never names a player whom the sighting gave less than this

_MOST_FOULS = 3  # left lying in a stretch of cards; more says that this is no game of Speed
_STRETCH = 12  # cards
_PROMPTLY = 1.3  # seconds after a card by which a call should come, if it can


def decide(card: Candidate) -> Decision:
    if card.old and _still_holds(card, card.old):
        return Decision(card.old)
    if card.seen.silent or (card.kind is None and not card.seen.told.corrected):
        return Decision(firm=card.chance_of(card.kind) > _PROVED)
    if card.kind is Kind.TAKE_BACK:
        return _made(card, take_back(card))
    if card.deal.now < card.seen.steady_at and not card.taken_back:
        return Decision(card.old, until=card.seen.steady_at)
    if ruling := flip(card) or play(card):
        return _made(card, ruling)
    if (until := _wait(card)) > card.deal.now:
        return Decision(card.old, until=until)
    if card.kind is Kind.FLIP:
        return Decision(_flipped(card))
    if card.kind is Kind.PLAY and card.old and _is_fair_and_as_read(card, card.old):
        return Decision(card.old)
    if ruling := late(card) or foul(card):
        return _made(card, ruling)
    return Decision(unsure(card), firm=card.is_lawless)


def take_back(card: Candidate) -> Ruling | None:
    on = card.move.on
    taken = card.deal.said.get(on.cause) if on and on.cause is not None else None
    if taken is None or taken.card is None:
        return None
    return card.ruled(Kind.TAKE_BACK, TakenBack(taken.card), taken.player, taken.card)


def flip(card: Candidate) -> Ruling | None:
    paired = not card.history.position.owed
    if card.kind is Kind.FLIP and (paired or card.chance_of(Kind.FLIP) > _LONE_FLIP):
        return _flipped(card)
    return None


def play(card: Candidate) -> Ruling | None:
    """A doubtful play is held back for a moment, rather than called and changed."""
    proved = _proved_card(card) if card.kind is Kind.PLAY else None
    if proved is None:
        return None
    doubtful = min(card.chance_of(Kind.PLAY), _player_chance(card)) < _AT_ONCE
    if doubtful and card.old is None and card.deal.now < card.seen.read_again_at:
        return None
    reason = Landed(proved, card.beneath, card.move.run, card.seen.told.ruled)
    return card.ruled(Kind.PLAY, reason, _player(card), proved)


def late(card: Candidate) -> Ruling | None:
    on = card.move.on
    if card.kind is not Kind.LATE or on is None or card.is_lawless:
        return None
    if card.chance_of(Kind.LATE) < _LATE and not card.was_called(Kind.LATE):
        return None
    margin = round(card.seen.time - on.time, 3)
    timed = margin > round(card.seen.timing, 3)
    return card.ruled(Kind.LATE, LostRace(margin if timed else None), _player(card), margin=margin)


def foul(card: Candidate) -> Ruling | None:
    if card.kind is not Kind.FOUL:
        return None
    reason = Landed(card.seen.card, card.beneath, 1, card.seen.told.ruled, None, card.move.offence)
    if not card.seen.told.ruled:
        if card.is_lawless or _has_joker(card):
            return None
        if not (card.was_called(Kind.FOUL) or _may_accuse(card)):
            return None
    return card.ruled(Kind.FOUL, reason, _player(card))


def unsure(card: Candidate) -> Ruling:
    if card.old and (card.old.kind, card.old.card) == (Kind.UNSURE, card.seen.card):
        return card.ruled(Kind.UNSURE, card.old.reason, _player(card))
    reason = Landed(card.seen.card, card.shown_beneath, doubt=_doubt(card))
    return card.ruled(Kind.UNSURE, reason, _player(card))


def _may_accuse(card: Candidate) -> bool:
    """Nobody is accused once play has gone on, nor on a card that was hard to read, unless they
    took their card back."""
    if card.chance_of(Kind.FOUL) < _FOUL or card.fouls_left_lying(_STRETCH) >= _MOST_FOULS:
        return False
    if card.taken_back:
        return True
    hesitated = card.old is not None or card.seen.sighting.doubtful
    return card.beneath_seen > _WELL_SEEN and not (hesitated and card.played_over)


def _wait(card: Candidate) -> float:
    """Until vision has had its say, and until a flip's partner would have come."""
    seen = card.seen
    if card.taken_back or seen.told.ruled:
        return seen.time
    if card.kind is Kind.PLAY and _proved_card(card):
        return seen.read_again_at
    if card.chance_of(Kind.FLIP) > 1 - _FOUL:
        return seen.time + habits.FLIP_PAIR
    if card.kind is Kind.FOUL and seen.sighting.filmed and card.chance_of(Kind.FOUL) < _FOUL:
        return seen.time + _PROMPTLY  # play that stops will speak for a foul
    return min(seen.settles_at, seen.time + _PROMPTLY)


def _still_holds(card: Candidate, old: Ruling) -> bool:
    outweighed = old.kind is not card.kind and _is_fair_and_as_read(card, old)
    return outweighed and card.chance_of(old.kind) > _STANDS


def _is_fair_and_as_read(card: Candidate, old: Ruling) -> bool:
    return old.kind in (Kind.PLAY, Kind.FLIP) and old.card == card.seen.card


def _made(card: Candidate, ruling: Ruling | None) -> Decision:
    named = ruling is None or ruling.player or ruling.kind in (Kind.FLIP, Kind.TAKE_BACK)
    return Decision(
        ruling, card.is_lawless or (bool(named) and card.chance_of(card.kind) > _PROVED)
    )


def _flipped(card: Candidate) -> Ruling:
    player, position = card.move.laid and card.move.laid.player, card.history.position
    if card.move.on is None:
        holdings = position.held if position.known else None
        return card.ruled(Kind.FLIP, Plain.STARTER, player, holdings=holdings)
    if card.seen.sighting.origin is not Origin.SIDE:
        return card.ruled(Kind.FLIP, Plain.AFTER_STALL, player)
    return card.ruled(Kind.FLIP, Plain.FROM_OWN if player else Plain.FROM_SIDE, player)


def _proved_card(card: Candidate) -> Card | None:
    """The card of a play, unless it rests on a misreading or an unseen card that is not proved."""
    laid, on, read = card.move.laid, card.move.on, card.seen.card
    if laid is None or on is None or (laid.card and on.card) or card.seen.told.ruled:
        return read

    def agrees(other: Move) -> bool:
        return other.kind is Kind.PLAY and other.laid is not None and other.laid.ranks == laid.ranks

    needed = _INFERRED if laid.card is None and card.seen.read < _HARDLY else _PROVED
    if len(laid.ranks) > 1 or card.chance_that(agrees) < needed:
        return None
    [rank] = laid.ranks
    return laid.card or (Card(rank, read.suit) if bool(rank) == bool(read.suit) else None)


def _player_chance(card: Candidate) -> float:
    """That the likeliest move names the right player, if the card landed."""
    player = card.move.laid and card.move.laid.player
    if player is None:
        return 0.0
    theirs = card.chance_that(lambda move: move.laid and move.laid.player == player)
    return theirs / card.chance_that(lambda move: move.laid)


def _player(card: Candidate) -> int | None:
    """What was said, be it a name or none, stays until a player is nearly certain."""
    seen, player = card.seen, card.move.laid and card.move.laid.player
    if player is None:
        return seen.told.player or _owner_of_the_unowned(card)
    if seen.by(player) < _CONCEIVABLE * (seen.by(1) + seen.by(2)):
        return opponent(player)
    if card.old:
        return player if _player_chance(card) > _OVERRULED else card.old.player
    return player if _player_chance(card) > _PLAYER else None


def _owner_of_the_unowned(card: Candidate) -> int | None:
    """Going out shows whose they were, if they must all be one player's."""
    best = card.deal.belief[0]
    end = best.position
    if not (end.out and end.known and best.weight > _OVERRULED):
        return None
    owned = end.left[end.out - 1]
    return opponent(end.out) if owned == 0 else end.out if owned == end.unowned else None


def _has_joker(card: Candidate) -> bool:
    return card.seen.card.is_joker or bool(card.beneath and card.beneath.is_joker)


def _doubt(card: Candidate) -> Doubt:
    move = card.likeliest_besides(Kind.FOUL)
    if card.is_lawless:
        return Doubt.LOST_TRACK
    if card.kind is Kind.FOUL and _has_joker(card):
        return Doubt.NO_JOKERS
    if card.seen.gap.blind:
        return Doubt.PICTURE_LOST
    if move is None or move.kind is Kind.PLAY:
        hidden = move is not None and move.on is not None and move.on.cause is None
        return Doubt.UNSEEN if hidden else Doubt.MISREAD
    if move.kind in (Kind.FLIP, Kind.LATE):
        return Doubt.FLIP if move.kind is Kind.FLIP else Doubt.RACE
    return Doubt.GAME_OVER if move.laid else Doubt.NOT_LANDED
