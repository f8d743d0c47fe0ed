"""Whole evenings in real Chromium, and the pages round them."""

import re

from playwright.sync_api import expect

from benchmarks.running import wait_for
from tests.tables import Watcher
from tests.web.pages import LISTEN, PLAYS, banner, serious_faults, tap
from vision.health import Loss

PHONE = {"width": 360, "height": 640}


def beside(page, path, **size):
    other = page.context.new_page()
    other.set_viewport_size(size or page.viewport_size)
    other.goto(page.url.split("#")[0] + path)
    return other


def test_a_family_of_four_plays_with_no_touch_between_games(family, visit):
    page = visit("#/evening")
    page.evaluate(LISTEN)
    page.evaluate("window.hasVoice = true")
    page.get_by_role("textbox").fill("Ann, Bob, Cy, <b>Di</b>")
    tap(page, "Start the evening with 4 players")
    page.get_by_role("link", name="To the table").click()
    expect(page.locator(".name")).to_have_text(["Ann", "Bob"])
    tv = beside(page, "tv", width=1920, height=1080)
    for winner, news in (
        ("Ann", "Ann stays on. Cy is on. <b>Di</b> is next."),
        ("Cy", "Cy stays on. <b>Di</b> is on. Bob is next."),
        ("Cy", "Cy stays on. Bob is on. Ann is next."),
    ):
        family.play(winner)
        expect(page.locator(".whos-on")).to_have_text(news)
        expect(tv.locator("h1")).to_have_text(news)
    wait_for(
        lambda: "Cy brisk/stays-on.mp3 Bob brisk/youre-on.mp3" in " ".join(page.evaluate("heard"))
    )
    expect(tv.get_by_label("Standings").locator("li").first).to_contain_text("2–0")

    remote = beside(page, "#/remote", **PHONE)
    tap(remote, "Skip Bob")
    tap(remote, "Ann sits out")
    expect(tv.locator("h1")).to_have_text("Cy stays on. <b>Di</b> is on. Bob is next.")
    remote.get_by_role("link", name="All of the evening").click()
    expect(remote.get_by_role("link", name="Back to the remote")).to_be_visible()
    tap(remote, "End the evening")
    remote.get_by_role("dialog").get_by_role("button", name="End the evening").click()
    for screen in (tv, remote):
        expect(screen.locator(".podium bdi").first).to_have_text("Cy")
        expect(screen.locator(".night-facts")).to_contain_text("Fastest run")
    assert serious_faults(remote) == []


def test_a_club_of_nine_plays_a_swiss_at_two_tables(family, visit):
    page = visit("#/roster")
    page.get_by_role("textbox").fill("\n".join(f"{n}. Member {n}" for n in range(1, 10)) + "\n\n")
    tap(page, "Swiss")
    page.get_by_label("Rounds").select_option("3")
    assert serious_faults(page) == []
    tap(page, "Start the evening with 9 players")
    expect(page.locator(".pair")).to_have_count(4)
    assert serious_faults(page) == []
    phone = beside(page, "#/evening", **PHONE)
    while (evening := family.get("evening"))["next"]:
        if len(evening["next"]) % 2:
            family.play(1)
            continue
        expect(phone.locator(".results li")).to_have_count(evening["played"])
        tap(phone, f"{evening['next'][-1][0]} won")
        tap(phone, "Send the result")
        expect(phone.locator(".results li")).to_have_count(evening["played"] + 1)
    assert sorted(game["kind"] for game in family.games()) == ["live"] * 6 + ["typed"] * 6
    assert sorted(row["byes"] for row in evening["standings"]) == [0] * 6 + [1] * 3
    expect(page.locator(".podium bdi").first).to_have_text(evening["standings"][0]["name"])
    with page.expect_download():
        tap(page, "Save a picture")
    page.emulate_media(media="print")
    expect(page.get_by_role("button")).to_have_count(0)
    expect(page.locator(".standings tbody tr").last).to_be_visible()


def test_the_remote_labels_its_counts_and_a_pause_ends_with_its_game(family, visit):
    family.lay(PLAYS + "2.5 right JD")
    page = visit("#/remote", viewport=PHONE)
    expect(page.locator(".tally p").first).to_have_text("North 18 cards left, or 17")
    tap(page, "Pause")
    tap(page, "End the game")
    tap(page, "South won")
    expect(banner(page)).to_contain_text("South wins")


def test_small_faults_of_the_other_pages(family, visit):
    family.play("North")
    page = visit("#/game/1", viewport=PHONE)
    tap(page, "Swap the names")
    expect(page.locator("h1")).to_contain_text("South won")
    page.evaluate("location.hash = '#/settings'")
    page.get_by_role("spinbutton").fill("")
    page.keyboard.press("Tab")
    expect(page.locator("#toast")).to_contain_text("It is still 2.")
    family.set(rule_changes={"restart": "bottom-card"})
    page.evaluate("location.hash = '#/setup'")
    tap(page, "Five stock piles")
    expect(page.locator("#toast")).to_contain_text("“Bottom card” is off")


def test_the_rules_page_gives_the_rules_of_the_game_that_is_on(family, visit):
    family.lay(PLAYS)
    family.set(rule_changes={"cards": [15, 15], "side_pile": 10})
    page = visit("#/rules")
    expect(page.locator(".lines")).to_contain_text("20 cards")
    expect(page.locator("text.number.of-1")).to_have_text("15")


def test_the_television_and_a_phone_say_what_is_wrong(app, client, browser):
    client.post("/api/settings", json={"source": "phone"})
    client.post("/api/evening", json={"players": ["Ann", "Bob", "Cy"], "form": "knockout"})
    tv = browser.open(browser.serve(app) + "tv", ignore_https_errors=True)
    expect(tv.get_by_role("alert")).to_contain_text("No picture")
    tv.goto(client.post("/api/pairing", json={}).json["addresses"][-1]["url"])
    tv.get_by_role("link", name="Use as a remote control").click()
    expect(tv.locator(".standings")).to_be_visible()
    client.delete("/api/pairing")
    expect(tv.locator("body")).to_contain_text(re.compile("not paired yet|been unpaired"))
    browser.excuse("403")
    browser.excuse("net::ERR_")


def test_a_long_dialog_opens_at_its_top(family, visit):
    evening = family.post("evening", players=[f"P{n}" for n in range(26)], form="swiss")
    for pair in evening["next"]:
        family.post("evening/results", players=pair, winner=pair[0])
    page = visit("#/player/1", viewport=PHONE)
    page.get_by_text("Rename, merge or delete").click()
    tap(page, "Merge with another player")
    expect(page.get_by_role("dialog").get_by_role("heading")).to_be_in_viewport()


def test_a_fan_in_the_way_is_not_called_a_lost_picture(family, visit, monkeypatch):
    def see_a_fan(watcher, frame):
        watcher.loss = Loss.FAN
        return []

    monkeypatch.setattr(Watcher, "see", see_a_fan)
    family.lay(PLAYS)
    page = visit("#/play")
    expect(banner(page)).to_contain_text("The piles are hidden")
    expect(page.locator("body")).not_to_contain_text("No picture")
    family.post("evening", players=["Ann", "Bob", "Cy"], form="knockout")
    expect(beside(page, "tv").get_by_role("alert")).to_contain_text("The piles are hidden")
