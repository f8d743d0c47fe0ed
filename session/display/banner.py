"""The one thing that the screen says, large enough to read across a room."""

from __future__ import annotations

from msgspec import structs

from referee.cards import Card
from referee.events import Kind, opponent
from referee.state import Phase
from session.display.scene import Scene
from session.display.state import Banner, Question
from session.reports.call_words import headline
from session.reports.endings import match_words
from session.reports.shown import CallReport
from vision.health import Loss

_COUNTS = ("3", "2", "1", "Flip!")


def banner(scene: Scene) -> Banner:
    """Against the computer, the line says what to do with the real cards."""
    shown, computer = _banner(scene), scene.state.computer
    if computer and computer.slap and scene.is_watched:
        title = "Round over" if computer.slap.taken else "Slap!"
        return Banner(Kind.ROUND, title, computer.hint or "", shown.call)
    if computer and computer.hint and scene.is_watched and not (scene.result or scene.question):
        return structs.replace(shown, line=computer.hint)
    return shown


def _banner(scene: Scene) -> Banner:
    if scene.state.source is None:
        return Banner("idle", "No camera yet", "Choose one, and the referee will watch.")
    if scene.state.looking:
        return Banner("idle", "Not started yet", "Nothing counts until you start.")
    return _question(scene) or _result(scene) or _not_playing(scene) or _playing(scene)


def _question(scene: Scene) -> Banner | None:
    question, dispute, result = scene.question, scene.dispute, scene.result
    if question is Question.WIN_STANDS and dispute and dispute.player:
        line = f"{scene.names[dispute.player - 1]} went out after covering their own foul."
        return Banner("asking", "Does the win stand?", line, dispute.id, question=question)
    if question is Question.CARDS_LEFT and result and result.player:
        line = f"How many cards has {scene.names[opponent(result.player) - 1]} left?"
        return structs.replace(_of_call(scene, result, line), question=question)
    if question is Question.WHO_WON:
        return Banner("asking", "Who won?", "The count could not tell.", question=question)
    return None


def _result(scene: Scene) -> Banner | None:
    state, result = scene.state, scene.result
    if result is None:
        return None
    invitation = "" if state.source and state.source.ended else " Deal again to play on."
    if scene.evening:
        invitation = f" {scene.evening.announcement}"
    score = state.match and match_words(state.match)
    return _of_call(scene, result, f"{score or result.reason}.{invitation}")


def _not_playing(scene: Scene) -> Banner | None:
    state, source = scene.state, scene.state.source
    if source is None or source.ended:
        return Banner("idle", "The video has ended", "Nothing more will be called.")
    if state.phase is Phase.PAUSED:
        return Banner("idle", "Paused", "Nothing is called until you resume.")
    if source.lost is Loss.FAN:
        return Banner("lost", "The piles are hidden", "Hold your cards further back.")
    if source.lost or source.size is None:
        return Banner("lost", "No picture", "Nothing is called until it is back.")
    if state.phase is Phase.WAITING or not scene.standing:
        whos_on = f"{scene.evening.announcement} " if scene.evening else ""
        return Banner("idle", "Ready", f"{whos_on}Turn up a card on each centre pile to start.")
    if lost := scene.lost_track:
        return _of_call(scene, lost, "Play on, or clear the piles and deal again.")
    return None


def _playing(scene: Scene) -> Banner:
    if prompt := scene.prompt:
        return _stuck(scene, prompt)
    if (misfit := scene.misfit) and misfit.card:
        order = f"Take back the {Card.parse(misfit.card).word}. " if scene.is_on_top(misfit) else ""
        return _of_call(scene, misfit, f"{order}{misfit.reason}.")
    last = next((each for each in reversed(scene.standing) if each.call is not Kind.STALL), None)
    return _of_call(scene, last) if last else Banner("idle", "Play on", "")


def _stuck(scene: Scene, prompt: CallReport) -> Banner:
    passed = sum(scene.state.time - prompt.called_at >= beat for beat in scene.beats)
    count = _COUNTS[passed - 1] if passed else None
    return Banner(Kind.STALL, "Stuck?", scene.restart or prompt.detail, prompt.id, count)


def _of_call(scene: Scene, call: CallReport, line: str | None = None) -> Banner:
    title = headline(call.call, call.player, scene.names)
    if call.call is Kind.PLAY and call.card:
        word = Card.parse(call.card).word
        who = scene.names[call.player - 1] if call.player else "Somebody"
        title = f"{who} plays the {word}"
    return Banner(call.call, title, call.detail if line is None else line, call.id)
