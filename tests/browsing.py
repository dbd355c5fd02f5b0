"""Real Chromium, whose microphone plays a sample."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import httpx2
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from media import needs, silence, write_audio
from playwright.sync_api import expect, sync_playwright
from serving import bearer

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
MARKS = [pytest.mark.real, needs(CHROMIUM, "Chromium")]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=int(os.environ.get("PATIENCE", 120)) * 1000)


@contextmanager
def chromium(samples, folder):
    """The sound begins when a microphone is opened, so a slow start misses some. It comes again after a rest."""
    sound = write_audio(folder / "microphone.wav", np.concatenate([samples, silence(10)]), rate=48000)
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={sound}", *QUIET]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@contextmanager
def visit(browser, url, locale="en-GB", frames=None, **options):
    """The page must raise no error, break no rule of its policy, and ask no other host for anything.

    `frames` is a list, for all that its websockets receive.
    """
    context = browser.new_context(locale=locale, **{"permissions": ["microphone"]} | options)
    page, faults, origin = context.new_page(), [], re.match(r"http://[^/]+/|.+", url)[0]
    page.set_default_timeout(int(os.environ.get("PATIENCE", 120)) * 1000)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.on("request", lambda request: origin in request.url or faults.append(request.url))
    if frames is not None:
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    page.goto(url)
    try:
        yield page
    except BaseException:
        print(faults, page.locator("body").inner_text()[:3000])
        raise
    finally:
        context.close()
    assert not faults


def inspect(page, name):
    """Checks a view by axe and for sideways scrolling: wide and light, then narrow and dark. SHOTS names a folder."""
    size = page.viewport_size
    expect(page.locator("h1").first).to_be_visible()
    for scheme, viewport in (("light", size), ("dark", {"width": 375, "height": 740})):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(viewport)
        found = Axe().run(page).response["violations"]
        serious = [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")]
        if folder := os.environ.get("SHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{page.evaluate('document.documentElement.lang')}-{scheme}.png"))
        assert not serious, serious
        assert page.evaluate(
            "[...document.querySelectorAll('html, main, dialog')].every(n => n.scrollWidth <= n.clientWidth)"
        )
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(size)


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_text("utf-8-sig")


def played(page):
    """The length of the clip that was last asked for, once it has come."""
    return page.wait_for_function("() => document.getElementById('player').duration").json_value()


def api(server, token=None):
    return httpx2.Client(
        base_url=f"{server.address}/v1", headers=bearer(token or server.token), trust_env=False, timeout=120
    )
