"""A match is between two people, and no change of the set-up ends it unasked."""

import contextlib

import pytest

from referee.rules import Rules
from session.storage.settings import load_settings
from tests.scripts import START
from tests.stored import won_by
from tests.tables import Family

BEST_OF_3 = {"match": "best-of", "match_target": 3}
OPENING = START + "1 left 6S 1; 1.5 right 8C 2"
THE_REST = won_by(1).split("1.00 left 6S 1;")[1]


@pytest.fixture
def match(family):
    """North leads South by one game in a best-of-three."""
    family.set(names=["North", "South"], rules=BEST_OF_3)
    family.play("North")
    return family


@pytest.mark.parametrize(
    "swap",
    [
        {"swap": True},
        {"names": ["South", "North"], "rules": BEST_OF_3, "source": "table", "start": True},
    ],
)
def test_the_match_goes_on_after_a_swap(match, swap):
    before = match.get("state")
    match.set(**swap)
    state = match.get("state")
    assert [player["name"] for player in state["players"]] == ["South", "North"]
    assert (state["match"]["score"], state["session"]) == ([0, 1], before["session"])
    assert match.play("North")["match"]["winner"] == "North"


def test_nameless_players_are_followed_too(family):
    family.set(rules=BEST_OF_3)
    family.play(1)
    family.set(swap=True)
    assert family.play(2)["match"]["score"] == [0, 2]


@pytest.mark.parametrize(
    ("names", "answer"),
    [
        (["Nörth", "South"], "same_person"),
        (["NORTH", "South"], None),
        (["South", "N"], "same_person"),
    ],
)
def test_a_mended_name_is_the_same_person(match, names, answer):
    mended = next(name for name in names if name != "South")
    match.set(names=names, answer=answer)
    assert match.play(mended)["match"]["winner"] == mended
    assert {name: row[1:] for name, row in match.ladder().items()} == {
        mended: (2, 0),
        "South": (0, 2),
    }


def test_a_slip_is_mended_to_somebody_who_has_played_before(family):
    family.set(names=["North", "South"])
    family.play("North")
    family.set(names=["East", "West"])
    family.set(names=["Nroth", "South"], rules=BEST_OF_3)
    family.play("Nroth")
    family.set(names=["North", "South"], answer="same_person")
    assert family.score() == {"North": 1, "South": 0}
    assert list(family.ladder()) == ["North", "South"]


@pytest.mark.parametrize(
    ("answer", "score", "players"),
    [("same_person", {"East": 1, "South": 1}, 2), ("end_match", {"East": 0, "South": 1}, 3)],
)
def test_another_name_is_asked_about(match, answer, score, players):
    question = match.refusal("settings", names=["East", "South"])
    assert "North 1, South 0" in question["error"]
    assert answer in [choice["answer"] for choice in question["answers"]]
    assert match.get("settings")["names"] == ["North", "South"]
    match.set(names=["East", "South"], answer=answer)
    match.play("South")
    assert (match.score(), len(match.ladder())) == (score, players)


@pytest.mark.parametrize("typed", ["Norta", "Nörth", "Northy", "Nor", None])
def test_no_name_is_alike_enough_to_be_taken_for_the_same_person(match, typed):
    assert len(match.refusal("settings", names=[typed, "South"])["answers"]) == 2
    match.set(names=[typed, "South"], answer="end_match")
    assert match.games()[0]["players"] == ["North", "South"]


def test_between_matches_another_name_is_somebody_else(family):
    family.set(names=["Mario", "Ann"])
    family.play("Mario")
    family.set(names=["Maria", "Dan"])
    family.play("Maria")
    assert [game["players"] for game in family.games()] == [["Mario", "Ann"], ["Maria", "Dan"]]


@pytest.mark.parametrize(("answer", "winner"), [("end_match", "Mario"), ("same_person", "Maria")])
def test_a_name_that_is_typed_in_mid_game_is_asked_about(family, answer, winner):
    family.set(names=["Mario", "Ann"])
    family.lay(OPENING)
    assert "being played" in family.refusal("settings", names=["Maria", "Ann"])["error"]
    family.set(names=["Maria", "Ann"], answer=answer)
    family.set(names=["Maria", "ANN"])
    family.lay(THE_REST, pause=5)
    family.play("Maria")
    assert [game["winner"] for game in family.games()] == [winner, "Maria"]


def test_a_deleted_players_games_go_to_nobody_else(match):
    before = match.ladder()["South"]
    match.delete("players/1")
    assert "deleted" in match.refusal("settings", names=["East", "South"])["error"]
    match.post("games/1", names=["", "South"])
    match.set(names=["East", "South"], answer="end_match")
    assert match.ladder() == {"South": before}


