"""The store's contract, on both databases; and two gateways on one store."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import fakes
import pytest
from cluster import INITDB
from giron.agent.events import Ack
from giron.server import store as stores
from giron.server.log import Log, Lost
from giron.server.store import Row, Setup, Store, Unknown, now
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from media import needs
from serving import PCM, STOP, begin, document, said, until


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=needs(INITDB, "PostgreSQL"))])
def url(request):
    return request.getfixturevalue("postgresql")() if request.param == "postgresql" else None


@pytest.fixture
def store(tmp_path, url):
    with closing(Store(tmp_path, url)) as store:
        yield store


def test_a_meeting_is_kept_found_and_deleted_whole(store, tmp_path, url):
    first, second = (store.create(name, Setup(theme="制服", names=("Aki",))) for name in ("一", "two"))
    rows = [Row(n, "ack", f'{{"text": "\\u0000 {n}"}}') for n in range(1, 602)]
    assert store.append(first.id, rows) and store.change(first.id, text="100%_done")
    assert (
        not store.older_than(now(-1))
        and store.change(first.id, status="ended")
        and store.change(second.id, status="ended")
    )
    link = store.add_link(first.id, "watch")
    with closing(Store(tmp_path, url)) as again:
        assert {entry.id for entry in again.entries()} == {first.id, second.id} and again.entry(
            first.id
        ).setup == first.setup
        assert again.page(first.id, 0) + again.page(first.id, 500) == rows and not again.page(first.id, 2**40)
        assert [[entry.id for entry in again.entries([word])] for word in ("0%_d", "1%d")] == [[first.id], []]
        assert (
            again.links("token", link.token) == [link]
            and len(again.older_than(now(-1))) == 2
            and not again.older_than(now(1))
        )
    store.delete(first.id)
    store.scrub()
    assert (
        not store.page(first.id, 0)
        and not store.links("meeting", first.id)
        and store.positions([first.id, second.id]) == {second.id: 0}
    )
    for key in (first.id, "\0"):
        with pytest.raises(Unknown):
            store.entry(key)


@settings(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(1, 8), min_size=2, max_size=4))
def test_writers_at_once_neither_lose_nor_double_an_event(store, counts):
    meeting = store.create("", Setup()).id

    def write(count):
        log = Log(store, meeting)
        for _ in range(count):
            log.publish(lambda _: [Ack(samples=1), Ack(samples=2)])

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, counts))
    assert [row.seq for row in store.page(meeting, 0)] == list(range(1, 2 * sum(counts) + 1))


def test_a_meeting_has_one_owner_at_a_time(store, monkeypatch):
    meeting = store.create("", Setup()).id
    with ThreadPoolExecutor() as pool:
        won = list(pool.map(lambda name: store.change(meeting, {"owner": None}, owner=name, status="open"), "abcd"))
    (owner,) = (name for name, has in zip("abcd", won, strict=True) if has)
    assert store.renew(owner) == {meeting} and not store.renew("other") and not store.orphans()
    monkeypatch.setattr(stores, "LEASE", -1)
    assert store.change(store.orphans()[0].id, {"owner": owner}, owner="other")
    with pytest.raises(Lost):
        Log(store, meeting).publish(lambda _: [Ack(samples=1)], owner)


def test_edits_of_a_document_take_turns(store):
    def count(_):
        with store.editing("class", "a") as (text, save):
            save(str(int(text or 0) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(20)))
    assert store.documents("class") == store.documents("class", "a") == ["20"] and not store.documents("notice")


def test_any_gateway_serves_a_viewer_takes_a_correction_and_takes_the_meeting_over(serve, url):
    with serve(database=url) as one, serve(database=url) as other, one.websocket_connect("/v1/stream") as socket:
        meeting = begin(socket)
        with other.websocket_connect(f"/v1/meetings/{meeting}/events") as viewer:
            socket.send_bytes(PCM[: 2 * 16000 * 7])
            events = until(viewer, "utterance")
            other.post(
                f"/v1/meetings/{meeting}/corrections", json={"kind": "utterance", "id": "u1", "role": "ab_issue"}
            )
            until(socket, "corrected")
            with other.websocket_connect("/v1/stream") as moved:
                moved.send_json({"type": "resume", "meeting": meeting})
                moved.send_bytes(PCM[2 * moved.receive_json()["samples"] :])
                moved.send_json(STOP)
                events += until(viewer)
        assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
        assert said(one, meeting) == fakes.spoken(40) and document(one, meeting)["utterances"][0]["role"] == "ab_issue"
