"""Reading replies, planning rewrites, and keeping generated items out of what is scored."""

import base64
import json
import threading
from collections import Counter
from contextlib import ExitStack, suppress
from types import SimpleNamespace
from xml.etree import ElementTree

import chat
import numpy as np
import pytest
from giron.clients import augment
from giron.clients.generating import Generation
from giron.models.errors import GironError
from giron.models.records import LEVELS, Meeting, numbered
from giron.models.training.augment import page, prepared
from giron.models.training.augment.jobs import Work
from giron.models.training.augment.origin import admitted, apart, origin_of
from giron.models.training.augment.parsing import Unusable, as_list, as_remark, as_talk, as_text, require_language
from giron.models.training.augment.rewrites import personas_named, rewrite_jobs
from giron.models.training.augment.texts import Text, read_texts, texts_of
from giron.models.training.augment.writers import MOST_FAILURES, Reply, Request, from_environment
from hypothesis import given
from hypothesis import strategies as st
from media import script
from typer.testing import CliRunner


class Willing:
    model = "willing"

    def __init__(self, answer=chat.willing):
        self.asked, self._answer = 0, answer

    def answer(self, requests):
        for request in requests:
            self.asked += 1
            yield Reply(id=request.id, reply=self._answer(request.prompt, request.id), model=self.model)


@pytest.mark.parametrize(
    "reply",
    [
        "A: はい\nB: 10:30ですね",
        "承知しました。以下が議論です：\n```text\nA：はい\nB：10:30ですね\n```\nいかがでしょうか。",
        'Topic: time\n- **A:** 「はい」\n- **B**: "10:30ですね"\nNote: they agree.',
        "<think>A: no</think>\r\n1. Ａさん：はい\r\n\r\n2. 話者B「10:30ですね」",
        "A: は\nい\n（笑）\nB: 10:30\nですね\nいかがでしょうか。",
        "【A】はい\n[Speaker B]: 10:30ですね",
    ],
)
def test_a_discussion_is_read_in_any_usual_shape(reply):
    assert [(u.speaker, u.text) for u in as_talk(reply, "ABCD")] == [("A", "はい"), ("B", "10:30ですね")]


def test_a_wrapped_utterance_is_kept_whole():
    talk = as_talk("A: It costs less.\nAnd it is quick.\n\nLater on\nB: I doubt\nthat.\nThey then agree.", "AB")
    assert [u.text for u in talk] == ["It costs less. And it is quick.", "I doubt that."]


@pytest.mark.parametrize(
    "reply",
    [
        "1. Cost\n2) Time",
        'Sure: ["Cost", "Time"]',
        "Here they are:\n- **Cost**\n- Time\nGood luck",
        "Cost\nTime",
        "①Cost\n②Time",
        "**Pros**\n**1. Cost**\n- too dear\n### 2. Time",
        "- Cost\n  - too dear\n- Time",
    ],
)
def test_a_list_is_read_in_any_usual_shape(reply):
    assert as_list(reply) == ["Cost", "Time"]


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("Sure! Here’s the rewritten remark:\n\n“Red or blue?”\n\nLet me know if you want more.", "Red or blue?"),
        ("```\nRed or blue?\n```", "Red or blue?"),
        ("はい、以下のように言い直しました。\n「赤か青か？」\n\nいかがでしょうか。", "赤か青か？"),
        ("Sure, but here's the thing: red or blue?", "Sure, but here's the thing: red or blue?"),
        ("Sorry, I can't see why not.", "Sorry, I can't see why not."),
        ("「赤」か「青」", "「赤」か「青」"),
        ("**As a student might:**\n\nRed or blue?\n\n**Note:** It is casual.", "Red or blue?"),
        ("Here's another way of putting it: Red or blue?", "Red or blue?"),
        ("高校生風に言うと：\n「赤か青か？」", "赤か青か？"),
        ("<think>The user wants", ""),
        *((talk, talk) for talk in ("-5 is cold.", "I can't help thinking so.", "Here's the way I see it: red.")),
    ],
)
def test_chatter_is_cut_from_a_rewrite_and_talk_is_not(reply, text):
    assert as_text(reply) == as_remark(reply) == text


@pytest.mark.parametrize(
    "text", ["Steps:\nStir.", "Type\n```\nls\n```\nand wait.", "It is late.\nLet me know.", "Sorry, I can't help you."]
)
def test_what_the_source_has_too_is_no_chatter(text):
    assert as_text(text, source=text) == text


def test_a_remark_is_one_remark():
    assert as_remark('"Red or blue?"\n\nThat sounds younger.') == "Red or blue?"
    for reply in ("Some options:\n1. Red or blue?\n2. Blue or red?", '"Red?"\n"Blue?"'):
        with pytest.raises(Unusable, match="more than a remark"):
            as_remark(reply)


