"""Backing up, restoring, dating a video and bringing one again, in real Chromium."""

from playwright.sync_api import expect

from benchmarks.running import wait_for


def test_a_backup_from_settings_brings_a_deleted_game_back(family, visit, tmp_path):
    family.play("North")
    page = visit("#/settings")
    expect(page.get_by_text(str(family.folder))).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Back up everything").click()
    download.value.save_as(tmp_path / "backup.zip")
    family.delete("games/1")
    page.get_by_label("Restore a backup").set_input_files(tmp_path / "backup.zip")
    expect(page.get_by_text("Added to the history: 1.")).to_be_visible()
    expect(page.get_by_text("North won")).to_be_visible()


def test_the_date_of_a_video_is_changed_on_its_page(family, visit):
    family.bring((1, 1))
    page = visit("#/game/1", timezone_id="Europe/Paris")
    page.get_by_label("Filmed on").fill("2025-03-01T19:30")
    page.get_by_label("Filmed on").blur()
    expect(page.get_by_text("March 1, 2025")).to_be_visible()
    assert family.games()[0]["started"] == "2025-03-01T18:30:00+00:00"


def test_a_second_copy_is_offered_in_place_of_the_first(app, client, browser, opening):
    page = browser.open(browser.serve(app) + "#/history")
    page.get_by_label("Bring a video").set_input_files([opening, opening])
    expect(page.get_by_role("button", name="Replace it with this one")).to_be_visible()
    page.get_by_role("button", name="Replace it with this one").click()
    expect(page.locator(".job").nth(1)).to_contain_text("Refereeing")
    page.reload()
    wait_for(lambda: client.get("/api/upload").json["state"] == "done")
    assert [game["id"] for game in client.get("/api/games").json["items"]] == [2]
