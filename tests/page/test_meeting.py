"""One meeting on the page, against the real server."""

import csv
import io
import re
import wave

import faults
import numpy as np
import pytest
from browsing import MARKS, api, chromium, downloaded, inspect, played, press, visit
from giron.models.folder import load_weights
from media import opening, script, silence, utterance
from playwright.sync_api import expect
from serving import eventually

pytestmark = MARKS
NAME = "<img src=x onerror=alert(1)>=Aki"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(opening("en", 10)[0], tmp_path_factory.mktemp("sound")) as browser:
        yield browser


@pytest.fixture
def proxy(server):
    proxy = faults.Proxy()
    proxy.target = int(server.address.rpartition(":")[2])
    yield proxy
    proxy.close()


def shown(page):
    return f"meetings/{page.url.rpartition('=')[2]}"


def words(text):
    return set(re.findall(r"[a-z]+", text.lower()))


def test_from_the_microphone_to_a_corrected_export_and_a_model(server, proxy, browser, giron, tmp_path):
    with visit(browser, f"{proxy.address}/#token={server.token}") as page, api(server) as client:
        page.get_by_label("Theme").fill("Should the library stay open later?")
        page.get_by_label("Time limit").fill("10")
        page.get_by_label("Everyone has been told").check()
        inspect(page, "start")
        press(page, "Start recording")
        expect(page.locator(".utterance .role", has_text="question").first).to_be_attached()
        proxy.cut()
        expect(page.locator(".current .score")).to_have_text(re.compile(r"[1-5]\.\d"))
        expect(page.locator(".utterance").nth(6)).to_be_attached()
        inspect(page, "live")
        press(page, "Projector view")
        expect(page.locator("#stage .score")).to_be_visible()
        inspect(page, "projector")
        page.keyboard.press("Escape")
        press(page, "Pause")
        expect(page.locator("#state")).to_contain_text("Paused")
        press(page, "Resume")
        page.reload()  # as after a crash
        page.get_by_label("Everyone has been told").check()
        press(page, "Go on recording")
        expect(page.locator("#state")).to_contain_text("Recording")

        press(page, "Share")
        press(page, "+ Link to watch")
        link = page.get_by_role("textbox", name="Link to watch").input_value()
        inspect(page, "links")
        press(page, "Close")
        press(page, "Stop")
        expect(page.locator("#state")).to_have_text("Ended")
        assert server.token not in page.url
        # What is heard, and where it is cut, varies with the machine's load. So the rest goes by what was stored.
        heard = client.get(shown(page)).json()["utterances"]
        expect(page.locator(".said")).to_have_text([u["text"] for u in heard])
        found = words(" ".join(u["text"] for u in heard))
        assert len(found & words(opening("en", 10)[1])) > max(15, len(found) / 2)
        index, asked = next((n, u) for n, u in enumerate(heard) if u["role"] != "statement")
        row = page.locator(".utterance").nth(index)

        with visit(browser, link, "ja-JP") as viewer:
            expect(viewer.locator("#state")).to_have_text("終了しました")
            row.get_by_role("button", name="Correct this utterance").press("Enter")
            page.get_by_label("What was said").fill("=1+1 <b>town library</b>")
            page.get_by_role("dialog").get_by_label("Role").select_option("statement")
            inspect(page, "correct")
            press(page, "Save")
            press(page, "Speakers")
            press(page, f"Edit: {heard[0]['speaker']}")
            page.get_by_role("dialog").get_by_label("Name").fill(NAME)
            press(page, "Save")
            expect(viewer.locator(".utterance", has_text="=1+1 <b>town library</b>").locator(".role")).to_have_text(
                "主張 ✓"
            )
            expect(viewer.locator(".speaker").first).to_have_text(NAME)
            expect(viewer.locator(".edit, nav a")).to_have_count(0)
        inspect(page, "speakers")
        page.locator("#timeline button").first.click()
        inspect(page, "topics")
        press(page, "Correct this topic")
        page.get_by_role("dialog").get_by_label("Effectiveness").select_option("low")
        press(page, "Save")
        expect(page.locator(".topic").first).to_contain_text("low (set by a person)")
        row.locator(".said").click()
        assert played(page) == pytest.approx(asked["end"] - asked["start"], abs=0.5)

        press(page, "Export")
        inspect(page, "export")
        rows = list(csv.DictReader(io.StringIO(downloaded(page, "Table for Excel (CSV)"))))
        assert (rows[0]["speaker"], rows[0]["level"]) == (NAME, "low") and "'=1+1 <b>town library</b>" in [
            r["text"] for r in rows
        ]
        (tmp_path / "report.html").write_text(downloaded(page, "Report to print (HTML)"), "utf-8")
        stored = client.get(shown(page)).json()
        assert len(stored["consents"]) == 2 and stored["theme"].startswith("Should")
    with visit(browser, (tmp_path / "report.html").as_uri()) as report:
        expect(report.locator(".transcript")).to_contain_text(NAME)
        inspect(report, "report")
    assert giron("train", "--corrected", "--out", tmp_path / "models").returncode == 0
    assert load_weights(tmp_path / "models", "roles").settings["data"]["your meetings"] == "1 utterances"