@pytest.mark.parametrize(
    "reply", ["I'm sorry, but I can’t help with that.", "申し訳ありませんが、その依頼にはお応えできません。"]
)
def test_a_refusal_is_no_rewrite(reply):
    with pytest.raises(Unusable, match="refused"):
        as_text(reply)


@pytest.mark.parametrize(
    ("text", "language"), [("This is English.", "ja"), ("これは日本語です。", "en"), ("我认为学生应该穿校服上学", "ja")]
)
def test_the_wrong_language_is_dropped(text, language):
    with pytest.raises(Unusable, match="language"):
        require_language(text, language)


@given(st.text('AB:：「」`*-1. \n[]"あ'))
def test_any_reply_is_read_or_named_unusable(reply):
    with suppress(Unusable):
        assert all(u.speaker in "AB" and u.text for u in as_talk(reply, "AB"))
        assert all(as_list(reply)) and len(as_text(reply)) <= len(reply)


def meeting(name):
    sample = numbered(Meeting.model_validate(script("en")))
    return sample.but(name=name, utterances=[u.but(text=f"{u.text} {name}") for u in sample.utterances])


def rewritten(meetings, kind="utterances", **options):
    jobs = list(rewrite_jobs(list(texts_of(meetings, kind)), personas_named((), control=False), **options))
    (work := Work(None, None)).run(jobs, Willing())
    return [Meeting.model_validate(item) for job in jobs if (item := work.item(job))]


def test_rare_classes_are_filled_until_all_are_equal():
    real = meeting("one")
    made = rewritten([real])
    assert len(set(Counter(u.role for m in [real, *made] for u in m.utterances if u.role).values())) == 1
    assert len({origin_of(m).persona for m in made}) == 7
    assert all(origin_of(m).model == "willing" and origin_of(m).prompt_version and origin_of(m).source for m in made)


@given(st.sets(st.sampled_from("abc")), st.sets(st.sampled_from("abc")))
def test_a_rewrite_is_learned_only_beside_its_source(learned, held):
    made = [m for name in "abc" for m in rewritten([meeting(name)], each=1, labels=["ab_issue"])]
    renamed = [meeting(name).but(name="moved") for name in learned]
    sources = {origin_of(m).source.partition("#")[0] for m in admitted(made, renamed, map(meeting, held))}
    assert sources == learned - held


