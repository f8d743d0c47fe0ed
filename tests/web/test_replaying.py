"""History, replays and players in real Chromium."""

import pytest
from playwright.sync_api import expect

from benchmarks.running import wait_for
from session.presets import SEEDS, load_preset
from session.sightings_csv import judge_file
from tests.footage import WINNER, demo_pictures, moment, write_video
from tests.scripts import NAMES
from tests.stored import store_log
from tests.web.pages import FOUL, serious_faults, tap


def video_time(page):
    return page.evaluate(
        "(v => v.readyState > 1 && !v.seeking && v.currentTime)(document.querySelector('video'))"
    )


def test_seeking_stepping_and_correcting(history, app, browser):
    page = browser.open(f"{browser.serve(app)}#/game/1?t={moment('foul') + 0.5}")
    expect(page.locator(".verdict h1")).to_contain_text(f"{NAMES[WINNER - 1]} won")
    assert wait_for(lambda: video_time(page)) == pytest.approx(moment("foul") + 0.5, abs=0.01)
    expect(page.locator(".subject")).to_contain_text("Foul")
    page.keyboard.press(".")
    assert wait_for(lambda: video_time(page)) == pytest.approx(moment("foul") + 0.533, abs=0.01)
    page.keyboard.press("]")
    expect(page.locator(".subject")).to_contain_text("Taken back")
    page.keyboard.press("[")
    assert wait_for(lambda: video_time(page)) == pytest.approx(moment("foul"), abs=0.15)

    page.keyboard.press("g")
    tap(page, "Cancel")
    tap(page, "Fix")
    tap(page, "No foul")
    expect(page.locator(".findings")).to_contain_text("No fouls")
    expect(page.locator(".verdict h1")).to_contain_text(f"{NAMES[WINNER - 1]} won")
    tap(page, "Change the result")
    tap(page, f"{NAMES[2 - WINNER]} won")
    expect(page.locator(".verdict h1")).to_contain_text(f"{NAMES[2 - WINNER]} won")

    page.get_by_role("combobox", name="Speed").select_option("0.25")
    tap(page, "Play", exact=True)
    wait_for(lambda: video_time(page) > moment("foul") + 0.3)
    assert page.evaluate("document.querySelector('video').playbackRate") == 0.25
    with page.expect_download():
        tap(page, "Save this call as a clip")

    tap(page, "Delete…")
    tap(page, "Delete only this game’s video")
    expect(page.locator(".verdict")).to_contain_text("no video")
    page.get_by_role("link", name="Players").click()
    expect(page.locator(".ranked").first).to_contain_text(NAMES[2 - WINNER])


def test_a_link_keeps_its_call_and_names_are_kept_as_they_are_typed(family, visit):
    family.play("North")
    page = visit("#/game/1")
    # The winning card and the win are at the same moment.
    last_card = page.locator(".calls .call.play button").last
    last_card.click()
    tap(page, "Link to this moment")
    page.reload()
    expect(last_card).to_have_attribute("aria-current", "true")

    page.get_by_label("Orange player’s name").fill("Sam")
    page.go_back()
    wait_for(lambda: family.games()[0]["players"] == ["North", "Sam"])


def test_a_game_is_deleted_only_when_that_is_confirmed(family, visit):
    family.play("North")
    family.play("South")
    page = visit("#/game/1")
    tap(page, "Delete…")
    tap(page, "Cancel")
    assert len(family.games()) == 2
    tap(page, "Delete…")
    tap(page, "Delete this game")
    expect(page.locator(".entry")).to_contain_text(["South won"])
    assert [game["id"] for game in family.games()] == [2]


def test_videos_wait_their_turn_and_a_failure_is_not_missed(app, client, browser, tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    slow = write_video(tmp_path / "slow.mp4", ((4 * at, each) for at, each in demo_pictures()))
    page = browser.open(f"{browser.serve(app)}#/history")
    picker = page.locator("input[type=file]")
    page.get_by_text("More", exact=True).click()
    page.get_by_label("The video plays at").select_option("4")
    picker.set_input_files([slow, tmp_path / "notes.mp4"])
    page.get_by_label("The video plays at").select_option("1")
    picker.set_input_files(write_video(tmp_path / "later.mp4", demo_pictures(22, 27)))
    page.get_by_role("link", name="Players").click()
    expect(page.locator("#notices")).to_contain_text("notes.mp4 is not a video")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".job.done")).to_have_count(2)
    expect(page.locator(".entry")).to_have_count(2)
    play = next(call for call in client.get("/api/games/1").json["calls"] if call["call"] == "play")
    assert play["time"] == pytest.approx(moment("play"), abs=0.15)


def test_spit_with_no_video_replays_with_drawn_cards_and_the_tug_of_war(app, store, browser):
    store_log(store, judge_file(SEEDS / "games" / "spit-match.csv", load_preset("spit")), NAMES)
    page = browser.open(f"{browser.serve(app)}#/history")
    page.locator(".entry", has_text="3 rounds").click()
    expect(page.locator(".verdict")).to_contain_text("no video")
    page.locator(".call.round button").last.click()
    expect(page.locator(".shares")).to_contain_text("Round 2")
    expect(page.locator(".felt svg.card")).to_have_count(2)
    expect(page.locator(".chart")).to_have_count(2)


def test_a_players_page_tells_them_something(family, visit):
    for loser_plays in (1, 1, 1, 3, 3, 3):
        family.play("North", loser_plays)
    page = visit("#/players")
    page.locator(".ranked", has_text="South").click()
    expect(page.locator(".profile")).to_contain_text("South is getting faster.")
    expect(page.locator(".entries")).to_contain_text("North leads by 6 games.")
    assert page.locator(".chart").count() >= 2
    page.get_by_text("Rename, merge or delete").click()
    page.get_by_label("Name", exact=True).fill("<i>East</i>")
    page.keyboard.press("Enter")
    expect(page.locator("main h1")).to_have_text("<i>East</i>")
    page.get_by_role("link", name="All their games").click()
    expect(page.locator(".entry")).to_have_count(6)
    page.get_by_role("searchbox").fill("31 Feb 1999")
    page.keyboard.press("Enter")
    expect(page.locator(".empty-state")).to_contain_text("Nothing matches")


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1366, "light")])
def test_every_page_fits_and_axe_finds_nothing_serious(family, visit, width, scheme):
    family.set(names=[NAMES[0], "W" * 40], rule_changes={"match": "best-of", "match_target": 5})
    family.play(1)
    family.play(2, 3)
    family.lay(FOUL)
    view = {"viewport": {"width": width, "height": 740}, "color_scheme": scheme}
    page = visit("#/settings", reduced_motion="reduce", **view)
    root = page.url.split("#")[0]
    pages = "play remote setup rules settings history history?of=matches game/1 result/2 players"
    for path in (
        *(f"#/{each}" for each in f"{pages} player/1 roster evenings home".split()),
        "tv",
        "overlay",
        "phone",
    ):
        page.evaluate("document.querySelector('main h1')?.classList.add('stale')")
        page.goto(root + path)
        expect(page.locator("main h1:not(.stale)")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == width, path
        assert page.locator("b", has_text="Zoë").filter(has_not_text="<b>").count() == 0
        assert serious_faults(page) == [], path