@pytest.mark.parametrize(
    ("change", "scores"),
    [
        (lambda family: family.delete("games/1"), [[1, 2]]),
        (
            lambda family: family.post("games/2/commands", action="winner", player=2),
            [[1, 2], [0, 1]],
        ),
    ],
)
def test_matches_are_worked_out_again_after_a_change(match, change, scores):
    for winner in ("North", "South", "South"):
        match.play(winner)
    change(match)
    found = sorted(match.get("matches")["items"], key=lambda each: each["games"])
    assert [each["score"] for each in found] == scores


def test_ending_the_match_in_mid_game_stops_play(match):
    match.lay(OPENING)
    match.delete("match")
    match.lay(THE_REST, pause=5)
    [ended] = match.get("matches")["items"]
    assert (ended["ended"], ended["score"]) == (True, [1, 0])
    assert [game["result"] for game in match.games()] == ["win", "abandon"]


def test_the_computer_comes_and_goes_only_after_asking(family):
    family.lay(OPENING)
    assert family.refusal("computer", against=1)["answers"][0]["answer"] == "end_game"
    assert family.get("state")["phase"] == "playing"
    family.post("computer", against=1, answer="end_game", start=True)
    family.lay("0 left empty; 0 right empty", pause=5)
    family.lay(START + "1 left 6S 1")
    assert family.client.delete("/api/computer").status_code == 409
    assert family.client.delete("/api/computer", json={"answer": "end_game"}).status_code == 200


def test_the_computer_remembers_who_played_it(family):
    family.post("computer", against=1, name="Ann")
    family.restart()
    assert family.get("computer")["name"] == "Ann"


def test_the_computer_knows_its_own_count_after_a_lost_picture(family):
    family.post("computer", against=1, seed=1, start=True)
    family.lay(START + "1 left 6S 1; 1.2 left lost; 1.2 right lost", pause=8)
    state = family.lay("0 left QD found; 0 right 3C found", pause=0.2)
    played = [
        c for c in state["calls"] if (c["call"], c["player"], c["withdrawn"]) == ("play", 2, False)
    ]
    computer = state["players"][1]
    assert computer["cards_left"] == computer["fewest_left"] == 20 - len(played)


def test_the_computer_waits_for_start(family):
    family.post("computer", against=5, seed=1)
    state = family.lay(START + "1 left 6S 1", pause=20)
    assert (state["looking"], family.games()) == (True, [])
    assert [call for call in state["calls"] if call["player"] == 2] == []


@pytest.mark.parametrize(("route", "body"), [("rematch", {}), ("computer", {"against": 1})])
def test_after_the_demo_the_last_real_camera_is_back(match, route, body):
    match.set(source="demo")
    assert [each["name"] for each in match.play(1)["players"]] == ["Player 1", "Player 2"]
    assert match.post(route, **body)["source"]["simulated"] is False
    assert match.get("settings")["source"] == "table"


@pytest.mark.parametrize(
    "change", [{"names": ["East", "West"], "answer": "end_match"}, {"source": "another"}]
)
def test_a_refused_change_changes_nothing(match, change):
    before = match.get("settings"), match.get("state")["session"], match.score()
    with match.store.writing() as db:
        db.execute(
            """CREATE TRIGGER full BEFORE INSERT ON settings
               BEGIN SELECT no_room_for_this(); END"""
        )
    assert "cannot be written" in match.refusal("settings", **change)["error"]
    assert (match.get("settings"), match.get("state")["session"], match.score()) == before


def test_a_rule_that_is_changed_in_mid_game_waits_for_the_next(match):
    match.lay(OPENING)
    match.set(rule_changes={"same_rank": True, "match_target": 5})
    state = match.get("state")
    assert (state["rules"]["same_rank"], state["next_rules"]["same_rank"]) == (False, True)
    assert match.lay(THE_REST, pause=5)["winner"] == 1
    state = match.play("South")
    assert (state["rules"]["same_rank"], state["next_rules"]) == (True, None)
    assert (state["match"]["score"], state["match"]["target"]) == ([2, 1], 5)
    assert [game["result"] for game in match.games()] == ["win"] * 3


def test_a_rule_that_is_changed_after_the_deal_applies_to_that_game(match):
    match.lay(START)
    match.set(rule_changes={"same_rank": True})
    state = match.lay("0 left 5S 1")
    assert [call["call"] for call in state["calls"]] == ["flip", "flip", "play"]
    assert (state["game"]["counts_known"], match.score()) == (True, {"North": 1, "South": 0})


@pytest.mark.parametrize(
    ("change", "winner"), [({"match_target": 1}, "North"), ({"match": "single"}, None)]
)
def test_a_length_that_would_end_the_match_is_asked_about(match, change, winner):
    assert "would end the match" in match.refusal("settings", rule_changes=change)["error"]
    assert match.get("settings")["rules"]["match_target"] == 3
    match.set(rule_changes=change, answer="end_match")
    [ended] = match.get("matches")["items"]
    assert (ended["score"], ended["winner"], ended["ended"]) == ([1, 0], winner, not winner)
    assert match.play("South")["match"]["id"] != ended["id"]