def test_audio_that_was_not_sent_outlasts_the_page(server, proxy, browser):
    with visit(browser, f"{proxy.address}/#token={server.token}") as page, api(server) as client:
        page.get_by_label("Everyone has been told").check()
        press(page, "Start recording")
        expect(page.locator("#state")).to_contain_text("Recording")
        eventually(lambda: client.get(f"{shown(page)}/summary").json()["seconds"])
        proxy.target, target = 0, proxy.target
        proxy.cut()
        expect(page.get_by_text("Recording goes on here")).to_be_visible()
        press(page, "Pause")
        with page.expect_download() as download:
            press(page, "Save the audio")
        with wave.open(str(download.value.path())) as file:
            unsent = file.readframes(file.getnframes())
        path = shown(page)
        # The last key holds the number of samples recorded. Reading it also waits for the writes before.
        recorded = page.evaluate(
            """() => new Promise((resolve) => indexedDB.open("giron").onsuccess = ({ target }) =>
                target.result.transaction("audio").objectStore("audio").getAllKeys().onsuccess = ({ target }) =>
                    resolve(target.result.at(-1)[1]))"""
        )
        address = page.url
        page.goto("about:blank")
        proxy.target = target
        page.goto(address)
        expect(page.get_by_role("button", name="Go on recording")).to_be_visible()
        kept = client.get(f"{path}/audio", params={"start": 0, "end": 300}).content
        assert unsent and kept.endswith(unsent) and len(kept) == 44 + 2 * recorded
        assert page.evaluate("localStorage.length") == 0
        client.delete(path)


def test_a_press_outlasts_a_redraw_and_a_changed_merge_is_shown(server, browser):
    typed = "Aki: Shall we open late?\nBen: Yes, on Fridays.\nCho: I would come."
    with api(server) as client:
        path = f"meetings/{client.post('meetings', json={}).json()['id']}"
        client.post(f"{path}/files", files={"file": ("talk.txt", typed)})
        eventually(lambda: client.get(path).json()["ended"])

        def correct(speaker, **change):
            client.post(f"{path}/corrections", json={"kind": "speaker", "id": speaker} | change).raise_for_status()

        correct("Cho", merged_into="Aki")
        with visit(browser, f"{server.address}/#token={server.token}&{path.replace('s/', '=')}") as page:
            expect(page.locator(".utterance .speaker")).to_have_text(["Aki", "Ben", "Aki"])
            page.get_by_role("button", name="Correct this utterance").first.hover()
            page.mouse.down()
            correct("Aki", name="Ami")
            correct("Cho", merged_into="Ben")
            expect(page.locator(".utterance .speaker")).to_have_text(["Ami", "Ben", "Ben"])
            page.mouse.up()
            expect(page.get_by_label("What was said")).to_have_value("Shall we open late?")
        client.delete(path)


