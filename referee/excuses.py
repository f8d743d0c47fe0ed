"""What, besides a doubtful reading or hidden cards, keeps a misfit from being a foul (R8)."""

from __future__ import annotations

from referee import timing
from referee.cards import Card
from referee.deal import Deal, Landing
from referee.events import Kind, Origin


def excuse_for(
    landing: Landing, deal: Deal, blind: bool, slid: Card | None, owed: bool
) -> str | None:
    """Asked as the card lands, before it joins the deal.

    ``slid`` is a deeper card that was showing; ``owed`` says that this pile was due a flip.
    """
    card, top, fits = landing.card, landing.on, deal.rules.fits
    if top is None:
        return None
    from_hand = landing.sighting.origin is Origin.HAND
    fitting_flip = top.kind is Kind.FLIP and top.fits and top.origin is Origin.UNKNOWN
    fits_beneath = deal.fits_beneath(landing) and landing.unseen >= timing.TWO_CARDS
    taken_back = (top.is_misfit and fits_beneath) or landing.may_be_uncovered
    finisher = deal.paused_after(landing.time, landing.player)
    lone_flip = deal.rules.rounds and landing.pause >= timing.PAUSE and deal.is_doubtful
    excuses = {
        "the picture was lost just before": blind,
        "the same card was seen earlier": deal.is_buried(card),
        "the pile had slid": slid and fits(card, slid),
        "this may be the real flip": fitting_flip and not from_hand,
        "a flip was due here": owed,
        "it may have lost a race": landing.raced_for_unknown_card,
        "the last card may have been taken back unseen": taken_back,
        "the game may be over": deal.may_be_out(finisher, deal.untraced + landing.filmed),
        "this may be a one-sided flip": lone_flip,
    }
    return next((excuse for excuse, applies in excuses.items() if applies), None)
