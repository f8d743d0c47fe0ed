"""The simulator and the training command. They need the art packages and the train extra."""

import importlib.util
import json
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.scoring import Score
from models import weights
from models.training.filming import film
from models.training.films import FILMS
from tests.footage import referee_video
from tests.scripts import heard
from vision.fitted import NAMES, Fitted


def test_the_weights_are_under_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in weights.FOLDER.glob("*.onnx")) < 10**7


def test_held_out_art_is_kept_out_of_training(art):
    for ours, theirs in zip(*(vars(each).values() for each in art), strict=True):
        assert ours
        assert theirs
        assert not set(ours) & set(theirs)


def filmed(name, folder, networks):
    film(FILMS[name], path := folder / "film.mp4")
    referee, score = referee_video(path, networks, FILMS[name].rules.name).referee, Score()
    score.add(referee, path)
    return referee, score.figures()


@pytest.mark.usefixtures("art")
def test_a_filmed_spit_match_with_a_one_pile_round(tmp_path, networks):
    referee, figures = filmed("spit", tmp_path, networks)
    assert (figures["winners"], figures["false_fouls"], figures["phantoms"]) == (1, 0, 0)
    assert min(heard(referee, "took")[-1].holdings) <= 15


@pytest.mark.usefixtures("art")
def test_quick_runs_on_one_pile(tmp_path, networks):
    _, figures = filmed("three-a-second", tmp_path, networks)
    assert (figures["winners"], figures["false_fouls"]) == (1, 0)
    assert figures["right_call_%"] >= 95


@pytest.mark.usefixtures("art")
@pytest.mark.training
@pytest.mark.skipif(not importlib.util.find_spec("ultralytics"), reason="needs the train extra")
def test_training_runs_exports_evaluates_and_resumes(tmp_path):
    def train():
        steps = ("detector", "reader", "index", "photo-detector", "photo-reader")
        sizes = ["--scenes=24", "--photos=1", *(f"--{name}-steps=2" for name in steps)]
        command = [sys.executable, "-m", "models.training", "--work", tmp_path, *sizes]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        return json.loads(printed.splitlines()[-1]), [
            p.stat().st_mtime for p in tmp_path.glob("*.pt")
        ]

    figures, checkpoints = train()
    assert (figures["cards"] > 0, len(checkpoints), len(list(tmp_path.glob("*.onnx")))) == (
        True,
        5,
        5,
    )
    assert train() == (figures, checkpoints)


@pytest.mark.usefixtures("art")
@pytest.mark.training
@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs the train extra")
def test_one_command_refits_the_trackers_numbers(tmp_path):
    sizes = ["--films", "1", "--rounds", "1", "--steps", "50", "--seconds", "8"]
    command = [sys.executable, "-m", "models.training.refit", "--work", tmp_path, *sizes]
    subprocess.run([*command, "--out", tmp_path / "tracker.json"], check=True)
    new, shipped = (Fitted.load(at / "tracker.json") for at in (tmp_path, weights.FOLDER))
    for name in NAMES:
        assert set(getattr(new, name).features) <= set(getattr(shipped, name).features)
        assert np.isfinite(getattr(new, name).hidden).all()
