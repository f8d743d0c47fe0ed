"""What the voice should be saying. Ordinary plays are met with silence."""

from __future__ import annotations

from referee.cards import Card
from referee.events import Kind, opponent
from referee.state import Phase
from session.display import phrases
from session.display.phrases import Say
from session.display.scene import Scene
from session.display.state import Cue, Phrase, Question
from session.evenings.evening import Form
from session.reports.evenings import EveningReport, winners
from session.reports.shown import CallReport
from session.storage.history import MatchLine

_NEWS = 8.0  # seconds for which a round's end or a shout is worth speaking of
_UNITS = {"best-of": (Say.GAME_TO, Say.GAMES_TO), "points": (Say.POINT_TO, Say.POINTS_TO)}


def cue(scene: Scene) -> Cue | None:
    """A call that is withdrawn and made again keeps its key, so a page does not say it twice."""
    state = scene.state
    if state.source is None or state.phase is Phase.PAUSED or state.looking:
        return None
    if scene.result or scene.question:
        said = _at_the_end(scene)
    elif scene.evening and not state.source.ended:
        words = _Voice(scene).whos_on(scene.evening)
        return Cue(_turn(scene.evening), Kind.ROUND, words) if words else None
    elif state.source.ended or state.phase is Phase.WAITING:
        return None
    elif state.source.lost:
        said = Cue(f"lost {state.last_call}", Kind.NO_WIN, _Voice(scene).say(Say.NO_PICTURE))
    else:
        said = _in_play(scene)
    game = f"{state.session} {state.game.number if state.game else ''}"
    return said and Cue(f"{game} {said.key}", said.tune, said.phrases)


def _at_the_end(scene: Scene) -> Cue | None:
    voice = _Voice(scene)
    if result := scene.result:
        key = f"{result.call} {result.player} {result.cause}"
        words = voice.result(result)
        if evening := scene.evening:
            is_news = scene.state.time - result.called_at < _NEWS
            key, words = (
                f"{key} {_turn(evening)}",
                (words if is_news else []) + voice.whos_on(evening),
            )
        return Cue(key, result.call, words) if words else None
    if dispute := scene.dispute:
        words = voice.name(dispute.player) + voice.say(Say.WIN_STANDS)
        return Cue(f"disputed {dispute.cause}", Kind.CLAIM, words)
    return Cue(f"asking {scene.state.last_call}", Kind.CLAIM, voice.say(Say.WHO_WON))


def _turn(evening: EveningReport) -> str:
    """It changes when other people are called to the camera's table."""
    return f"evening {evening.id} {evening.camera} {evening.finished}"


def _in_play(scene: Scene) -> Cue | None:
    voice, computer, last = _Voice(scene), scene.state.computer, scene.state.last_call
    if computer and computer.slap:
        return None if computer.slap.taken else Cue(f"slap {last}", Kind.ROUND, voice.say(Say.SLAP))
    call = scene.lost_track or scene.flip_owed or scene.prompt or scene.misfit
    if computer and computer.stuck and not call:
        return Cue(f"stuck {last}", Kind.PLAY, voice.say(Say.COMPUTER_STUCK))
    call = call or _news(scene)
    if call is None:
        return None
    kind = "misfit" if call.call in (Kind.FOUL, Kind.LATE) else call.call
    # A prompt that is given again has the same cause, and is to be said again.
    again = sum((each.call, each.cause) == (call.call, call.cause) for each in scene.standing)
    return Cue(f"{kind} {call.cause} {again}", call.call, voice.of_call(call))


def _news(scene: Scene) -> CallReport | None:
    call = scene.latest(Kind.CLAIM, Kind.ROUND, Kind.RESHUFFLE, Kind.MIXED_DECK)
    return call if call and scene.state.time - call.time < _NEWS else None


