"""The hand networks on photos, and the hand cue by itself on films."""

from __future__ import annotations

import csv
import json
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import cv2
import numpy as np
import typer

from benchmarks.scoring import is_about, read_truth
from models.training.filming import filmed
from models.training.films import measuring_films
from referee.events import Sighting
from speedref.options import shipped_networks
from vision.fitted import Fitted
from vision.landing.spotting import Spotter
from vision.landing.tracks import Track
from vision.layout.hands import HandFinder
from vision.layout.table_map import TableMap
from vision.players.bearings import SEATS
from vision.players.seats import Seats
from vision.players.sources import Source
from vision.quads import Image
from vision.reading.hands import HandNetworks
from vision.reading.looking import CardReader
from vision.reading.networks import Networks
from vision.tracker import Tracker
from vision.videos import Video

_ANSWER = 0.85  # the chance at which the hand is taken to name a player
_OWN_FILMS = 12
_PHOTO_PX = 192  # the size at which MediaPipe itself searches a whole picture for palms
_CUT_OFF = 5  # px; a box that comes this near the photo's lower edge is not of a whole hand


@dataclass(frozen=True)
class _Answer:
    sighting: Sighting
    player: int


def _reported(video: Path, networks: Networks) -> tuple[dict[Track, Source], TableMap | None]:
    """Where each card that was reported came from, and the map."""
    spotter = Spotter(CardReader(networks), HandFinder(networks.hands))
    fitted, tracker, sources = Fitted.load(networks.weights.tracker), None, dict[Track, Source]()
    with Video(video) as opened:
        for look in filter(None, map(spotter.look, opened.frames())):
            tracker = tracker or Tracker(fitted, look)
            tracker.origins.thrifty = False
            if list(tracker.observe(look)):
                sources.update(tracker.origins.sources)
    return {track: each for track, each in sources.items() if track.report}, spotter.table


def _by_hand_alone(sources: dict[Track, Source], table: TableMap) -> list[_Answer]:
    """Each card's own path is left out. The seats are learned from the whole game, as in play."""
    seats, anywhere, answers = Seats(table), np.full(len(SEATS), 1 / len(SEATS)), []
    for track, source in sources.items():
        seats.note(track, source)
    for track, source in sources.items():
        seats.note(track, replace(source, bearings=anywhere, watched=False))
        first = seats.first_player(track) or 0.5
        seats.note(track, source)
        if track.report and max(first, 1 - first) > _ANSWER:
            answers.append(_Answer(track.report.sighting, 1 if first > 0.5 else 2))
    return answers


def _tally(answers: list[_Answer], plays: list[dict[str, Any]]) -> Counter[str]:
    """The truth may number the players, and name the piles, either way round."""

    def answer_to(play: dict[str, Any]) -> int | None:
        for answer in answers:
            if is_about(answer.sighting, play | {"pile": answer.sighting.pile}):
                return answer.player
        return None

    agree = [player == play["player"] for play in plays if (player := answer_to(play))]
    wrong = min(agree.count(True), agree.count(False))
    return Counter(plays=len(plays), answered=len(agree), wrong=wrong)


def hands(
    folder: Annotated[Path | None, typer.Argument()] = None, work: Path = Path("runs/measuring")
) -> None:
    """Score who the hand alone says played, in FOLDER's films or else in the project's own.

    Plays that the truth marks as "thrown" are left out.
    """
    own = (filmed(each, work / f"{each.seed}.mp4") for each in measuring_films(_OWN_FILMS))
    networks, total = shipped_networks(), Counter[str]()
    for video in sorted(folder.glob("*.mp4")) if folder else own:
        plays = [f for f in read_truth(video) if f["call"] == "play" and not f.get("thrown")]
        sources, table = _reported(video, networks)
        tally = _tally(_by_hand_alone(sources, table) if table else [], plays)
        print(video.stem, json.dumps(tally), flush=True)
        total += tally
    shares = {f"{n}_%": round(100 * total[n] / total["plays"], 1) for n in ("answered", "wrong")}
    print(json.dumps({**total, **shares}))


def _hands_in(photo: Image, networks: HandNetworks) -> list[complex]:
    """The middle of each."""
    (height, width), side = photo.shape[:2], max(photo.shape[:2])
    top, left = (side - height) // 2, (side - width) // 2
    borders = (top, side - height - top, left, side - width - left)
    square = cv2.copyMakeBorder(photo, *borders, cv2.BORDER_CONSTANT)
    found = (networks.joints(square, palm) for palm in networks.palms(square, _PHOTO_PX))
    return [joints.points.mean() - complex(left, top) for joints in found if joints]


def hand_photos(boxes: Path) -> None:
    """Count the whole hands that are found. BOXES is a CSV of file, x0, y0, x1 and y1."""
    networks, total = shipped_networks().hands, Counter[str]()
    with boxes.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for name in sorted({row["file"] for row in rows}):
        photo = cv2.imread(str(boxes.with_name(name)))
        assert photo is not None, name
        middles = _hands_in(photo, networks)
        for row in (row for row in rows if row["file"] == name):
            x0, y0, x1, y1 = (int(row[edge]) for edge in ("x0", "y0", "x1", "y1"))
            if y1 < len(photo) - _CUT_OFF:
                found = any(x0 < at.real < x1 and y0 < at.imag < y1 for at in middles)
                total.update(whole_hands=1, found=int(found))
    print(json.dumps(total))
