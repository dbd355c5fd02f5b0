"""`giron augment` and what takes its output. A real server and a real model write; scripts only supply faults."""

import json
import os
import subprocess
import threading
import time
from pathlib import Path

import chat
import httpx2
import pytest
from cluster import free_port
from giron.clients import evaluate
from giron.models.folder import load_weights
from giron.models.training import effectiveness
from giron.models.training.augment.origin import apart, origin_of
from giron.models.training.augment.prepared import REPLIES
from giron.models.training.corpora import Corpora
from giron.models.training.labelled import read_labelled
from media import SAMPLES
from running import GIRON

pytestmark = pytest.mark.real
SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SCRIPT = SAMPLES / "en.script.json"
ENGLISH = ("augment", "discussions", "--language", "en")


def items(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


@pytest.fixture
def real_server():
    port = free_port()
    command = [Path(GIRON).with_name("transformers"), "serve", SMALL, "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([*command, "--dtype", "float32", "--log-level", "error"]) as process:
        try:
            while process.poll() is None:
                try:
                    httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False, timeout=60)
                    break
                except httpx2.ConnectError:
                    time.sleep(0.3)
            yield {"GIRON_LLM_URL": f"http://127.0.0.1:{port}/v1", "GIRON_LLM_MODEL": SMALL}
        finally:
            process.kill()


@pytest.mark.parametrize("where", ["server", "here"])
def test_a_real_model_rewrites(giron, tmp_path, where, request):
    """With no endpoint named, the variables of other programs are not followed."""
    (tmp_path / "set.csv").write_text("text,label\nThe film was long and dull.,bad\nI loved every minute.,good\n")
    with chat.scripted() as other:
        here = {"GIRON_LLM_MODEL": SMALL, "OPENAI_BASE_URL": other.environment["GIRON_LLM_URL"], "OPENAI_API_KEY": "k"}
        environment = request.getfixturevalue("real_server") if where == "server" else here
        voices = ("--persona", "pirate=a pirate", "--persona", "senior", "--control")
        done = giron(
            "augment", "personas", tmp_path / "set.csv", "--each", 1, *voices, "--out", tmp_path, **environment
        )
    assert done.returncode == 0 and " 0 out" not in done.stderr and not other.prompts
    assert {item["generated"]["model"] for item in items(tmp_path / "rewrites.jsonl")} == {SMALL}


def test_faults_are_retried_or_counted_and_requests_overlap(giron, tmp_path):
    faults = {6: 429, 7: 500, 8: ("A: cut", "length"), 9: "I'm sorry, but I can't help with that.", 10: "Hello."}
    faults[11] = "\n".join(f"{'ABCD'[n % 4]}: 日本語の発言{n}です。" for n in range(8))

    together = threading.Barrier(8, timeout=120)

    def script(prompt, number):
        if 6 <= number < 14:
            together.wait()
        return faults.get(number) or chat.willing(prompt, number)

    with chat.scripted(script) as server:
        dry = giron(*ENGLISH, "--count", 10, "--out", tmp_path / "out", "--dry-run", **server.environment)
        assert "Discussions: 30 requests" in dry.stdout and "<subtopic 1>" in dry.stdout
        assert not server.prompts and not (tmp_path / "out").exists()
        done = giron(*ENGLISH, "--count", 10, "--out", tmp_path, GIRON_LLM_KEY="k", **server.environment)
    assert "Kept 30 of 30. Tokens: 340 in, 170 out." in done.stderr
    assert all(f"{fault}: 1" in done.stderr for fault in ("cut off", "refused", "no discussion", "wrong language"))
    assert not together.broken and server.headers[0]["Authorization"] == "Bearer k"


@pytest.mark.parametrize(
    ("answer", "cause"), [(401, "GIRON_LLM_KEY"), (429, "rate limit: 5"), ("No.", "no list: 15. 5 failed 3 times")]
)
def test_a_run_that_yields_nothing_says_why(giron, tmp_path, answer, cause):
    with chat.scripted(lambda *_: answer) as server:
        done = giron(*ENGLISH, "--out", tmp_path, **server.environment)
    assert done.returncode == 1 and cause in done.stderr


def test_a_killed_run_resumes_without_asking_again(giron, tmp_path):
    stalled, killed, command = threading.Event(), threading.Event(), (*ENGLISH, "--count", "10", "--out", tmp_path)

    def script(prompt, number):
        if number == 18:
            stalled.set()
            killed.wait()
        return chat.willing(prompt, number)

    with chat.scripted(script) as server:
        with subprocess.Popen([GIRON, *command, "--concurrency", "1"], env=os.environ | server.environment) as process:
            stalled.wait(300)
            process.kill()
        killed.set()
        assert len(items(tmp_path / "discussions.jsonl")) == 12
        assert "Kept 30 of 30, 12 of them from an earlier run" in giron(*command, **server.environment).stderr
    assert len(server.prompts) == 5 + 30 + 1
    assert len({item["generated"]["id"] for item in items(tmp_path / "discussions.jsonl")}) == 30


@pytest.fixture(scope="module")
def data(giron, tmp_path_factory):
    """Three real dialogues, discussions from the project's replies, and rewrites of the dialogues."""
    folder = tmp_path_factory.mktemp("augmented")
    (folder / "real").mkdir()
    for meeting in [m for m in Corpora(None)._written("dev")["written"] if m.language == "en"][:3]:
        (folder / "real" / f"{meeting.name}.json").write_text(meeting.model_dump_json(), "utf-8")
    replies = [part for name in ("subtopics", "discussions") for part in ("--replies", REPLIES / f"{name}-en.jsonl")]
    assert giron(*ENGLISH, "--count", 3, "--out", folder / "talk", *replies).returncode == 0
    with chat.scripted() as server:
        for kind, label in (("utterances", "ab_issue"), ("segments", "low")):
            options = ("--kind", kind, "--label", label, "--each", 6, "--persona", "young", "--control")
            done = giron("augment", "personas", folder / "real", *options, "--out", folder / kind, **server.environment)
            assert done.returncode == 0, done.stderr
    return folder


def test_the_output_feeds_train_and_is_never_scored(giron, data, tmp_path):
    assert giron("train", data / "talk", "--mix", "low", "--out", tmp_path).returncode == 0
    assert load_weights(tmp_path, "effectiveness").settings["data"]["your generated items"] == "3 segments"
    assert "never scored" in giron("evaluate", data / "talk").stderr


def test_no_fold_is_scored_on_generated_items_or_taught_their_held_out_sources(data, monkeypatch):
    real, generated = apart(read_labelled([data / name for name in ("real", "talk", "utterances", "segments")]))
    taught = []
    monkeypatch.setattr(evaluate, "train_onward", lambda _, meetings, *rest: taught.append(meetings))
    course = evaluate.open_course(None)
    predictions, folds = evaluate.cross_validate(course, real, generated, ["effectiveness"], "fine")
    assert {p.meeting for p in predictions} == {m.name for m in real}
    for fold, meetings in zip(folds, taught, strict=True):
        sources = {(origin_of(m).source or "theme").partition("#")[0] for m in apart(meetings)[1]}
        assert sources == {"theme", *fold.train}
    rated = list(effectiveness._rated(course, {"all": real + generated}))
    for learn, held in effectiveness._folds(rated):  # those that calibrate the levels
        assert not any(rated[row].origin for row in held)
        sources = {rated[row].origin.source_whole for row in learn if rated[row].origin}
        assert len(sources) > 1 and not sources & {rated[row].whole for row in held}


def test_the_report_is_one_page_where_text_stays_text(giron, data, tmp_path):
    rewrites = items(data / "utterances" / "rewrites.jsonl")
    for item in rewrites[:2]:
        item["utterances"][-1]["text"] = "<script>alert(1)</script>"
    rewrites[2]["generated"]["source_text"] = "edited"
    (tmp_path / "made.jsonl").write_text("".join(json.dumps(item) + "\n" for item in rewrites))
    for meeting in read_labelled([data / "real"]):  # Few texts make a quick curve.
        few = [u for u in meeting.utterances if u.role in ("ab_issue", "open_issue")]
        (tmp_path / f"{meeting.name}.json").write_text(meeting.but(utterances=few, segments=[]).model_dump_json())
    done = giron(
        "augment", "report", tmp_path / "made.jsonl", *tmp_path.glob("*.json"), "--out", tmp_path / "report.html"
    )
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count('src="data:image/svg') == page.count("src=") == 3
    assert "&lt;script&gt;" in page and "<script" not in page and "personas: " in page and "as ab_issue" in page
    assert ">1 of the rewrites have no source" in page


def test_the_experiments_run_on_ones_own_data(giron, data, tmp_path):
    quick = ("--repeats", 1, "--epochs", 1, "--out", tmp_path / "run")
    table = giron("reproduce", "augmentation", data / "real", data / "talk", *quick).stdout
    assert all(f"| {row} | 0." in table for row in ("BERT, mix low", "Giron's features, SMOTE", "Majority class"))
    assert {p["meeting"] for p in items(tmp_path / "run" / "predictions.jsonl")} == {
        f.stem for f in (data / "real").iterdir()
    }
    rows = [(u.role, u.text) for m in read_labelled([data / "real"]) for u in m.utterances if "issue" in u.role]
    (tmp_path / "set.jsonl").write_text("".join(json.dumps({"label": a, "text": b}) + "\n" for a, b in rows))
    with chat.scripted() as server:
        giron(
            "augment", "personas", tmp_path / "set.jsonl", "--each", 1, "--out", tmp_path / "made", **server.environment
        )
    table = giron("reproduce", "personas", tmp_path / "set.jsonl", tmp_path / "made", "--repeats", 1).stdout
    assert float(table.partition("| all | ")[2][:5]) > 0.4 and "| personas | 21 | 0." in table
