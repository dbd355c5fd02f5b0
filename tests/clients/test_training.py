"""`giron train` and `giron evaluate` on a small data folder made from the samples."""

import json
import re
import zipfile
from itertools import pairwise
from xml.sax.saxutils import escape

import numpy as np
import pytest
from giron.models.audio import RATE, read_audio
from giron.models.folder import SHIPPED, load_weights
from giron.models.records import QUESTIONS, ROLES
from giron.models.training.corpora import Corpora
from giron.models.voices import VoiceEmbedder
from media import SAMPLES, figures, script, write_audio

pytestmark = pytest.mark.real


def pointer(target, role="type"):
    return f'<nite:pointer role="{role}" href="file.xml#id({target})"/>'


def write_ami(archive, name):
    """The English script in AMI's layout."""
    meeting, spans = script("en"), []
    layers = {}
    for utterance in meeting["utterances"]:
        stem = f"{name}.{utterance['speaker']}"
        words = layers.setdefault(f"words/{stem}.words.xml", [])
        first = len(words)
        for token in re.findall(r"[\w']+|\S", utterance["text"]):
            times = f'starttime="{utterance["start"]}" endtime="{utterance["end"]}"'
            mark = "" if token[0].isalnum() else ' punc="true"'
            words.append(f'<w nite:id="{stem}.w{len(words)}" {times}{mark}>{escape(token)}</w>')
        spans.append(f'<nite:child href="{stem}.words.xml#id({stem}.w{first})..id({stem}.w{len(words) - 1})"/>')
        kind, number = ROLES.index(utterance["role"]), len(spans) - 1
        node = f'<ae nite:id="n{number}">{pointer(f"ae_{kind + 1}")}{spans[-1]}</ae>'
        layers.setdefault(f"argumentation/ae/{stem}.argumentstructs.xml", []).append(node)
        act = pointer(f"ami_da_{(4, 6, 5, 8, 11, 1)[kind]}")
        layers.setdefault(f"dialogueActs/{stem}.dialog-act.xml", []).append(f"<dact>{act}{spans[-1]}</dact>")
        if number and meeting["utterances"][number - 1]["role"] in QUESTIONS:
            ends = pointer(f"n{number - 1}", "source") + pointer(f"n{number}", "target") + pointer("art_1", "type")
            layers.setdefault(f"argumentation/ar/{name}.argumentationrels.xml", []).append(f"<ar>{ends}</ar>")
    one, two, three, four = ("".join(spans[s["first"] : s["last"] + 1]) for s in meeting["segments"])
    layers[f"topics/{name}.topic.xml"] = [
        f'<topic nite:id="1">{one}<topic nite:id="2">{two}</topic></topic>',
        f'<topic nite:id="3">{three}<topic nite:id="4">{four}</topic></topic>',
    ]
    for path, elements in layers.items():
        archive.writestr(path, f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{"".join(elements)}</nite:root>')


def speech(language):
    audio = read_audio(SAMPLES / f"{language}.opus")
    for utterance in script(language)["utterances"]:
        if utterance["end"] - utterance["start"] > 3:
            yield utterance["speaker"], audio[round(utterance["start"] * RATE) : round(utterance["end"] * RATE)]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name in ("text", "effectiveness", "test_ja", "audio/voices"):
        (folder / name).mkdir(parents=True)
    with zipfile.ZipFile(folder / "text/ami_public_manual_1.6.2.zip", "w") as archive:
        for name in ("ES2099a", "ES2002z", "ES2004z", "ES2008a"):
            write_ami(archive, name)
    (folder / "text/ami_parallel_ja.json").write_text('[{"id": "ES2008a"}]')
    for name, language in {"train": "en", "dev": "en", "test": "en", "dev_ja": "ja"}.items():
        meeting = script(language)
        rows = [
            {
                "source": "icsi",
                "language": language,
                "effectiveness": segment["effectiveness"]["score"],
                "level": segment["effectiveness"]["level"],
                "utterances": meeting["utterances"][segment["first"] : segment["last"] + 1],
            }
            for segment in meeting["segments"]
        ]
        (folder / f"effectiveness/{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "test_ja/one.json").write_text(json.dumps(script("ja")))
    for speaker, samples in dict(speech("en")).items():
        write_audio(folder / f"audio/voices/{speaker}-1.wav", samples)
    return folder


def test_ami_is_read_with_its_roles_topics_and_splits(data):
    corpora = Corpora(data)
    assert [len(corpora.roles(split)["AMI"]) for split in ("train", "dev", "test")] == [1, 2, 1]
    (nodes,) = corpora.roles("train")["AMI"]
    assert [(u.text, u.role) for u in nodes.utterances] == [(u["text"], u["role"]) for u in script("en")["utterances"]]
    for level, starts in (("fine", [0, 14, 30, 44]), ("coarse", [0, 30])):
        assert [segment.first for segment in corpora.topics("train", level)["AMI"][0].segments] == starts


def test_ami_is_the_same_from_its_folder(data, tmp_path):
    with zipfile.ZipFile(data / "text/ami_public_manual_1.6.2.zip") as archive:
        archive.extractall(tmp_path / "unpacked")
    (nodes,) = Corpora(data, ami=tmp_path).roles("train")["AMI"]
    assert [nodes] == Corpora(data).roles("train")["AMI"]
    links = [(earlier, later) for earlier, later in pairwise(nodes.utterances) if later.answers]
    assert len(links) > 5 and all(later.answers == earlier.id and earlier.role in QUESTIONS for earlier, later in links)


def test_each_source_can_be_left_out(giron, data, tmp_path):
    assert giron("evaluate", "--data", data, "--cross-validate", "--out", tmp_path).returncode == 0
    folds = json.loads((tmp_path / "folds.json").read_bytes())
    assert [(fold["train"], fold["test"]) for fold in folds] == [(["written"], ["icsi"])]
    assert figures((tmp_path / "report.md").read_text("utf-8"))["Effectiveness", "icsi, left out", "Spearman"][0] > 0.5


def test_trained_models_have_learned_and_can_be_used(giron, data, tmp_path):
    assert giron("train", "--data", data, "--out", tmp_path).returncode == 0
    assert all((tmp_path / path.name).read_bytes() != path.read_bytes() for path in SHIPPED.glob("*.safetensors"))
    card = (tmp_path / "MODEL_CARD.md").read_text("utf-8")
    assert "| roles | trained | AMI: 60 utterances;" in card and "| Roles | written |" in card
    printed = giron("evaluate", "--data", data, "--models", tmp_path).stdout
    rows = figures(printed)
    assert rows["Roles", "test_ja", "weighted F1"][0] > 0.7
    assert rows["Roles, cut as live", "AMI", "weighted F1"][0] > 0.5
    assert rows["Answers", "AMI", "F1"][0] > 0.5
    assert rows["Effectiveness", "test_ja", "Spearman"][0] > 0.5
    found, trivial = rows["Topics, fine", "test_ja", "Pk"]
    assert found < trivial
    assert "### Roles: test_ja" in printed and "| as ab_issue |" in printed

    speakers, windows = zip(*((speaker, samples[: 3 * RATE // 2]) for speaker, samples in speech("en")), strict=True)
    vectors = VoiceEmbedder(load_weights(tmp_path, "voices")).embed(windows)
    nearest = (vectors @ vectors.T - 2 * np.eye(len(vectors))).argmax(axis=1)
    assert np.mean(np.array(speakers)[nearest] == speakers) > 0.9


def test_missing_data_is_named(giron, tmp_path):
    done = giron("train", "--data", tmp_path, "--out", tmp_path / "models")
    assert done.returncode == 1 and "data folder lacks" in done.stderr
