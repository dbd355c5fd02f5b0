"""`train`, `evaluate`, `reproduce` and `compare` on a table laid out as the Kyutech corpus might be."""

import csv
import json

import pytest
from giron.models.folder import SHIPPED
from media import ROOT, figures, script

pytestmark = pytest.mark.real

COLUMNS = [part for pair in ("dialogue=対話名", "text=書き起こし", "level=評価") for part in ("--column", pair)]
SMALL = ["--folds", 3, "--repeats", 1, "--layers", 1]


def write_table(path, names, change=lambda level: level):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["対話名", "セグメント", "話者", "書き起こし", "役割", "評価"])
        for name in names:
            meeting = json.loads((ROOT / f"models/training/discussions/{name}.json").read_bytes())
            for number, segment in enumerate(meeting["segments"]):
                level = change((segment.get("effectiveness") or {}).get("level", "")).title()
                for u in meeting["utterances"][segment["first"] : segment["last"] + 1]:
                    writer.writerow([name, number, u["speaker"], u["text"], u["role"], level])
    return path


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Discussions that the shipped models were not trained on."""
    return write_table(tmp_path_factory.mktemp("own") / "debates.csv", [f"ja{number}" for number in range(10, 40, 5)])


def systems(report):
    rows = [line[2:-2].split(" | ") for line in report.split("\n\n")[0].splitlines()[2:]]
    return {row[0]: float(row[1]) for row in rows}


def test_a_stricter_standard_becomes_the_models(giron, tmp_path):
    stricter = {"high": "middle", "middle": "low", "low": "low", "": ""}.get
    table = write_table(tmp_path / "strict.csv", ["ja10", "ja15", "ja20"], stricter)
    done = giron("train", table, *COLUMNS, "--out", tmp_path / "models")
    assert done.returncode == 0, done.stderr
    card = (tmp_path / "models/MODEL_CARD.md").read_text("utf-8")
    assert "Over 3 folds" in card and "your meetings: " in card and "| topics-coarse | taken over |" in card
    assert (tmp_path / "models/voices.safetensors").read_bytes() == (SHIPPED / "voices.safetensors").read_bytes()

    (tmp_path / "talk.json").write_text(json.dumps(script("ja")))
    totals = []
    for options in ([], ["--models", tmp_path / "models"]):
        assert giron("analyze", tmp_path / "talk.json", "--out", tmp_path / "out", *options).returncode == 0
        segments = json.loads((tmp_path / "out/talk.json").read_bytes())["segments"]
        totals.append(sum(segment["effectiveness"]["score"] for segment in segments))
    assert totals[1] < totals[0] - 1


def test_runs_on_levels_alone_leave_one_dialogue_out_and_can_be_compared(giron, table, tmp_path):
    done = giron("evaluate", table, *COLUMNS, "--only", "effectiveness", "--cross-validate", "--out", tmp_path / "one")
    found, trivial = figures(done.stdout)["Effectiveness", "your meetings", "weighted F1"]
    assert found > trivial + 0.3
    folds = json.loads((tmp_path / "one/folds.json").read_bytes())
    assert [(len(fold["train"]), len(fold["test"])) for fold in folds] == [(5, 1)] * 6

    options = ["--first-acts", 0, "--epochs", 2, *SMALL, "--out", tmp_path / "other"]
    done = giron("reproduce", "effectiveness", table, *COLUMNS, *options)
    assert len(systems(done.stdout)) == 15 and "| 0.551 |" in done.stdout, done.stderr

    rows = [
        line[2:-2].split(" | ") for line in giron("compare", tmp_path / "one", tmp_path / "other").stdout.splitlines()
    ]
    (row,) = [row for row in rows if row[2:4] == ["Giron", "Majority class"]]
    assert float(row[5]) < float(row[6]) and row[7] == "McNemar" and float(row[8]) < 0.05


def test_every_system_for_roles_beats_the_majority_class(giron, table, tmp_path):
    (tmp_path / "cola.tsv").write_text("a\t1\t\tThe cat sat.\nb\t0\t*\tSat cat the.\n")
    done = giron("reproduce", "roles", table, *COLUMNS, *SMALL, "--cola", tmp_path / "cola.tsv")
    found = systems(done.stdout)
    assert len(found) == 10 and "This run has that stage" in done.stdout, done.stderr
    majority = found.pop("Majority class")
    assert min(found.values()) > majority + 0.1


def test_what_cannot_work_is_refused_with_its_cause(giron, table, tmp_path):
    (tmp_path / "report.md").write_text("mine")
    (tmp_path / "bare.csv").write_text("speaker,text\nA,Hello\n")
    for arguments, cause in (
        (["evaluate", table, *COLUMNS, "--out", tmp_path], "not a result of Giron"),
        (["train", tmp_path / "bare.csv", "--out", tmp_path / "models"], "no labels"),
    ):
        done = giron(*arguments)
        assert done.returncode == 1 and cause in done.stderr
    assert (tmp_path / "report.md").read_text() == "mine" and not (tmp_path / "models").exists()
