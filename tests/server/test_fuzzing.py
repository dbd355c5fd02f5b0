"""Whatever is sent, the answer is a result or a refusal."""

import json
import os

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from media import script
from serving import PCM, START, STOP, client_on, document, until, uploaded

EXAMPLES = int(os.environ.get("FUZZ", 1))  # times the usual number


@pytest.fixture(scope="module")
def shared(tmp_path_factory, text_models):
    with client_on(tmp_path_factory.mktemp("fuzzed"), text_models) as client:
        yield client


values = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.text(), st.lists(st.text(), max_size=2))
fields = st.sampled_from([*START, "meeting", "after", "names", "terms", "theme", "minutes", "speakers", "name"])
commands = st.builds(
    lambda kind, more: json.dumps(START | {"type": kind} | more),
    st.sampled_from(["start", "resume", "pause", "ping"]),
    st.dictionaries(fields, values, max_size=2),
)


@settings(max_examples=30 * EXAMPLES)
@given(
    st.one_of(st.just(json.dumps(START)), commands),
    st.lists(st.one_of(commands, st.text(), st.binary(), st.just(PCM[:9600])), max_size=4),
)
def test_any_conversation_ends_in_a_refusal_or_a_whole_meeting(shared, first, rest):
    with shared.websocket_connect("/v1/stream") as socket:
        for message in [first, *rest, json.dumps(STOP)]:
            (socket.send_bytes if isinstance(message, bytes) else socket.send_text)(message)
        while (answer := socket.receive_json())["type"] == "pong":
            pass
        if answer["type"] == "error":
            assert answer["message"] and not answer["retry"]
        else:
            numbers = [event["seq"] for event in until(socket) if event["type"] != "pong"]
            assert numbers == list(range(1, len(numbers) + 1))
            assert "analysis failed" not in document(shared, answer["meeting"]).get("error", "")


def test_no_request_that_the_schema_allows_or_forbids_is_a_server_error(shared):
    lesson = shared.post("/v1/classes", json={"groups": [{"name": "1", "people": [{"name": "A"}]}]}).json()
    meeting = uploaded(shared, ("a.json", json.dumps({"utterances": script("en")["utterances"][:8]})))
    real = {"meeting": meeting, "key": lesson["id"], "person": lesson["groups"][0]["people"][0]["id"]}
    schema = schemathesis.openapi.from_dict(shared.get("/v1/openapi.json").json())
    operations = sorted(
        (one.ok() for one in schema.get_all_operations()), key=lambda one: one.method.upper() == "DELETE"
    )
    assert len(operations) > 35
    for operation in operations:

        @settings(max_examples=6 * EXAMPLES, suppress_health_check=list(HealthCheck))
        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]),
            st.booleans(),
        )
        def ask(case, known):
            case.path_parameters |= {name: real[name] for name in case.path_parameters if known and name in real}
            request = case.as_transport_kwargs(base_url="http://testserver")
            content = request.get("data") if isinstance(request.get("data"), bytes) else json.dumps(request.get("json"))
            headers = {"Content-Type": "application/json"}
            answer = shared.request(
                request["method"], request["url"], params=request["params"], content=content, headers=headers
            )
            assert answer.status_code < 500, answer.text

        try:
            ask()
        except Unsatisfiable:
            continue
