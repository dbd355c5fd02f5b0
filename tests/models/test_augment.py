"""Reading replies, planning rewrites, and keeping generated items out of what is scored."""

import json
from collections import Counter
from contextlib import suppress

import chat
import pytest
from giron.models.errors import GironError
from giron.models.records import LEVELS, Meeting, numbered
from giron.models.training.augment import prepared
from giron.models.training.augment.jobs import Work
from giron.models.training.augment.origin import admitted, apart, origin_of
from giron.models.training.augment.parsing import Unusable, as_list, as_talk, as_text, require_language
from giron.models.training.augment.rewrites import personas_named, rewrite_jobs
from giron.models.training.augment.texts import read_texts, texts_of
from giron.models.training.augment.writers import Reply
from hypothesis import given
from hypothesis import strategies as st
from media import script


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
        "【A】はい\n[Speaker B]: 10:30ですね",
    ],
)
def test_a_discussion_is_read_in_any_usual_shape(reply):
    assert [(u.speaker, u.text) for u in as_talk(reply, "ABCD")] == [("A", "はい"), ("B", "10:30ですね")]


@pytest.mark.parametrize(
    "reply",
    [
        "1. Cost\n2) Time",
        'Sure: ["Cost", "Time"]',
        "Here they are:\n- **Cost**\n- Time\nGood luck",
        "Cost\nTime",
        "①Cost\n②Time",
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
    ],
)
def test_chatter_is_cut_from_a_rewrite_and_talk_is_not(reply, text):
    assert as_text(reply) == text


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


def test_another_file_is_never_written_to(tmp_path):
    for content in ('{"text": "mine"}\n', "mine"):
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
