"""Comparing a referee's calls with what a film's truth says happened."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from referee.events import LANDINGS, Call, Kind, Sighting
from referee.referee import Referee

_NEAR = 0.7  # seconds between a call's time and the true one
_MUST_PROMPT = 6.0  # seconds; players end a shorter stall unaided


def read_truth(video: Path) -> list[dict[str, Any]]:
    lines = video.with_suffix(".truth.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def is_about(call: Call | Sighting, fact: dict[str, Any]) -> bool:
    return bool(
        call.pile == fact["pile"]
        and str(call.card)[:-1] == fact["card"][:-1]
        and abs(call.time - fact["time"]) <= _NEAR
    )


@dataclass
class Score:
    counts: Counter[str] = field(default_factory=Counter)
    delays: list[float] = field(default_factory=list)

    def add(self, referee: Referee, video: Path) -> None:
        truth = read_truth(video)
        made, standing, counts = list(referee.calls.values()), referee.standing(), self.counts
        unmatched = [call for call in standing if call.kind in LANDINGS]
        for fact in (fact for fact in truth if fact["call"] in LANDINGS):
            call = min(
                (c for c in unmatched if is_about(c, fact)),
                key=lambda c: abs(c.time - fact["time"]),
                default=None,
            )
            right = call is not None and call.kind == fact["call"]
            counts.update(cards=1, seen=call is not None, right=right)
            counts.update(
                fouls=fact["call"] == Kind.FOUL, caught=right and fact["call"] == Kind.FOUL
            )
            if call:
                unmatched.remove(call)
            if call and right and call.kind is Kind.PLAY:
                counts.update(plays=1, player=call.player == fact["player"])
                self.delays.append(call.called_at - fact["time"])
        fouls, stalls, wins = (
            [fact for fact in truth if fact["call"] == kind]
            for kind in (Kind.FOUL, Kind.STALL, Kind.WIN)
        )
        prompts = [call.called_at for call in made if call.kind is Kind.STALL]
        long = [stall for stall in stalls if stall["until"] - stall["time"] >= _MUST_PROMPT]
        named, winners = (
            [call.player for call in standing if call.kind is Kind.WIN],
            [win["player"] for win in wins],
        )
        counts.update(
            games=1,
            phantoms=len(unmatched),
            false_fouls=sum(
                call.kind is Kind.FOUL and not any(is_about(call, foul) for foul in fouls)
                for call in made
            ),
            stalls=len(long),
            prompted=sum(
                any(stall["time"] <= at <= stall["until"] for at in prompts) for stall in long
            ),
            false_prompts=sum(
                not any(stall["time"] <= at <= stall["until"] + 3 for stall in stalls)
                for at in prompts
            ),
            winners=named == winners,
            wrong_winners=bool(named) and named != winners,
        )

    def figures(self) -> dict[str, Any]:
        counts = self.counts
        shares = {
            "cards_seen_%": ("seen", "cards"),
            "right_call_%": ("right", "cards"),
            "player_%": ("player", "plays"),
            "fouls_caught_%": ("caught", "fouls"),
            "stalls_prompted_%": ("prompted", "stalls"),
        }
        totals = (
            "games",
            "cards",
            "phantoms",
            "false_fouls",
            "false_prompts",
            "winners",
            "wrong_winners",
        )
        return {
            **{name: counts[name] for name in totals},
            **{
                name: round(100 * counts[a] / counts[b], 1) if counts[b] else None
                for name, (a, b) in shares.items()
            },
            "delay_p95_s": round(sorted(self.delays)[int(0.95 * len(self.delays))], 2)
            if self.delays
            else None,
        }
