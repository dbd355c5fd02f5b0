"""How the page copes with a three-hour meeting of 5,000 utterances, in Chromium against the real server.

python benchmarks/page.py
"""

import json
import shutil
import tempfile
import time
from itertools import cycle
from pathlib import Path

import httpx2
import numpy as np
from giron.agent.events import Ack, Ended, Provisional, SegmentEvent, Turns, UtteranceEvent
from giron.models.records import Effectiveness, Segment, Turn, Utterance
from giron.server.log import Log
from giron.server.store import Setup, Store
from playwright.sync_api import sync_playwright
from running import running

SCRIPT = Path(__file__).parent.parent / "samples" / "en.script.json"
COUNT, EACH = 5000, 2.16  # seconds

# Notes when each socket message arrives, and when the frame after its drawing begins.
WATCH = """window.lags = [];
const Plain = WebSocket;
WebSocket = class extends Plain { constructor(...given) { super(...given);
  this.addEventListener("message", ({ data, timeStamp }) => data.includes('"type":"utterance"') &&
    requestAnimationFrame(() => setTimeout(() => lags.push(performance.now() - timeStamp))));
} };"""
SCROLL = """async () => { const talk = document.getElementById("talk"), frames = [];
  for (let step = 0, last = performance.now(); step < 600; step++) {
    talk.scrollTop += 60; await new Promise(requestAnimationFrame);
    frames.push(performance.now() - last); last = performance.now(); }
  return frames; }"""


def store_meeting(home: Path) -> str:
    """With the revisions and passing events that a live meeting leaves."""
    store, events = Store(home), []
    for n, said in zip(range(COUNT), cycle(json.loads(SCRIPT.read_bytes())["utterances"])):
        span = {"speaker": f"S{n % 4 + 1}", "start": n * EACH, "end": n * EACH + 2}
        utterance = UtteranceEvent(utterance=Utterance(id=f"u{n + 1}", text=said["text"], role=said["role"], **span))
        events += [utterance] * (1 + (n % 4 == 0)) + [Turns(turns=[Turn(id=f"t{n}", **span)])] * 2
        events += [Ack(samples=n), Provisional(words=[])] * 3
        if n % 4 == 3:
            rating = Effectiveness(score=3, level="middle")
            topic = Segment(id=f"s{n // 20}", first=n - n % 20, last=n, title="library", effectiveness=rating)
            events.append(SegmentEvent(segment=topic))
    meeting = store.create("Long", Setup()).id
    Log(store, meeting).publish(lambda _: [*events, Ended()], status="ended")
    return meeting


def main() -> None:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        meeting = store_meeting(Path(home))
        with running(Path(home), "serve") as server:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.add_init_script(WATCH)
            began = time.monotonic()
            page.goto(f"{server.address}/#token={server.token}&meeting={meeting}")
            page.wait_for_function(f"() => document.querySelectorAll('.utterance').length === {COUNT}")
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
            print(f"Opened in {time.monotonic() - began:.2f} s")
            print(
                "A frame while scrolling, ms: median {:.0f}, 99th percentile {:.0f}".format(
                    *np.percentile(page.evaluate(SCROLL), [50, 99])
                )
            )
            for number in range(1, 21):
                correction = {"kind": "utterance", "id": f"u{200 * number}", "text": f"Corrected {number}."}
                url, headers = (
                    f"{server.address}/v1/meetings/{meeting}/corrections",
                    {"Authorization": f"Bearer {server.token}"},
                )
                httpx2.post(url, json=correction, headers=headers, trust_env=False).raise_for_status()
                page.wait_for_timeout(300)
            print(
                "An event until it is drawn, ms: median {:.0f}, most {:.0f}".format(
                    *np.percentile(page.evaluate("lags"), [50, 100])
                )
            )


if __name__ == "__main__":
    main()