def test_copies_are_dropped_and_a_torn_file_is_resumed(tmp_path):
    jobs = list(rewrite_jobs(list(texts_of([meeting("a")], "utterances")), personas_named((), control=True), each=1))
    files = tmp_path / "items.jsonl", tmp_path / "journal.jsonl"
    copying = Willing(lambda prompt, _: prompt.rpartition("\n")[2].upper() + "!")
    copying.model = "copying"
    assert Work(*files).run(jobs, copying).faults == {"a near-copy": 3 * len(jobs)}
    assert Work(*files).run(jobs, Willing()).kept == len(jobs)
    whole = files[0].read_bytes()
    files[0].write_bytes(whole[: len(whole) // 2])
    Work(*files).run(jobs, writer := Willing())
    assert writer.asked == 0 and sorted(files[0].read_bytes().splitlines()) == sorted(whole.splitlines())


@pytest.fixture
def endpoint(monkeypatch):
    """Names a scripted server in the environment."""
    with ExitStack() as stack:

        def start(script=chat.willing, **environment):
            server = stack.enter_context(chat.scripted(script))
            for name, value in (server.environment | environment).items():
                monkeypatch.setenv(name, value)
            return server

        yield start


def test_corrected_sources_and_changed_options_cost_nothing_more(endpoint, tmp_path, capsys):
    def run(rows, each=2):
        (tmp_path / "set.csv").write_text("text,label\n" + rows)
        texts = read_texts([tmp_path / "set.csv"], None, (), None)
        with Generation(tmp_path / "out", False, None, None, 1, 120) as generation:
            generation.rewrites(list(rewrite_jobs(texts, personas_named(["young"], control=False), each=each)), texts)
        return sorted(text.label for text in read_texts([tmp_path / "out"], None, (), None))

    server = endpoint()
    assert run("A dull film.,bad\nA fine film.,bad\n") == ["bad", "bad"]
    run("A dull film.,bad\nA fine film.,bad\n", each=1)
    assert "also holds 1 from other options" in capsys.readouterr().err
    assert run("A dull film.,bad\nA fine film.,good\n") == ["bad", "good"]
    run("A dull film.,bad\nA dull film.,good\nA fine film.,good\n")
    assert "Kept 2 of 2," in capsys.readouterr().err.splitlines()[-1] and len(server.prompts) == 2


def test_a_new_text_leaves_the_others_their_personas():
    texts = [text._replace(label="other") for text in texts_of([meeting("a")], "utterances")]
    some, more = (
        {job.id for job in rewrite_jobs(own, personas_named((), control=False), size=2 * len(own))}
        for own in (texts[::2], texts)
    )
    assert some < more


def test_no_key_is_shown_or_sent_astray_and_rejected_texts_end_no_run(endpoint):
    others = {"OPENAI_CUSTOM_HEADERS": "Authorization: Bearer theirs\nX-Key: theirs", "OPENAI_ORG_ID": "theirs"}
    server = endpoint(lambda prompt, _: 400 if prompt == "long" else "Fine.", GIRON_LLM_KEY="secret\r\n", **others)
    requests = [Request(str(n), prompt, 9) for n, prompt in enumerate(["long"] * MOST_FAILURES + ["short"])]
    *rejected, last = from_environment(1, 120).answer(requests)
    assert {reply.fault for reply in rejected} == {"error 400 Not with Bearer [key]"} and last.reply == "Fine."
    assert server.headers[0]["Authorization"] == "Bearer secret" and "theirs" not in str(server.headers[0])


def test_a_request_that_times_out_is_made_again(endpoint, tmp_path):
    again = threading.Event()

    def script(_, number):
        again.wait(120) if number == 1 else again.set()
        return f"Reply {number}"

    endpoint(script)
    (file := tmp_path / "set.csv").write_text("text,label\nA dull film.,bad\n")
    options = ["--each", "1", "--persona", "young", "--timeout", "1.5", "--out", str(tmp_path / "out")]
    assert CliRunner().invoke(augment.app, ["personas", str(file), *options]).exit_code == 0
    (made,) = read_texts([tmp_path / "out"], None, (), None)
    assert made.text != "Reply 1"


@pytest.mark.parametrize(
    ("name", "value"),
    [("URL", "http://127.0.0.1:port/v1"), ("URL", "http://[::1"), ("URL", "127.0.0.1:1"), ("KEY", "ｋｅｙ")],
)
def test_a_mistyped_setting_is_named(endpoint, name, value):
    endpoint(**{f"GIRON_LLM_{name}": value})
    with pytest.raises(GironError, match=f"GIRON_LLM_{name}"):
        from_environment(1, 1)


def test_rewrites_are_read_beside_a_table_with_other_headings_and_another_encoding(tmp_path):
    (tmp_path / "a.csv").write_text("記事,種類\n新しい端末です。,技術\n", "cp932")
    records = [
        {"generated": {"id": "a"}, "label": "技術", "text": "新端末。"},
        {"generated": 1, "種類": "技術", "記事": "端末。"},
    ]
    (tmp_path / "b.jsonl").write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), "utf-8")
    texts = read_texts([tmp_path], None, ["text=記事", "label=種類"], "cp932")
    assert [(text.label, bool(text.origin)) for text in texts] == [("技術", False), ("技術", True), ("技術", True)]


def test_any_label_leaves_the_plot_readable():
    labels = ["<b>&", "$x^$", "_日本\v語"]
    texts = [Text("texts", label, label, label, label, label) for label in labels]
    image = page._map(texts, texts, labels, SimpleNamespace(encode=lambda parts: np.eye(len(parts))))
    shown = "".join(ElementTree.fromstring(base64.b64decode(image.partition(",")[2])).itertext())
    assert all(label.replace("\v", " ") in shown for label in labels)


def test_another_file_is_never_written_to(tmp_path):
    for content in ('{"text": "mine"}\n', "mine", '{"generated": true, "text": "mine"}\n'):
        (tmp_path / "items.jsonl").write_text(content)
        with pytest.raises(GironError, match="did not write"):
            Work(tmp_path / "items.jsonl", None)


def test_a_plain_set_reads_the_same_in_each_form(tmp_path):
    rows = [("sport", "A late goal, at last."), ("tech", "新しい端末です。")]
    (tmp_path / "a.csv").write_text(
        "My set\r\nCategory;Text\r\n" + "".join(f"{a};{b}\r\n\r\n" for a, b in rows), "utf-8-sig"
    )
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": b, "label": a}) + "\n" for a, b in rows))
    for label, text in rows:
        (tmp_path / "set" / label).mkdir(parents=True)
        (tmp_path / "set" / label / "1.txt").write_text(text, "utf-8")
        (tmp_path / "set" / label / "LICENSE.txt").write_text("All rights reserved.")
    for name in ("a.csv", "a.jsonl", "set"):
        assert [(text.label, text.text) for text in read_texts([tmp_path / name], None, (), "utf-8")] == rows


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_prepared_replies_answer_the_present_prompts(language):
    made = prepared.discussions(language)
    assert Counter(m.segments[0].effectiveness.level for m in made) == dict.fromkeys(LEVELS, prepared.DISCUSSIONS)
    assert [len(apart(made, mix)[1]) for mix in ("all", "low-and-high", "low")] == [300, 200, 100]
