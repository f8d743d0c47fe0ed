"""Brought videos: their dates, their matches, and that each game counts once."""

from datetime import UTC, datetime, timedelta

import av
import pytest

from benchmarks.running import wait_for

NAMES = ("North", "South")
LAST_WEEK = (datetime.now(UTC) - timedelta(days=7)).replace(microsecond=0)


def scores(family):
    return sorted(match["score"] for match in family.get("matches")["items"])


def test_a_match_that_was_filmed_as_one_video_a_game_is_one_match(family):
    family.set(rules={"match": "best-of"})
    for deal, minutes in ((3, 20), (1, 0), (2, 10)):
        filmed = LAST_WEEK + timedelta(minutes=minutes)
        family.bring((deal, 2 if deal == 2 else 1), names=NAMES, filmed=filmed)
    family.bring((4, 1), names=NAMES)
    assert scores(family) == [[1, 0], [2, 1]]
    family.post("games/1", started=datetime.now(UTC).isoformat())
    assert scores(family) == [[1, 1], [2, 0]]


def test_a_video_with_other_names_or_none_is_not_of_that_match(family):
    family.set(rules={"match": "best-of"})
    for deal, names in enumerate([NAMES, ("North", "Southy"), ("", ""), NAMES[::-1]]):
        family.bring((deal, 1), names=names)
    assert scores(family) == [[1, 0], [1, 0], [1, 1]]


def test_the_matches_of_a_video_follow_its_names_results_and_deletions(family):
    family.set(rules={"match": "best-of"})
    family.bring((1, 1), (2, 1), (3, 2), (4, 2), names=NAMES)
    assert scores(family) == [[0, 2], [2, 0]]
    family.delete("games/1")
    assert scores(family) == [[1, 2]]
    family.post("games/2/commands", action="winner", player=2)
    assert scores(family) == [[0, 1], [0, 2]]
    family.post("games/2", names=["East", "South"])
    assert scores(family) == [[0, 1], [0, 2]]
    assert [game["match"] for game in family.games()][1:] == [family.games()[2]["match"]] * 2


@pytest.mark.parametrize("tagged", [LAST_WEEK, datetime(2099, 1, 1, tzinfo=UTC), None])
def test_a_video_is_dated_when_it_was_filmed(tmp_path, opening, speedref, tagged):
    with av.open(opening) as old, av.open(tmp_path / "a.mp4", "w") as new:
        if tagged:
            new.metadata["creation_time"] = f"{tagged:%Y-%m-%dT%H:%M:%SZ}"
        stream = new.add_stream_from_template(old.streams.video[0])
        for packet in filter(lambda packet: packet.size, old.demux()):
            packet.stream = stream
            new.mux(packet)
    speedref("replay", tmp_path / "a.mp4", "--save")
    [game] = speedref("history", "--json").lines
    started, now = datetime.fromisoformat(game["started"]), datetime.now(UTC)
    assert started <= now
    assert abs(started - (LAST_WEEK if tagged == LAST_WEEK else now)) < timedelta(minutes=10)


def test_a_date_in_the_future_is_refused(family):
    family.bring((1, 1))
    assert "and now" in family.refusal("games/1", started="2099-01-01T12:00:00")["error"]


def test_a_video_that_is_brought_under_other_rules_can_replace_itself(family):
    family.bring((1, 1), names=NAMES, filmed=LAST_WEEK)
    old = family.post("games/1", starred=True)
    family.set(rules={"same_rank": True})
    again = family.bring((1, 1))
    assert (again["duplicate"], again["answers"][0]["answer"]) == (True, "replace")
    [game] = family.bring((1, 1), answer="replace")["games"]
    new = family.get(f"games/{game}")
    assert (len(family.games()), new["rule_settings"]["same_rank"]) == (1, True)
    assert [new[key] == old[key] for key in ("players", "starred", "started")] == [True] * 3
    assert not (family.folder / "sessions" / old["session"]).exists()


def test_a_game_that_was_deleted_from_a_video_can_be_restored(family):
    family.bring((1, 1), (2, 2), names=NAMES)
    family.delete("games/2")
    again = family.bring((1, 1), (2, 2), names=NAMES)
    assert [each["answer"] for each in again["answers"]] == ["restore", "replace"]
    assert len(family.games()) == 1
    family.bring((1, 1), (2, 2), names=NAMES, answer="restore")
    assert [game["winner"] for game in family.games()] == ["North", "South"]


def test_a_trimmed_copy_counts_once_whichever_comes_first(family):
    family.bring((1, 1), (2, 2))
    assert family.bring((2, 2), until=6)["duplicate"]
    family.bring((3, 1))
    assert not family.bring((3, 1), (4, 2))["duplicate"]
    assert [game["winner_seat"] for game in family.games()] == [1, 2, 1, 2]


def test_videos_wait_their_turn_in_the_server(client, opening):
    for name in "abc":
        sent = client.post(f"/api/upload?name={name}", data=opening.read_bytes())
    assert (sent.json["state"], sent.json["queued"]) == ("working", True)
    client.delete("/api/upload?id=2")
    wait_for(lambda: client.get("/api/upload").json["state"] == "done", 200)
    jobs = client.get("/api/uploads").json["items"]
    assert [(job["state"], job["duplicate"]) for job in jobs] == [
        ("done", False),
        ("cancelled", False),
        ("done", True),
    ]
