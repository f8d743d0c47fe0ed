"""Whatever people do, in whatever order, no file, game, name, star or score is lost."""

import itertools
import tempfile
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from openskill.models import PlackettLuce

from tests.tables import Family

SEATS = st.sampled_from([0, 1])
ANY = st.integers(0, 99)
NEARLY_THE_SAME = ["Mario", "Maria", "Marió", "Mari", "Ann", "Dan", "Anna", "Dann"]
STRANGERS_FILES = [
    "incoming-mail/file",
    "incoming-20261225",
    "outgoing-0123456789abcdef/lock",
    "sessions/notes.txt",
    "sessions/holiday/video-1.mp4",
    "sessions/20200101-120000-abcd/video-0.mp4",
    "history.format-1.sqlite3",
]
FILMED = "filmed"
WINS_A_MATCH = 2


@dataclass(eq=False)
class Person:
    name: str | None  # None once they are deleted


@dataclass(eq=False)
class Game:
    """``winners`` is the camera's, and then each that the players have named and not undone."""

    session: str
    number: int
    series: object
    people: list[Person]
    winners: list[Person]
    starred: bool = False
    deleted: bool = False

    @property
    def key(self):
        return self.session, self.number


@dataclass(frozen=True)
class Copy:
    """A backup or an archive, and its games as they were then."""

    route: str
    content: bytes
    games: list[Game]


def matches_of(games):
    """Best of three, between the same two people."""
    matches, current = [], {}
    for game in games:
        pair = game.series, frozenset(game.people)
        match = current.get(pair, [])
        wins = [sum(each.winners[-1] is person for each in match) for person in game.people]
        if not match or WINS_A_MATCH in wins:
            matches.append(match := [])
            current[pair] = match
        match.append(game)
    return matches


