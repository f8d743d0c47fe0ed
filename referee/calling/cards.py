"""How sure the belief must be for each call on a card, and how long to wait for that."""

from __future__ import annotations

import math

from referee.calling.candidates import Candidate
from referee.calling.reasons import Doubt, Landed, LostRace, Plain, TakenBack
from referee.calling.rulings import Decision, Ruling
from referee.cards import Card
from referee.events import Kind, Origin, opponent
from referee.inference import habits
from referee.inference.moves import Move

# The chance that each call must have
_FOUL = 0.96  # a false foul costs far more than a missed one
_LATE = 0.7  # the cure is the same as for a foul, and nobody is blamed
_LONE_FLIP = 0.95  # for a flip whose partner has not come
_AT_ONCE = 0.7  # for a play, while vision may yet think again
_PLAYER = 0.9  # for a player's name, once vision has had a second look, and to change one
_SURE_PLAYER = 0.95  # for a first name before that
_WELL_SEEN = 0.95  # of the card beneath a foul, as vision gave it
_PROVED = 0.995  # to go against the rank that was read, and to stop reconsidering
_INFERRED = 0.8  # to go against a rank that vision itself hardly believed
_HARDLY = 0.6  # which is one that it gave less than this
_STANDS = 0.35  # a play or a flip that has been called stands while it has this chance

_NEEDED: dict[Kind | None, float] = {Kind.FOUL: _FOUL, Kind.LATE: _LATE}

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
    if card.deal.now < card.seen.glimpsed_until and not card.played_over:
        return Decision(card.old, until=card.seen.glimpsed_until)
    if ruling := play(card):
        return _made(card, ruling)
    if card.deal.now < card.seen.steady_at and not card.taken_back:
        return Decision(card.old, until=card.seen.steady_at)
    if ruling := flip(card):
        return _made(card, ruling)
    if (until := _wait(card)) > card.deal.now:
        return Decision(card.old, until=until)
    if card.kind is Kind.FLIP:
        return Decision(_flipped(card))
    if card.kind is Kind.PLAY and card.old and _is_fair_as_called(card, card.old):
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
    early = card.old is None and card.deal.now < _wait(card)
    if early and card.chance_that(lambda move: _is_play_of(move, proved)) < _AT_ONCE:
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
        if card.is_lawless or card.seen.told.excused or _has_joker(card):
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
    have just taken their card back."""
    if card.chance_of(Kind.FOUL) < _FOUL or card.fouls_left_lying(_STRETCH) >= _MOST_FOULS:
        return False
    if card.taken_back:
        return card.just_taken_back
    if card.in_a_flurry or card.picture_lost_since:
        return False
    seen = card.seen
    seen_well = seen.sighting.filmed and not card.is_covered_by(seen.read_again_at)
    hesitated = card.old is not None or (seen.sighting.doubtful and not seen_well)
    return card.beneath_seen > _WELL_SEEN and not (hesitated and card.played_over)


def _wait(card: Candidate) -> float:
    """Until vision has had its say, and until a flip's partner would have come."""
    seen = card.seen
    if card.taken_back or seen.told.ruled:
        return seen.time
    if card.kind is Kind.PLAY and _proved_card(card):
        return seen.time + _PROMPTLY * seen.sighting.filmed
    if card.chance_of(Kind.FLIP) > 1 - _FOUL:
        return seen.time + habits.FLIP_PAIR
    if seen.sighting.filmed and card.chance_of(card.kind) < _NEEDED.get(card.kind, 1):
        return seen.time + _PROMPTLY  # play that stops will speak for a foul
    return min(seen.settles_at, seen.time + _PROMPTLY)


def _still_holds(card: Candidate, old: Ruling) -> bool:
    if card.kind is None and old.kind is not Kind.FOUL and not card.seen.silent:
        return card.chance_of(None) < 1 - _STANDS
    if card.kind is Kind.FLIP and not card.history.position.owed:
        return False  # its partner is called a flip, and neither is one alone
    outweighed = old.kind is not card.kind and _is_fair_as_called(card, old)
    return outweighed and card.chance_of(old.kind) > _STANDS


def _is_fair_as_called(card: Candidate, old: Ruling) -> bool:
    """Whether a play or a flip has the card that was read, or a rank that is still likely."""
    if old.kind not in (Kind.PLAY, Kind.FLIP) or (called := old.card) is None:
        return False
    if called.rank == card.seen.card.rank:
        return called == card.seen.card
    return card.chance_that(lambda move: _is_play_of(move, called)) > _STANDS


def _made(card: Candidate, ruling: Ruling | None) -> Decision:
    named = ruling is None or ruling.player or ruling.kind in (Kind.FLIP, Kind.TAKE_BACK)
    firm = card.is_lawless or (bool(named) and card.chance_of(card.kind) > _PROVED)
    return Decision(ruling, firm, math.inf if named else card.seen.read_again_at)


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

    [rank, *others] = laid.ranks
    either_way = laid.card is None and card.lies_between_equals
    if others or either_way or bool(rank) != bool(read.suit):
        return None
    played = laid.card or Card(rank, read.suit)
    needed = _INFERRED if laid.card is None and card.seen.read < _HARDLY else _PROVED
    return played if card.chance_that(lambda move: _is_play_of(move, played)) >= needed else None


def _is_play_of(move: Move, card: Card) -> bool:
    return move.kind is Kind.PLAY and move.laid is not None and move.laid.ranks == {card.rank}


def _player(card: Candidate) -> int | None:
    """A doubtful name is held back, and one that was said stays until the other is nearly sure."""
    seen, player = card.seen, card.move.laid and card.move.laid.player
    if player is None:
        return seen.told.player or _owner_of_the_unowned(card)
    if not (seen.may_be_by(player) or card.move.uncovered):
        return opponent(player)
    if said := card.old and card.old.player:
        return player if card.chance_of_player(player) > _PLAYER else said
    needed = _PLAYER if card.deal.now >= seen.read_again_at else _SURE_PLAYER
    return player if card.chance_against_a_swap(player) > needed else None


def _owner_of_the_unowned(card: Candidate) -> int | None:
    """Going out shows whose they were, if they must all be one player's."""
    best = card.deal.belief[0]
    end = best.position
    if not (end.out and end.known and best.weight > _SURE_PLAYER):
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
    if card.chance_of(Kind.FOUL) >= _FOUL and card.fouls_left_lying(_STRETCH) >= _MOST_FOULS:
        return Doubt.MANY_FOULS
    if move is None or move.kind is Kind.PLAY:
        hidden = move is not None and move.on is not None and move.on.cause is None
        return Doubt.UNSEEN if hidden else Doubt.MISREAD
    if move.kind in (Kind.FLIP, Kind.LATE):
        return Doubt.FLIP if move.kind is Kind.FLIP else Doubt.RACE
    return Doubt.GAME_OVER if move.laid else Doubt.NOT_LANDED
