"""A person's corrections, during a meeting and after it."""

import json

import fakes
import pytest
from giron.agent.corrections import OfBoundary, Reassignment, correct
from giron.agent.fold import Fold, unfold
from giron.agent.settings import Settings
from giron.agent.transcript import analyse_transcript
from giron.models.audio import to_pcm
from giron.models.records import Meeting
from hypothesis import given, settings
from hypothesis import strategies as st
from media import script
from serving import STOP, begin, document, eventually, until, uploaded


def fix(client, meeting, **correction):
    done = client.post(f"/v1/meetings/{meeting}/corrections", json=correction)
    assert done.status_code == 204, done.text
    return document(client, meeting)


def test_corrections_outlast_what_the_models_say_later(client):
    pcm = to_pcm(fakes.say([(n % 2, 12, 1.5) for n in range(12)])[0])
    with client.websocket_connect("/v1/stream") as socket:
        meeting = begin(socket)
        socket.send_bytes(pcm[: len(pcm) // 4 * 2])
        eventually(lambda: len((now := document(client, meeting))["utterances"]) > 4 and now["segments"])
        fix(client, meeting, kind="utterance", id="u1", text="Shall we start?", role="yes_no_issue")
        fix(client, meeting, kind="reassign", utterances=["u2"], name="Teacher")
        fix(client, meeting, kind="speaker", id="S1", name="Aki")
        later = fix(client, meeting, kind="boundary", before="u3", present=True)["segments"][-1]["id"]
        fix(client, meeting, kind="segment", id=later, level="high", title="Ours")
        socket.send_bytes(pcm[len(pcm) // 4 * 2 :])
        socket.send_json(STOP)
        until(socket)
    found = Meeting(**document(client, meeting))
    assert (found.utterances[0].text, found.utterances[0].role) == ("Shall we start?", "yes_no_issue")
    assert [found.names[u.speaker] for u in found.utterances[:3]] == ["Aki", "Teacher", "Aki"]
    assert (found.segments[1].first, found.segments[1].title, found.segments[1].effectiveness.level) == (
        2,
        "Ours",
        "high",
    )
    assert [n for s in found.segments for n in range(s.first, s.last + 1)] == list(range(12))


def test_corrections_after_the_end_reach_viewers_figures_and_exports(client):
    meeting = uploaded(client, ("talk.json", json.dumps(script("en"))))
    before = document(client, meeting)
    one, two, three = [row["speaker"] for row in before["figures"]][:3]
    with client.websocket_connect(f"/v1/meetings/{meeting}/events?stay=true&after={before['seq']}") as viewer:
        fix(client, meeting, kind="speaker", id=two, name="Bo")
        assert [event["type"] for event in until(viewer)] == ["speaker", "corrected", "ended"]
    merged = fix(client, meeting, kind="speaker", id=two, merged_into=one)
    assert merged["figures"][0]["claims"] == before["figures"][0]["claims"] + before["figures"][1]["claims"]
    assert client.get(f"/v1/meetings/{meeting}/export?format=srt").text.splitlines()[2].startswith("Bo: ")
    assert fix(client, meeting, kind="speaker", id=two, merged_into="")["figures"] == before["figures"]
    assert three not in [
        row["speaker"] for row in fix(client, meeting, kind="speaker", id=three, excluded=True)["figures"]
    ]
    question = next(u for u in before["utterances"] if u.get("answered"))
    after = fix(client, meeting, kind="utterance", id=question["id"], role="other")["utterances"]
    assert question["id"] not in [u.get("answers") for u in after]
    refusal = client.post(f"/v1/meetings/{meeting}/corrections", json={"kind": "segment", "id": "s99", "level": "low"})
    assert refusal.status_code == 422 and "no segment s99" in refusal.text


@pytest.fixture(scope="module")
def analysed(text_models):
    return analyse_transcript(Meeting(utterances=script("en")["utterances"][:20]), text_models, Settings())


@settings(max_examples=10)
@given(st.lists(st.tuples(st.integers(2, 20), st.booleans()), max_size=4))
def test_segments_always_cover_the_talk_and_talk_time_is_only_moved(text_models, analysed, edits):
    fold, starts = Fold(unfold(analysed)), {segment.first for segment in analysed.segments}
    for number, present in edits:
        boundary = OfBoundary(kind="boundary", before=f"u{number}", present=present)
        for correction in (boundary, Reassignment(kind="reassign", utterances=[f"u{number}"])):
            for event in correct(fold, correction, text_models):
                fold.apply(event)
        starts = starts | {number - 1} if present else starts - {number - 1}
    found = fold.meeting()
    assert {segment.first for segment in found.segments} == starts
    assert [n for s in found.segments for n in range(s.first, s.last + 1)] == list(range(20))
    assert sorted((t.start, t.end, t.speaker) for t in found.turns) == sorted(
        (u.start, u.end, u.speaker) for u in found.utterances
    )