class _Voice:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._gently = scene, scene.beginner

    def say(self, *texts: str, at: float | None = None) -> list[Phrase]:
        return [Phrase(str(text), phrases.audio_file(text, self._gently), at=at) for text in texts]

    def name(self, player: int | None) -> list[Phrase]:
        if player is None:
            return []
        stand_in = phrases.audio_file(phrases.COLOURS[player - 1], self._gently)
        return [Phrase(self._scene.names[player - 1], stand_in, is_name=True)]

    def of_call(self, call: CallReport) -> list[Phrase]:
        match call.call:
            case Kind.STALL:
                return self._stuck()
            case Kind.FLIP_OWED:
                return self.name(call.player) + self.say(Say.YOUR_FLIP)
            case Kind.LOST_TRACK:
                return self.say(Say.LOST_TRACK)
            case Kind.MIXED_DECK:
                return self.say(Say.MIXED_DECK)
            case Kind.CLAIM:
                return self.name(call.player) + self.say(Say.NOT_YET)
            case Kind.ROUND | Kind.RESHUFFLE if self._scene.state.computer:
                return self.say(Say.TURN_UP) if call.call is Kind.RESHUFFLE else []
            case Kind.ROUND:
                hint = [Say.SMALLER_PILE] if self._gently else []
                return self.say(Say.ROUND_OVER, Say.TAKE_A_PILE, *hint)
            case Kind.RESHUFFLE:
                return self.say(Say.FLIP_WHEN_READY)
        return self._misfit(call)

    def _stuck(self) -> list[Phrase]:
        restart = self._scene.restart
        opening = self.say(Say.STUCK_GENTLY if self._gently and not restart else Say.STUCK)
        counts = zip(phrases.COUNT_IN, self._scene.beats, strict=False)
        count_in = [phrase for word, at in counts for phrase in self.say(word, at=at)]
        return opening + (self.say(restart) if restart else []) + count_in

    def _misfit(self, call: CallReport) -> list[Phrase]:
        scene, foul = self._scene, call.call is Kind.FOUL
        openings = (Say.OOPS, Say.NEARLY) if self._gently else (Say.FOUL, Say.TOO_LATE)
        opening, name = self.say(openings[not foul]), self.name(call.player)
        if call.card is None or not scene.is_on_top(call):
            return opening + name
        order = name + self.say(phrases.take_back(Card.parse(call.card), self._gently))
        if not self._gently:
            return order if name else opening + order
        return opening + order + self.say(*(self._rule(call) if foul else [Say.BEATEN]))

    def _rule(self, call: CallReport) -> list[str]:
        top, rules = self._scene.beneath(call), self._scene.state.rules
        if top is None or top.is_joker:
            return []
        return [phrases.what_fits(top, rules), *([Say.SAME_RANK] if rules.same_rank else [])]

    def result(self, call: CallReport) -> list[Phrase]:
        if call.call is Kind.ABANDON:
            return []
        state, words = self._scene.state, self.name(call.player)
        words += self.say(Say.WINS if call.call is Kind.WIN else Say.NO_WIN)
        words += self.say(Say.WELL_PLAYED) if self._gently else []
        if self._scene.question is Question.CARDS_LEFT and call.player:
            return words + self.name(opponent(call.player)) + self.say(Say.CARDS_LEFT)
        match = state.match if state.match and state.match.form != "single" else None
        if match:
            words += self._score(match)
        is_a_file = state.source and state.source.kind == "file" and not state.source.simulated
        if is_a_file or self._scene.evening:
            return words
        return words + self.say(Say.DEAL_AGAIN if match and not match.winner else Say.REMATCH)

    def whos_on(self, evening: EveningReport) -> list[Phrase]:
        if evening.finished:
            return self._evening_over(winners(evening.standings))
        if evening.camera is None:
            return []
        staying = [name for name in evening.next[0] if name == evening.stays]
        first, *others = (self._called(name) for name in evening.next[0] if name not in staying)
        words = [self._called(staying[0]), *self.say(Say.STAYS_ON)] if staying else []
        words += [first, *self.say(Say.AND), *others] if others else [first]
        words += self.say(Say.YOURE_ON)
        if evening.form is Form.WINNER_STAYS and evening.waiting:
            words += [self._called(evening.waiting[0], Say.ON_THE_SCREEN), *self.say(Say.IS_NEXT)]
        return words

    def _evening_over(self, names: list[str]) -> list[Phrase]:
        if len(names) == 1:
            return [self._called(names[0], Say.ON_THE_SCREEN), *self.say(Say.WINS_THE_EVENING)]
        return self.say(Say.EVENING_OVER)

    def _called(self, name: str, stand_in: Say = Say.NEXT_PLAYER) -> Phrase:
        if name in self._scene.names:
            return self.name(self._scene.names.index(name) + 1)[0]
        return Phrase(name, phrases.audio_file(stand_in, self._gently), is_name=True)

    def _score(self, match: MatchLine) -> list[Phrase]:
        score = match.score
        leader = 1 if score[0] >= score[1] else 2
        high, low = (phrases.number(score[seat - 1]) for seat in (leader, opponent(leader)))
        if score[0] == score[1]:
            return self.say(Say.LEVEL, *high, Say.EACH)
        verb = Say.TAKES_THE_MATCH if match.winner else Say.LEADS
        one, more = _UNITS[match.form]
        return self.name(leader) + self.say(verb, *high, one if max(score) == 1 else more, *low)
