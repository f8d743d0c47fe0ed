"""Browsers other than today's Chromium: two real ones, and stand-ins for Safari's habits."""

import re
from pathlib import Path

import pytest

import web
from benchmarks.running import wait_for
from tests.web.other_browsers import firefox, webkit
from tests.web.pages import FOUL
from web.server import Server

# Each came after Safari 16.0 or Chrome 111, and a page breaks without it.
TOO_NEW = re.compile(
    r"light-dark\(|color-mix\(|^\s*&|@scope|@starting-style|popover|\.reset\(\)|\(\?<[=!]"
    r"|\.groupBy\(|withResolvers|AbortSignal\.any|URL\.(canP|p)arse|fromAsync|importmap",
    re.MULTILINE,
)
SAFARI = """
  navigator.audioSession = { type: "auto" };
  window.locks = [];
  Object(navigator.wakeLock).request = async () => {
    if (!locks.length && !window.event?.isTrusted) throw new DOMException("", "NotAllowedError");
    const lock = Object.assign(new EventTarget(), { release() { this.released = true } });
    return locks.push(lock) && lock;
  };
  window.SpeechSynthesisVoice = class { localService = true; default = true };
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text } };
  const voiceIn = (lang) => Object.assign(new SpeechSynthesisVoice(), { lang });
  window.voices = [voiceIn("ar-001"), voiceIn("en-US")];
  speechSynthesis.getVoices = () => voices;
  speechSynthesis.speak = (words) => { window.spoken = words.voice?.lang; words.onend?.() };
"""
SAY_A_NAME = """async () => {
  const { sayName } = await import("/static/lib/audio.js");
  return (await sayName("North", 1, new AbortController().signal)) && spoken;
}"""


@pytest.fixture
def url(family):
    server = Server(family.client.application, "127.0.0.1", 0)
    yield f"http://127.0.0.1:{server.port}/"
    server.stop()


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_game_from_the_first_screen_to_its_replay(engine, family, url, tmp_path):
    family.set(names=["North", "South"])
    with engine(tmp_path) as page:
        page.goto(url)
        page.shows("A phone")
        family.lay(FOUL)
        page.run("location.hash = '#/play'")
        page.shows("Foul: South")
        page.until("document.querySelector('canvas')?.width === 64")
        page.run("location.hash = '#/remote'")
        page.tap("End the game")
        page.tap("North won")
        page.run("location.hash = '#/play'")
        page.shows("North wins")
        family.lay("0 left empty; 0 right empty", pause=6)
        wait_for(lambda: family.get("games/1")["videos"][0]["end"])
        page.run("location.hash = '#/game/1'")
        page.shows("The race")
        page.until("document.querySelector('video')?.videoWidth === 64")
        assert page.run("return faults") == []
        page.goto(url + "tv")
        page.shows("North wins")


def test_the_pages_use_nothing_that_safari_16_lacks():
    files = [*Path(web.__file__).parent.rglob("*.css"), *Path(web.__file__).parent.rglob("*.js")]
    assert [(f.name, hit[0]) for f in files if (hit := TOO_NEW.search(f.read_text("utf-8")))] == []


def test_an_ipad_stays_on_and_is_heard_in_the_pages_language(url, browser):
    context = browser.context()
    context.add_init_script(SAFARI)
    page = context.new_page()
    page.goto(url + "tv")
    page.locator(".table").click()
    page.wait_for_function("() => locks.some((lock) => !lock.released)")
    page.evaluate("locks.at(-1).dispatchEvent(new Event('release'))")
    page.wait_for_function("() => locks.length > 1")
    assert page.evaluate("navigator.audioSession.type") == "playback"
    assert page.evaluate(SAY_A_NAME) == "en-US"
    page.evaluate("voices.pop()")
    assert page.evaluate(SAY_A_NAME) is False
    context.close()
