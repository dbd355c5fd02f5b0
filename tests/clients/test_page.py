"""The page in a real browser, whose microphone plays a sample, against the real server."""

import re
import shutil

import pytest
from media import needs, opening, write_audio
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")

pytestmark = [pytest.mark.real, needs(CHROMIUM, "Chromium")]
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    sound = write_audio(tmp_path_factory.mktemp("microphone") / "in.wav", opening("en", 12)[0], rate=48000)
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={sound}%noloop"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


def test_the_microphone_fills_the_page_and_a_viewer_sees_the_same(server, browser):
    page = browser.new_page(locale="en-GB", permissions=["microphone"])
    faults, requested = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{server.address}/#token={server.token}")
    page.get_by_role("button", name="Start microphone").click()
    expect(page.locator("#utterances li", has_text="town library").locator(".role")).to_have_text("open question")
    expect(page.locator("#segments li.open .score")).to_have_text(re.compile(r"[1-5]\.\d"))
    expect(page.locator("#speakers li").first).to_contain_text("S1")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#state")).to_have_text("Ended")
    expect(page.locator("#segments li.final").first).to_be_visible()
    expect(page.locator("#problem")).to_be_hidden()
    assert server.token not in page.url and not faults
    assert all(url.startswith(server.address) for url in requested)

    viewer = browser.new_page(locale="ja-JP")
    viewer.goto(page.url)
    viewer.get_by_label("アクセストークン").fill(server.token)
    viewer.get_by_role("button", name="開く").click()
    expect(viewer.locator("#state")).to_have_text("終了しました")
    expect(viewer.locator(".said")).to_have_text(page.locator(".said").all_inner_texts())


def test_a_blocked_microphone_is_explained(server, browser):
    page = browser.new_page(locale="en-GB", permissions=[])
    page.goto(f"{server.address}/#token={server.token}")
    page.get_by_role("button", name="Start microphone").click()
    expect(page.get_by_role("alert")).to_contain_text("blocked")
