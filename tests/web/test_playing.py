"""Live play in real Chromium."""

import math
import re

from playwright.sync_api import expect

from benchmarks.mjpeg import MjpegServer
from benchmarks.running import running, wait_for
from tests.film_clock import ON_THE_FILMS_CLOCK
from tests.footage import TRUTH, WINNER, jpegs, moment
from tests.web.pages import FOUL, LISTEN, PLAYS, banner, kinds, tap
from web.server import free_port

CONTROLS = ["Fix the last call", "Pause", "End the game"]
HIDE = """() => {
  Object.defineProperty(document, "hidden", {value: true});
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_the_demo_from_the_first_screen_to_its_highlights(film_clock, app, browser):
    page = browser.open(browser.serve(app), viewport={"width": 1366, "height": 768})
    page.evaluate(LISTEN)

    def hear(words):
        wait_for(lambda: words in " ".join(page.evaluate("heard")))

    film_clock.until = moment("late") + 1.5
    tap(page, "The demo")
    expect(page.locator(".outlines polygon")).to_have_count(2)
    expect(page.locator(".finish .badge")).to_have_text("Photo finish")
    hear("take-back-the-jack")

    film_clock.until = moment("foul") + 1.5
    expect(banner(page)).to_contain_text(re.compile("Foul: Player 2.*Take back the four", re.S))
    hear("take-back-the-four")

    film_clock.until = max(fact["until"] for fact in TRUTH if fact["call"] == "stall") - 1.5
    expect(page.locator(".count-in")).to_have_text(re.compile("[321]"))
    hear("two")

    film_clock.until = math.inf
    expect(page.locator(".ending h1")).to_have_text(f"Player {WINNER} wins")
    expect(page.locator(".facts")).to_contain_text(re.compile(r"photo finish\s+0\.2\d s"))
    expect(page.locator(".race .line")).to_have_count(2)
    hear("rematch")
    heard = " ".join(page.evaluate("heard")).replace("brisk/", "").replace(".mp3", "")
    assert re.fullmatch(
        "Player 1 blue-player take-back-the-jack Player 2 orange-player take-back-the-four "
        ".*stuck three two.* Player 2 orange-player wins-the-game fancy-a-rematch.*",
        heard,
    )

    expect(page.locator(".picture .badge")).to_have_text("The video has ended")
    with page.expect_download(timeout=90_000):
        tap(page, "Highlight video")
    length = wait_for(lambda: page.evaluate("document.querySelector('dialog video').duration || 0"))
    assert 19 < length < 21


def test_three_controls_and_the_fixes_for_each_call(family, visit):
    family.lay(FOUL)
    page = visit("#/play")
    expect(page.locator(".stage button")).to_have_text(CONTROLS)
    tap(page, "Fix the last call")
    tap(page, "No foul")
    expect(page.locator(".call.foul.withdrawn")).to_have_count(1)

    page.locator(".call", has_text="Six on five").click()
    offered = ["Wrong player", "Wrong card", "That was a flip", "Add a missed card", "Remove"]
    expect(page.locator(".fixes button")).to_contain_text(offered)
    tap(page, "Wrong card")
    tap(page, "6 of clubs")
    wait_for(lambda: kinds(family)[0] == "play 6C")

    tap(page, "Fix the last call")
    page.get_by_role("button", name="Remove").dblclick()
    wait_for(lambda: kinds(family)[-1] == "play 7D")
    expect(page.locator(".call.play").first).to_contain_text("Seven on six")
    for _ in range(4):
        page.keyboard.down("x")
        page.wait_for_timeout(200)
    page.keyboard.up("x")
    tap(page, "Pause")
    expect(banner(page)).to_contain_text("Paused")
    assert kinds(family) == ["play 6C", "play 10D"]


def test_a_card_whose_player_was_not_seen_puts_both_counts_in_doubt(family, visit):
    family.lay(PLAYS + "2.5 right JD")
    counts = ["18 cards left, or 17", "19 cards left, or 18"]
    expect(visit("#/play").locator(".count")).to_have_text(counts)
    expect(visit("overlay").locator(".side b")).to_have_text(["18 or 17", "19 or 18"])


def test_no_key_ends_a_game_without_asking(family, visit):
    family.lay(PLAYS)
    page = visit("#/play")
    expect(banner(page)).to_contain_text("North plays")
    for key in "gqw":
        page.keyboard.press(key)
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert family.get("state")["phase"] == "playing"
    tap(page, "End the game")
    tap(page, "South won")
    expect(page.locator(".ending h1")).to_have_text("South wins")


def test_the_call_and_long_names_fit_every_screen(family, visit):
    names = ["Grandma Josephine Featherstonehaugh", "W" * 40]
    family.set(names=names, rule_changes={"match": "best-of"})
    family.lay(FOUL)
    page = visit("#/play")
    expect(page.locator(".name")).to_have_text(names)
    for width, height in ((844, 340), (960, 540), (360, 640), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        for part in page.locator(".banner, .name bdi, .count b, .match, .controls").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        felt, call = page.locator(".table").bounding_box(), banner(page).bounding_box()
        assert call["y"] + call["height"] <= felt["y"] + felt["height"]


def test_a_hidden_tab_speaks_and_of_many_tabs_only_one_does(family, visit):
    # One more tab than a browser has connections to a host.
    page = visit("#/play", viewport={"width": 400, "height": 300})
    others = [page.context.new_page() for _ in range(6)]
    for tab in others:
        tab.goto(page.url)
    for tab in (*others, page):
        tab.evaluate(LISTEN)
        tab.evaluate("window.hasVoice = true")
        banner(tab).click()
    for tab in (*others, page):
        tab.evaluate(HIDE)
    family.lay(FOUL)
    wait_for(lambda: len(page.evaluate("heard")) == 2)
    assert page.evaluate("heard") == ["South", "brisk/take-back-the-queen.mp3"]
    for tab in others:
        expect(banner(tab)).to_contain_text("Foul: South")
        assert tab.evaluate("heard") == []


def test_the_screen_is_kept_on_during_play(visit):
    page = visit("#/history")
    page.evaluate(
        "() => { navigator.wakeLock.request = async (what) => (window.kept = what) && null }"
    )
    page.get_by_role("link", name="Play", exact=True).click()
    assert wait_for(lambda: page.evaluate("window.kept")) == "screen"


def test_the_remote_the_big_screen_and_the_overlay(family, visit):
    family.set(rule_changes={"match": "best-of"})
    family.lay(FOUL)
    remote = visit("#/remote", viewport={"width": 360, "height": 640})
    tv, overlay = remote.context.new_page(), remote.context.new_page()
    for page, path in ((tv, "tv"), (overlay, "overlay")):
        page.goto(remote.url.split("#")[0] + path)
        expect(banner(page)).to_contain_text("Foul: South")
        expect(page.locator(".match b")).to_have_text("0–0")
        assert page.locator("button, a, input, select").count() == 0
    backgrounds = "all => all.map(each => getComputedStyle(each).backgroundColor)"
    assert set(overlay.eval_on_selector_all("html, body", backgrounds)) == {"rgba(0, 0, 0, 0)"}

    expect(remote.get_by_role("button")).to_have_text(CONTROLS)
    assert min(each.bounding_box()["height"] for each in remote.get_by_role("button").all()) > 80
    tap(remote, "End the game")
    tap(remote, "North won")
    expect(tv.locator(".ending")).to_contain_text("North leads 1–0")
    assert tv.locator("button, a").count() == 0


def test_a_reload_and_a_restart_in_mid_game(browser, data):
    how = {"port": free_port("127.0.0.1", 21000), "command": ON_THE_FILMS_CLOCK}
    with MjpegServer(jpegs(1.5, 6.2)) as camera:
        with running(data, "play", "--source", camera.url, **how) as app:
            page = browser.open(app.url)
            expect(page.locator(".call.play").first).to_be_visible()
            page.reload()
            expect(page.locator(".call.play").first).to_be_visible()
            before = app.state_when(lambda state: state["source"]["lost"])
        expect(page.locator("#notices")).to_contain_text("not answering")
        camera.frames += jpegs(6.4, 7.1)
        with browser.serving(data, "play", "--source", camera.url, **how) as app:
            app.state_when(lambda state: state["calls"])
            tap(page, "Resume it")
            app.state_when(lambda state: state["session"] == before["session"])
            camera.frames += jpegs(7.1, 11)
            after = app.state_when(lambda state: "AC" in [call["card"] for call in state["calls"]])
            expect(page.locator(".call.flip").last).to_be_visible()
    assert after["session"] == before["session"]
    assert after["calls"][:4] == before["calls"]
    assert "foul" not in [call["call"] for call in after["calls"]]
    browser.excuse("net::ERR_")
