"""Live play in real Chromium, against the real command."""

import re

from playwright.sync_api import expect

from benchmarks.mjpeg import MjpegServer
from benchmarks.running import running, wait_for
from tests.footage import TRUTH, WINNER, demo_frames, jpegs, moment, write_y4m
from tests.scripts import NAMES
from web.server import Server, free_port

# Headless Chromium has no voices, so what it is asked to say is noted instead.
LISTEN = (
    "() => { window.spoken = []; speechSynthesis.speak = ({text}) => text && spoken.push(text) }"
)
PLAYS = [fact for fact in TRUTH if fact["call"] == "play"]


def shout(page):
    return page.locator(".shout")


def test_from_first_set_up_through_a_foul_and_a_stall_to_a_winner(browser, data):
    with browser.serving(data, "play") as app:
        page = browser.open(app.url, viewport={"width": 1366, "height": 768})
        page.evaluate(LISTEN)
        for seat, name in enumerate(reversed(NAMES), 1):
            page.get_by_label(f"Player {seat}, at").fill(name)
        page.get_by_role("button", name="Swap seats").click()
        page.get_by_role("combobox", name="Camera").select_option("demo")
        expect(page.locator(".checks")).to_contain_text("Both piles are found")
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".race.one .name")).to_contain_text(NAMES[0])
        expect(page.locator("#recording")).to_be_visible()
        expect(page.locator(".picture polygon")).to_have_count(2)

        expect(page.locator(".finish .badge")).to_contain_text("Photo finish · Lost by")
        expect(shout(page)).to_contain_text(f"Foul: {NAMES[1]}")
        page.keyboard.press("n")
        expect(page.locator(".call.foul.withdrawn")).to_have_count(1)
        expect(page.locator(".calls")).to_contain_text("allowed by the players")
        wait_for(lambda: page.evaluate("document.querySelector('.evidence')?.naturalWidth"))

        expect(shout(page)).to_contain_text(re.compile(r"Stuck\? [321].*3 flips left"))
        expect(shout(page)).to_contain_text(f"{NAMES[WINNER - 1]} wins")
        expect(page.locator(".figures")).to_contain_text("A minute")
        starts = [words.split(":")[0] for words in page.evaluate("spoken")]
        assert starts == ["Too late", "Foul", "Stuck?", f"{NAMES[WINNER - 1]} wins"]
        assert page.locator("main b b, main bdi b").count() == 0

        page.goto(f"{app.url}#/setup")
        page.reload()
        expect(page.get_by_label("Player 2, at")).to_have_value(NAMES[1])


def test_with_no_camera_the_page_offers_the_demo_and_ten_tabs_follow_it(browser, data):
    with browser.serving(data, "play") as app:
        context = browser.context(viewport={"width": 500, "height": 400})
        tabs = [context.new_page() for _ in range(10)]
        for tab in tabs:
            tab.goto(f"{app.url}#/play")
        tabs[-1].get_by_role("button", name="Watch the demo").click()
        for tab in tabs:
            expect(tab.locator(".call.play").first).to_be_visible()
        tabs[4].keyboard.press("b")
        for tab in tabs:
            expect(shout(tab)).to_contain_text("Paused")
        tabs[0].close()
        tabs[4].keyboard.press("b")
        expect(shout(tabs[7])).not_to_contain_text("Paused")


def test_a_reload_and_a_restart_in_mid_game(browser, data):
    port = free_port("127.0.0.1", 21000)
    with MjpegServer(jpegs(1.5, moment("late") - 1)) as camera:
        with running(data, "play", "--source", camera.url, port=port) as app:
            page = browser.open(app.url)
            expect(page.locator(".call.play").first).to_be_visible()
            page.reload()
            expect(page.locator(".call.play").first).to_be_visible()
            before = app.api("state")
        expect(page.locator("#notices")).to_contain_text("not answering")
        with browser.serving(data, "play", "--source", camera.url, port=port) as app:
            page.get_by_role("button", name="Resume it").click()
            after = app.state_when(
                lambda state: (
                    state["session"] == before["session"]
                    and len(state["calls"]) > len(before["calls"]) + 1
                )
            )
            expect(page.locator(".call").last).to_contain_text("Starts the pile")
    assert after["calls"][:3] == before["calls"][:3]
    assert "foul" not in [call["call"] for call in after["calls"]]
    browser.excuse("net::ERR_")


def test_the_piles_can_be_dragged_and_house_rules_put_together(browser, data, opening):
    with browser.serving(data, "play", "--source", opening) as app:
        page = browser.open(f"{app.url}#/setup")
        page.get_by_role("button", name="The left pile").drag_to(page.locator(".picture .badge"))
        assert wait_for(lambda: app.api("settings")["piles"])[0][0] < 0.25
        page.get_by_text("House rules").click()
        page.get_by_role("checkbox", name="Two wild jokers").check()
        expect(page.locator("p.problem")).to_contain_text("the deck has 54")
        page.get_by_role("spinbutton", name="Side piles").fill("6")
        page.get_by_role("button", name="Start").click()
        page.wait_for_url("**/#/play")
        page.get_by_role("link", name="Rules").click()
        expect(page.locator("main")).to_contain_text("Two jokers are wild")


def test_a_game_from_a_phone_over_https_and_an_unpaired_device_refused(
    browser, app, client, tmp_path
):
    # With a handicap of two cards, the demo's opening is a whole game.
    film = write_y4m(tmp_path / "camera.y4m", demo_frames(2, 11, side=640))
    seat = next(n for n in (1, 2) if [f["player"] for f in PLAYS[:3]].count(n) > 1)
    client.post("/api/settings", json={"rules": {"cards": [2, 38] if seat == 1 else [38, 2]}})
    server = Server(app, "127.0.0.1", 0)
    try:
        fake = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        context = browser.context(
            *fake, f"--use-file-for-fake-video-capture={film}", ignore_https_errors=True
        )
        screen, phone = context.new_page(), context.new_page()
        screen.goto(f"http://127.0.0.1:{server.port}/")
        screen.get_by_role("combobox", name="Camera").select_option("phone")
        expect(screen.get_by_alt_text("A QR code")).to_be_visible()
        screen.close()
        url = client.post("/api/pairing", json={}).json["addresses"][-1]["url"]

        assert phone.goto(url.split("/pair")[0] + "/phone").status == 403
        phone.goto(url)
        phone.get_by_role("button", name="Use as the camera").click()
        assert wait_for(lambda: client.get("/api/state").json["winner"], 90) == seat
        phone.close()
    finally:
        server.stop()
    browser.excuse("403")