def test_the_match_outlasts_a_change_of_camera_and_the_demo(match):
    match.set(source="demo")
    match.play("South")
    match.set(source="another")
    assert match.play("North")["match"]["score"] == [2, 0]
    assert match.ladder()["South"][1:] == (0, 2)


def test_somebody_can_end_the_match(match):
    assert match.delete("match")["match"] is None
    assert match.play("South")["match"]["score"] == [0, 1]


def test_renaming_a_player_in_the_history_renames_them_at_the_table(match):
    match.post("players/1", name="East")
    assert match.play("East")["match"]["winner"] == "East"
    assert load_settings(match.store).names == ("East", "South")


def test_a_head_start_belongs_to_a_person(family):
    family.set(names=["Child", "Parent"], rules={"cards": [12, 28]})
    again = {"names": ["Parent", "Child"], "rules": {"cards": [12, 28]}}
    assert family.set(**again)["rules"]["cards"] == [28, 12]
    assert family.set(swap=True)["rules"]["cards"] == [12, 28]
    assert family.set(names=["Aunt", "Parent"])["rules"]["cards"] == [20, 20]
    family.restart()
    assert family.set(names=["Aunt", "Child"])["rules"]["cards"] == [28, 12]
    assert family.play("Child")["winner"] == 2


def test_a_fair_head_start_is_offered_from_past_games(family):
    assert family.set(names=["Child", "Parent"])["fair_cards"] is None
    family.set(rules={"cards": [28, 12]})
    for _ in range(4):
        assert family.get("settings")["fair_cards"] is None
        family.play("Parent", loser_plays=3)
    assert family.get("settings")["fair_cards"]["cards"] == [27, 13]
    assert family.set(swap=True)["fair_cards"]["cards"] == [13, 27]


def test_resuming_keeps_the_seats_and_the_house_rules(match):
    match.set(swap=True, rule_changes={"same_rank": True})
    match.restart()
    state = match.post("resume", accept=True)
    assert [player["name"] for player in state["players"]] == ["South", "North"]
    assert (state["rules"]["same_rank"], state["match"]["score"]) == (True, [0, 1])
    assert match.play("North")["match"]["winner"] == "North"
    saved = load_settings(match.store)
    assert (saved.names, saved.rules.same_rank) == (("South", "North"), True)


def test_resuming_keeps_rules_that_only_a_flag_had_set(data, networks):
    with contextlib.closing(
        Family(data, networks, Rules(same_rank=True, match="best-of"))
    ) as family:
        family.play(1)
        family.restart()
        family.post("resume", accept=True)
        state = family.play(1)
        assert (state["rules"]["same_rank"], state["match"]["score"]) == (True, [2, 0])
        assert load_settings(family.store).rules == Rules()


def test_the_demo_is_never_resumed_into_and_has_its_own_rules(match):
    match.set(rule_changes={"cards": [12, 28]})
    match.restart()
    match.set(source="demo")
    assert match.play("South")["rules"]["cards"] == [20, 20]
    assert "Choose a camera" in match.refusal("resume", accept=True)["error"]
    match.set(source="table")
    assert match.post("resume", accept=True)["rules"]["cards"] == [12, 28]
    assert (match.score(), match.ladder()["South"][1:]) == ({"North": 1, "South": 0}, (0, 1))


def test_a_second_copy_saves_only_what_it_changed(family, data, networks):
    with contextlib.closing(Family(data, networks)) as second:
        stale = second.get("settings")
        family.set(names=["North", "South"], rules={"same_rank": True})
        second.set(
            names=stale["names"], rules=stale["rules"] | {"ace_wraps": False}, recording="off"
        )
    saved = load_settings(family.store)
    assert (saved.names, saved.recording) == (("North", "South"), "off")
    assert saved.rules == Rules(same_rank=True, ace_wraps=False)


def test_cards_that_only_checked_the_seats_leave_no_game(family):
    family.set(source="table", look=True)
    family.lay(OPENING)
    family.set(start=True)
    family.lay("5 left empty; 5 right empty", pause=5)
    assert family.games() == []


def test_looking_at_a_source_keeps_nothing(family):
    family.set(source="camera", look=True)
    state = family.play(1)
    assert (state["winner"], state["looking"], state["recording"]) == (1, True, "off")
    assert (family.games(), list(family.folder.glob("sessions/*"))) == ([], [])
    family.lay(OPENING)
    family.set(start=True)
    family.lay(THE_REST, pause=5)
    assert [game["winner_seat"] for game in family.games()] == [1]


def test_a_long_match_goes_on_through_several_sessions(family):
    family.set(
        names=["North", "South"], rules={"match": "best-of", "match_target": 99}, recording="off"
    )
    for _ in range(12):
        state = family.play("North")
    assert (state["match"]["score"], state["game"]["counts_known"]) == ([12, 0], True)
    assert len({game["session"] for game in family.games()}) == 2