class Evening(RuleBasedStateMachine):
    def __init__(self, networks):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.data = Path(self.folder.name)
        self.strangers = [self.data / name for name in STRANGERS_FILES]
        for path in self.strangers:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("mine")
        self.family = Family(self.data, networks)
        self.newcomers = (
            Person(name + "s" * n) for n in itertools.count() for name in NEARLY_THE_SAME
        )
        self.seats = [next(self.newcomers), next(self.newcomers)]
        self.played, self.series, self.copies, self.files = [], 0, [], set()
        self.family.set(names=self.names(), rules={"match": "best-of"}, recording="off")

    def teardown(self):
        self.family.close()
        self.folder.cleanup()

    @property
    def games(self):
        return [game for game in self.played if not game.deleted]

    def names(self):
        return [person.name for person in self.seats]

    def pick(self, number):
        return self.games[number % len(self.games)]

    def stored(self):
        return {(game["session"], game["number"]): game for game in self.family.games()}

    def path_of(self, game):
        return f"games/{self.stored()[game.key]['id']}"

    def add(self, game_id, series, seat):
        game = self.family.get(f"games/{game_id}")
        people = self.seats[:]
        self.played.append(Game(game["session"], game["number"], series, people, [people[seat]]))
        self.strangers.append(self.data / "sessions" / game["session"] / "my notes.txt")
        self.strangers[-1].write_text("mine")

    @rule(seat=SEATS)
    def play(self, seat):
        self.add(self.family.play(seat + 1)["game_id"], self.series, seat)

    @rule(seat=SEATS)
    def bring_a_video(self, seat):
        filmed = datetime.now(UTC) - timedelta(minutes=100 - len(self.played))
        [game] = self.family.bring((len(self.played), seat + 1), names=self.names(), filmed=filmed)[
            "games"
        ]
        self.add(game, FILMED, seat)

    @rule()
    def back_up(self):
        games = [replace(game, winners=game.winners[:]) for game in self.games]
        self.copies.append(Copy("restore", self.family.download("backup.zip"), games))

    @precondition(lambda self: self.games)
    @rule(number=ANY)
    def export(self, number):
        session = self.pick(number).session
        games = [replace(g, winners=g.winners[:]) for g in self.games if g.session == session]
        content = self.family.download(f"sessions/{session}/archive.zip")
        self.copies.append(Copy("import", content, games))

    @precondition(lambda self: self.copies)
    @rule(number=ANY)
    def import_or_restore(self, number):
        copy = self.copies[number % len(self.copies)]
        now = {game.key: game for game in self.played}
        missing = [game for game in copy.games if now[game.key].deleted]
        reply = self.family.client.post(f"/api/{copy.route}", data=copy.content)
        assert reply.status_code == (200 if missing or copy.route == "restore" else 400), reply.json
        for then in missing:
            game = now[then.key]
            game.deleted, game.starred, game.winners = False, then.starred, then.winners[:]

    @rule(by_names=st.booleans())
    def swap(self, by_names):
        self.seats.reverse()
        self.family.set(**({"names": self.names()} if by_names else {"swap": True}))

    @rule(seat=SEATS, in_history=st.booleans())
    def mend_a_name(self, seat, in_history):
        person = self.seats[seat]
        known = {row["name"]: row["id"] for row in self.family.get("players")["items"]}
        if player := known.get(person.name):
            person.name = f"{person.name}é"
            if in_history:
                self.family.post(f"players/{player}", name=person.name)
            else:
                self.family.set(names=self.names(), answer="same_person")

    @rule(seat=SEATS)
    def type_over_a_name(self, seat):
        self.seats[seat], self.series = next(self.newcomers), self.series + 1
        if (
            self.family.client.post("/api/settings", json={"names": self.names()}).status_code
            != 200
        ):
            self.family.set(names=self.names(), answer="end_match")

    @rule(change=st.sampled_from([{"same_rank": True}, {"stall_seconds": 9}]))
    def change_a_rule(self, change):
        self.family.set(rule_changes=change)

    @rule()
    def restart(self):
        self.family.restart()
        offer = self.family.get("state")["resume"]
        own = [game for game in self.games if game.series == self.series]
        if offer and own and self.stored()[own[-1].key]["match"] == offer["id"]:
            self.family.post("resume", accept=True)
        else:
            self.series += 1

    @precondition(lambda self: self.games)
    @rule(number=ANY)
    def star(self, number):
        game = self.pick(number)
        game.starred = not game.starred
        self.family.post(self.path_of(game), starred=game.starred)

    @precondition(lambda self: self.games)
    @rule(number=ANY, seat=SEATS)
    def name_the_winner(self, number, seat):
        game = self.pick(number)
        game.winners.append(game.people[seat])
        self.family.post(f"{self.path_of(game)}/commands", action="winner", player=seat + 1)

    @precondition(lambda self: self.games)
    @rule(number=ANY)
    def remove_the_first_call(self, number):
        game = self.pick(number)
        calls = self.family.get(self.path_of(game))["calls"]
        first = next(call for call in calls if not call["withdrawn"])
        if first["call"] == "flip":
            game.winners.append(game.winners[-1])
            self.family.post(f"{self.path_of(game)}/commands", action="remove", call=first["id"])

    @precondition(lambda self: self.games)
    @rule(number=ANY)
    def undo(self, number):
        game = self.pick(number)
        if len(game.winners) > 1:
            game.winners.pop()
            self.family.post(f"{self.path_of(game)}/commands", action="undo")
        else:
            self.family.refusal(f"{self.path_of(game)}/commands", action="undo")

    @precondition(lambda self: self.games)
    @rule(number=ANY)
    def delete_a_game(self, number):
        game = self.pick(number)
        self.family.delete(self.path_of(game))
        game.deleted = True
        later = (
            g.number for g in self.games if g.session == game.session and g.number > game.number
        )
        places = range(game.number, min(later, default=10**6))
        is_last = all(each.session != game.session for each in self.games)
        self.files -= {
            path
            for path in self.files
            if path.parent.name == game.session and (is_last or int(path.stem[8:]) in places)
        }
        # A copy would bring back the name that somebody had then, once no game here knows them.
        for person in game.people:
            if all(person not in each.people for each in self.games):
                self.copies = [
                    c for c in self.copies if all(person not in g.people for g in c.games)
                ]

    @precondition(lambda self: self.games)
    @rule(number=ANY, seat=SEATS)
    def delete_a_player_who_has_left(self, number, seat):
        game = self.pick(number)
        person = game.people[seat]
        if person.name and person not in self.seats:
            person.name = None
            self.family.delete(f"players/{self.stored()[game.key]['player_ids'][seat]}")

    @invariant()
    def no_file_is_gone_unasked(self):
        assert [path for path in self.strangers if path.read_text() != "mine"] == []
        assert [path for path in self.files if not path.exists()] == []
        for session in {game.session for game in self.games}:
            self.files |= set(self.data.glob(f"sessions/{session}/picture-*.jpg"))

    @invariant()
    def every_game_is_there_and_its_players_own(self):
        keys = ("players", "winner_seat", "starred")
        assert {key: [game[each] for each in keys] for key, game in self.stored().items()} == {
            game.key: [
                [person.name or f"Player {seat}" for seat, person in enumerate(game.people, 1)],
                game.people.index(game.winners[-1]) + 1,
                game.starred,
            ]
            for game in self.games
        }
        assert self.family.get("settings")["names"] == self.names()

    @invariant()
    def the_matches_are_those_worked_out_afresh(self):
        stored, listed = self.stored(), self.family.get("matches")["items"]
        assert {tuple(each["games"]): each["score"] for each in listed} == {
            tuple(stored[game.key]["id"] for game in match): [
                sum(game.winners[-1] is person for game in match) for person in match[-1].people
            ]
            for match in matches_of(self.games)
        }

    @invariant()
    def the_ladder_is_the_one_worked_out_afresh(self):
        model, ratings, stored = PlackettLuce(), {}, self.stored()
        order = {key: (game["started"], game["id"]) for key, game in stored.items()}
        for game in sorted(self.games, key=lambda game: order[game.key]):
            people = sorted(game.people, key=lambda person: person is not game.winners[-1])
            teams = model.rate([[ratings.get(person) or model.rating()] for person in people])
            ratings |= {person: rating for person, [rating] in zip(people, teams, strict=True)}
        assert {name: row[0] for name, row in self.family.ladder().items()} == {
            person.name: round(1000 + 40 * rating.ordinal())
            for person, rating in ratings.items()
            if person.name
        }


def test_an_evening_of_anything(networks):
    run_state_machine_as_test(
        lambda: Evening(networks), settings=settings(max_examples=15, stateful_step_count=24)
    )