def test_a_typed_transcript_is_uploaded_split_found_and_deleted(server, browser):
    typed = "\r\n".join(
        f"[{u['start'] // 60:.0f}:{u['start'] % 60:04.1f}] {u['speaker']}：{u['text']}"
        for u in script("ja")["utterances"]
    )
    with visit(browser, f"{server.address}/", "ja-JP") as page:
        inspect(page, "sign-in")
        page.get_by_label("アクセストークン").fill(server.token)
        press(page, "開く")
        picker = page.get_by_label("ファイルを選ぶ")
        picker.set_input_files({"name": "壊れた.m4a", "mimeType": "audio/mp4", "buffer": b"nothing"})
        expect(page.locator("#problem")).to_contain_text("「壊れた.m4a」は壊れている")
        inspect(page, "start")
        picker.set_input_files({"name": "屋上の 討論.txt", "mimeType": "text/plain", "buffer": typed.encode("cp932")})
        expect(page.locator(".said")).to_have_text([u["text"] for u in script("ja")["utterances"]])
        page.locator("#timeline button").nth(1).click()
        inspect(page, "topics")
        press(page, "話者")
        page.get_by_role("button", name="編集").first.click()
        press(page, "2人の話者に分ける")
        page.get_by_role("checkbox").first.check()
        page.get_by_role("dialog").get_by_label("氏名").fill("サイトウ先生")
        inspect(page, "split")
        press(page, "保存")
        expect(page.locator(".utterance .speaker").first).to_have_text("サイトウ先生")
        inspect(page, "speakers")
        page.get_by_role("link", name="討論の一覧").click()
        page.get_by_role("searchbox").fill("屋上 さいとう")
        expect(page.locator("main li")).to_have_text([re.compile("屋上の 討論")])
        inspect(page, "past")
        press(page, "削除: 屋上の 討論")
        press(page.get_by_role("dialog"), "削除")
        expect(page.locator("main li")).to_have_text(["見つかりませんでした。"])


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ("", "Allow it in the address bar"),
        (
            "Object.defineProperty(window, 'isSecureContext', {value: false})",
            "giron serve --https",
        ),
        (
            "navigator.mediaDevices.getUserMedia = () => new AudioContext().createMediaStreamDestination().stream; 0",
            "not muted",
        ),
    ],
    ids=["denied", "insecure", "silent"],
)
def test_a_microphone_that_does_not_work_gets_advice(server, browser, change, advice):
    with visit(browser, f"{server.address}/#token={server.token}", permissions=[]) as page:
        page.evaluate(change or "0")
        press(page, "Try it")
        expect(page.get_by_role("alert")).to_contain_text(advice)


@pytest.mark.parametrize("coupling", [0, 0.1, 0.8])
def test_a_calls_echo_is_left_out_and_the_room_is_not(server, browser, coupling):
    far, near = (np.concatenate([utterance("en", n)[0] for n in own]) for own in ((1, 2, 3), (4,)))
    call = np.concatenate([far, silence(1), 0 * near])
    room = coupling * np.roll(call, 2400) + np.concatenate([0 * far, silence(1), near])  # The echo comes 0.15 s late.
    mix = """async ([room, call]) => {
        const gate = new (await import("./audio/echo.js")).EchoGate(), out = [];
        const block = (all, n) => Float32Array.from(all.slice(n, n + 128));
        for (let n = 0; n < room.length; n += 128) out.push(...gate.mix(block(room, n), block(call, n), 16000));
        return out.join();
    }"""
    with visit(browser, f"{server.address}/") as page:
        texts = [",".join(map(str, side.round(4))) for side in (room, call)]
        passed = (
            np.float32(page.evaluate(f"texts => ({mix})(texts.map(text => text.split(',')))", texts).split(",")) - call
        )
    assert passed[: len(far)].std() <= 0.1 * room[: len(far)].std() + 1e-4
    assert passed[-len(near) :].std() > 0.98 * near.std()


def test_a_call_is_recorded_from_a_second_device(server, browser):
    with visit(browser, f"{server.address}/#token={server.token}") as page:
        page.get_by_text("It is an online call").click()
        page.get_by_label("The call's sound").select_option(label="Fake Audio Input 1")
        page.wait_for_function("() => document.querySelector('meter').value > 0.3")
        page.get_by_label("Everyone has been told").check()
        press(page, "Start recording")
        expect(page.locator(".utterance").first).to_be_visible()
        press(page, "Stop")
        expect(page.locator("#state")).to_have_text("Ended")
