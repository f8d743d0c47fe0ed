"""The rules as choices that a player can tap. Each gives rules that add up."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import Any

from msgspec import Struct

from referee.rules import CoveredFoul, FlipSource, Restart, Rules
from session.presets import load_preset, presets

_LAYOUTS = {
    "speed": ("Speed", "Twenty cards each, with two side piles to flip from."),
    "speed-15": ("Quick Speed", "Fifteen cards each, and bigger side piles."),
    "own-pile": ("No side piles", "Half the deck each; you flip from your own pile."),
    "spit": ("Spit", "Five stock piles each, in rounds for the whole deck."),
}
_SWITCHES = {
    "ace_wraps": ("Round the corner", "The ace goes on a king, and a king on the ace."),
    "same_rank": ("Doubles", "A seven may go on a seven."),
    "runs": ("Runs at once", "Several cards may go down together."),
    "jokers": ("Wild jokers", "Two jokers go on anything, and anything on them."),
    "win_with_foul": ("Lenient wins", "A win counts if the opponent played on a foul."),
    "covered_foul": ("No covering up", "Cover your own foul, and your win does not count."),
    "wait_for_flips": ("Wait for both flips", "A card before both are down is a foul."),
    "tops_stay": ("Top cards stay", "They stay on the table when the piles are gathered."),
}
_RESTARTS = {
    Restart.RESHUFFLE: ("Shuffle", "Shuffle the centre piles to make new flips."),
    Restart.BOTTOM_CARD: ("Bottom card", "Each pile’s bottom card goes on top."),
    Restart.TURN_OVER: ("Turn over", "Turn the piles over, unshuffled, and flip from them."),
}
_MATCHES = {
    ("single", None): "Single games",
    ("best-of", 3): "Best of 3",
    ("best-of", 5): "Best of 5",
    ("best-of", 7): "Best of 7",
    ("points", 25): "First to 25 points",
    ("points", 50): "First to 50 points",
}
_PATIENCE = {3.0: "Soon", 4.0: "As usual", 8.0: "After a good think"}


class RuleChoice(Struct, frozen=True):
    """``rules`` are the rules after a tap on it. ``key`` names its picture."""

    key: str
    title: str
    sentence: str
    chosen: bool
    rules: Rules
    undoes: str | None = None  # says which house rule cannot go with it


class RuleChoices(Struct, frozen=True):
    rules: Rules
    explanation: list[str]
    layouts: list[RuleChoice]
    switches: list[RuleChoice]
    restarts: list[RuleChoice]
    matches: list[RuleChoice]
    patience: list[RuleChoice]


def rule_choices(rules: Rules) -> RuleChoices:
    def choice(key: str, title: str, sentence: str, **changes: Any) -> RuleChoice:
        after = replace(rules, **changes)
        return RuleChoice(key, title, sentence, after == rules, _named(after))

    matches = _MATCHES | {_match_of(rules): _match_title(rules)}
    patience = {rules.stall_seconds: f"After {rules.stall_seconds:g} seconds"} | _PATIENCE
    restarts = {} if rules.rounds else _RESTARTS
    return RuleChoices(
        rules,
        rules.explanation(),
        [_layout(rules, key) for key in _LAYOUTS],
        [_switch(rules, key) for key in _SWITCHES if not (rules.rounds and key == "tops_stay")],
        [choice(key, *words, restart=key.value) for key, words in restarts.items()],
        [
            choice(form, title, "", match=form, match_target=target or rules.match_target)
            for (form, target), title in matches.items()
        ],
        [choice("patience", patience[each], "", stall_seconds=each) for each in sorted(patience)],
    )


@functools.cache
def _presets() -> dict[str, Rules]:
    return {name: load_preset(name) for name in presets()}


def _match_of(rules: Rules) -> tuple[str, int | None]:
    return rules.match, None if rules.match == "single" else rules.match_target


def _match_title(rules: Rules) -> str:
    other = "Best of {}" if rules.match == "best-of" else "First to {} points"
    return _MATCHES.get(_match_of(rules), other.format(rules.match_target))


def _layout(rules: Rules, key: str) -> RuleChoice:
    own = key == FlipSource.OWN_PILE
    model = Rules(flips_from=key, side_pile=0) if own else _presets()[key]
    after = replace(
        rules,
        rounds=model.rounds,
        stock=model.stock,
        flips_from=model.flips_from,
        side_pile=model.side_pile + (rules.jokers and not (own or model.rounds)),
        restart=Restart.RESHUFFLE.value if model.rounds else rules.restart,
    )
    chosen = (after.rounds, after.own_flips) == (rules.rounds, rules.own_flips) and (
        after.rounds or after.side_pile == rules.side_pile
    )
    title, sentence = _LAYOUTS[key]
    restart, _ = _RESTARTS[Restart(rules.restart)]
    undoes = f"{title} has no side piles, so the house rule “{restart}” is off now."
    undone = undoes if after.restart != rules.restart else None
    return RuleChoice(key, title, sentence, chosen, _named(_dealt(after)), undone)


def _switch(rules: Rules, key: str) -> RuleChoice:
    values = (
        (CoveredFoul.ASK.value, CoveredFoul.VOID.value) if key == "covered_foul" else (False, True)
    )
    on = getattr(rules, key) == values[1]
    change: dict[str, Any] = {key: values[not on]}
    if key == "jokers" and not (rules.rounds or rules.own_flips):
        change["side_pile"] = max(rules.side_pile + (-1 if on else 1), 0)
    return RuleChoice(key, *_SWITCHES[key], on, _named(_dealt(replace(rules, **change))))


def _dealt(rules: Rules) -> Rules:
    """With the rest of the deck shared out, keeping any head start."""
    total = rules.deck_size - (0 if rules.rounds else 2 * rules.flips_each)
    first = min(max((total + rules.cards[0] - rules.cards[1]) // 2, 1), total - 1)
    return replace(rules, cards=(first, total - first))


def _named(rules: Rules) -> Rules:
    """Under a preset's name if it is that game, whatever the match, the head start or the pace."""
    for preset in _presets().values():
        game = replace(
            rules,
            name=preset.name,
            cards=preset.cards,
            match=preset.match,
            match_target=preset.match_target,
            stall_seconds=preset.stall_seconds,
        )
        if game == preset:
            return replace(rules, name=preset.name)
    return replace(rules, name=rules.name if rules.name not in _presets() else "house rules")
