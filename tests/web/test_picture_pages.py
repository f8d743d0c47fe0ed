"""What the pages do about a poor picture, and the deck's letters, in real Chromium."""

import io
import itertools

import numpy as np
from playwright.sync_api import expect

from benchmarks.running import wait_for
from session.pipeline.sources import PHONE
from session.storage.settings import Settings, load_settings
from session.table import commands
from session.table.changes import SettingsChange
from session.table.table import Table
from tests.web.pages import PLAYS, serious_faults, tap
from vision.frames import to_jpeg
from vision.quality.advice import Advice
from vision.reading.letters import Letters
from vision.reading.signs import SIGNS

# Chromium's own test camera has an exposure time. A compensation is added to it, if one is given.
LOWER = """async ([compensation, steps]) => {
  const { lowerExposure } = await import("/static/lib/exposure.js");
  const video = document.createElement("video");
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: true });
  const [track] = video.srcObject.getVideoTracks();
  const [apply, seen] = [track.applyConstraints.bind(track), [track.getSettings().exposureTime]];
  let applied;
  track.applyConstraints = (wanted) => (applied = apply(wanted).then(() => track.getSettings()));
  if (compensation) {
    track.getCapabilities = () => ({ exposureCompensation: compensation });
    track.applyConstraints = async (wanted) => (applied = wanted.advanced[0]);
  }
  for (const stops of steps) {
    lowerExposure(video, stops);
    const now = await applied;
    seen.push(compensation ? now.exposureCompensation : now.exposureTime);
  }
  return seen;
}"""


def watcher_of(family):
    return family.live.table.pipeline.refereeing.watcher


def test_a_poor_picture_is_told_on_the_play_page_and_the_television(family, visit):
    family.lay(PLAYS)
    page, watcher = visit("#/play"), watcher_of(family)
    for path in ("/#/play", "/tv"):
        page.goto(page.url.split("/#")[0] + path)
        watcher.advice = lambda: Advice.DIM
        strip = page.locator(".poor-strip")
        expect(strip).to_contain_text("too poor to trust")
        expect(strip).to_contain_text("Add a lamp")
        watcher.advice = lambda: Advice.NO_FACES
        expect(strip).to_have_count(0)


def test_court_letters_are_chosen_in_the_guide_and_remembered(family, visit):
    page = visit("#/setup")
    page.get_by_text("Court letters: worked out from the cards").click()
    tap(page, "Dutch: B V H")
    expect(page.get_by_text("Court letters: Dutch")).to_be_visible()
    assert serious_faults(page) == []
    assert watcher_of(family).letters.chosen is Letters.DUTCH
    assert load_settings(family.store).letters is Letters.DUTCH
    tap(page, "Work them out")
    wait_for(lambda: watcher_of(family).letters.chosen is None)


def test_letters_that_were_worked_out_are_expected_next_time_but_not_of_the_demo(family):
    for sign in "HVB":
        watcher_of(family).letters.note(SIGNS.index(sign), 0)
    assert family.lay(PLAYS)["letters_seen"] == "dutch"
    family.restart()
    assert watcher_of(family).letters.worked_out is Letters.DUTCH
    family.set(letters="french", source="demo")
    letters = watcher_of(family).letters
    assert (letters.chosen, letters.worked_out) == (None, None)
    assert "letters" in family.refusal("settings", letters="elvish")["error"]


def test_letters_given_as_a_flag_are_used_and_not_saved(store, networks):
    table = Table(store, networks, letters=Letters.DUTCH)
    table.switch(table.setup.watching(PHONE))
    commands.change_settings(table, SettingsChange(voice="beginner"))
    assert table.pipeline.refereeing.watcher.letters.chosen is Letters.DUTCH
    assert load_settings(store) == Settings(voice="beginner")
    table.pipeline.close()


def test_a_phone_is_told_how_far_to_lower_its_exposure(client):
    client.post("/api/settings", json={"source": "phone"})
    burnt_out = np.full((120, 160, 3), 255, np.uint8)

    times = itertools.count(0, 100)

    def send():
        headers = {"X-Capture-Time": next(times), "X-Camera": "a"}
        reply = client.post(
            "/api/phone/frame", data=io.BytesIO(to_jpeg(burnt_out)), headers=headers
        )
        return reply.json.get("stops_down")

    assert wait_for(send) == 1


def test_a_phone_lowers_its_exposure_as_far_as_its_browser_lets_it(family, browser):
    fake = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    page = browser.open(browser.serve(family.client.application) + "phone", *fake)
    own, lowered, back = page.evaluate(LOWER, [None, [1, 0]])
    assert (lowered, back) == (own / 2, own)
    limits = {"min": -2, "max": 2, "step": 0.5}
    assert page.evaluate(LOWER, [limits, [1, 3, 0]])[1:] == [-1, -2, 0]
