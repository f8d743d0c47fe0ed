"""Whole games against the computer, by a simulated person who reacts to the served state."""

from dataclasses import replace

import pytest

from benchmarks.computer import filmed, play_game
from benchmarks.running import running
from referee.rules import Rules
from session.pipeline import pipeline
from session.presets import load_preset
from session.storage.sessions import SessionKind
from tests.solo import PerfectCamera
from tests.stored import save_settings, store_session, won_by
from vision.videos import Video

ONE_FLIP = Rules(cards=(24, 24), side_pile=1)


@pytest.fixture
def play(store, networks, monkeypatch):
    def play(rules, seed, level=3, warns=True):
        camera = PerfectCamera(warns)
        with monkeypatch.context() as patch:
            patch.setattr(pipeline, "TableWatcher", camera.watcher)
            return play_game(store, networks, rules, seed, camera, level, frame_rate=10)

    return play


def assert_fair(outcome):
    assert (set(outcome.winners), outcome.false_fouls) == ({outcome.true_winner}, 0)
    assert all(outcome.races)


@pytest.mark.usefixtures("art")
@pytest.mark.parametrize("seed", [1, 3])
def test_rendered_cards_are_read_by_real_vision(store, networks, seed):
    assert_fair(play_game(store, networks, Rules(), seed, filmed(seed, Rules()), level=4))


@pytest.mark.parametrize(
    ("rules", "kind"),
    [
        (ONE_FLIP, "reshuffle"),
        (replace(ONE_FLIP, tops_stay=True), "reshuffle"),
        (replace(ONE_FLIP, restart="turn-over"), "reshuffle"),
        (replace(ONE_FLIP, restart="bottom-card"), "late"),
        (Rules(cards=(26, 26), side_pile=0, flips_from="own-pile"), "stall"),
        (Rules(runs=True), "late"),
        (load_preset("speed-jokers"), "late"),
        (replace(load_preset("spit"), cards=(16, 36)), "took"),
    ],
)
def test_house_rules_and_spit(store, play, rules, kind):
    save_settings(store, recording="off")
    outcome = play(rules, seed=3, level=1 if rules.rounds else 4, warns=False)
    assert_fair(outcome)
    assert kind in [call.kind for call in outcome.referee.standing()]


def test_the_same_seed_and_the_stored_log_give_the_same_game(play, speedref, tmp_path):
    first, again = (play(Rules(), seed=2).referee for _ in range(2))
    assert first.calls == again.calls
    assert speedref("replay", "last", "--rejudge").out.startswith("No call differs")
    (tmp_path / "a.csv").write_text(speedref("export", "last").out)
    stored = speedref("replay", "last", "--json").lines
    assert speedref("judge", tmp_path / "a.csv", "--json").lines == stored


def test_the_games_have_a_record_of_their_own(play, client, store):
    outcomes = [play(Rules(), seed=1, level=level).true_winner for level in (1, 2, 5)]
    assert outcomes == [1, 1, 2]
    games = sorted(client.get("/api/games").json["items"], key=lambda game: game["id"])
    assert [(game["players"], game["against"], game["kind"]) for game in games] == [
        (["Tester", "Computer"], level, "computer") for level in "125"
    ]
    record = client.get("/api/computer?name=tester").json["record"]
    assert (record["best_level"], record["best_time"]) == (2, min(g["seconds"] for g in games[:2]))
    assert client.get("/api/players").json["items"] == []
    assert client.get("/api/computer?name=other").json["record"]["standings"] == []


def test_its_cards_are_drawn_into_the_recording(play, client, store):
    play(Rules(), seed=2)
    game = client.get("/api/games/1").json
    own = next(call for call in game["calls"] if call["player"] == 2 and not call["withdrawn"])
    [file] = game["videos"]
    with Video(store.files_of(game["session"]) / file["file"]) as video:
        brightest = {frame.time + file["start"]: frame.luma.max() for frame in video.frames()}
    assert max(light for time, light in brightest.items() if time < 3) < 120
    assert brightest[min(brightest, key=lambda time: abs(time - own["time"]))] > 200


def test_a_match_between_people_waits_while_one_plays_the_computer(family):
    family.set(names=["North", "South"], rules={"match": "best-of", "cards": [12, 28]})
    family.play("North")
    state = family.post("computer", against="even", name="South")
    assert [(each["name"], each["computer"], each["dealt"]) for each in state["players"]] == [
        ("South", False, 28),
        ("Computer", True, 12),
    ]
    assert (state["match"], "Deal yourself 28 cards" in state["computer"]["hint"]) == (None, True)
    assert family.delete("computer")["computer"] is None
    assert family.play("North")["match"]["score"] == [2, 0]


def test_a_ghost_is_chosen_by_the_flag(store, data):
    store_session(store, Rules(), (("Zoë", "South"), won_by(1)))
    with running(data, "play", "--against", "ZOË") as app:
        players = app.api("state")["players"]
    assert [(each["name"], each["computer"]) for each in players] == [
        ("Player 1", False),
        ("Ghost of Zoë", True),
    ]


@pytest.mark.parametrize(
    ("against", "cause"),
    [("6", "choose 1 to 5, even"), ("", "choose 1 to 5"), ("North", "pace is not known")],
)
def test_an_opponent_that_there_is_not(store, speedref, against, cause):
    store_session(store, Rules(), (("North", None), won_by(1)), kind=SessionKind.DEMO)
    ran = speedref("play", "--against", against, "--no-browser", "--port", 0)
    assert (ran.code, cause in ran.err) == (1, True)
