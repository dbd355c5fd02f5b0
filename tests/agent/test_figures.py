from giron.agent.figures import with_figures
from giron.models.records import Meeting, Turn, Utterance
from hypothesis import given
from hypothesis import strategies as st


def figures(utterances=(), turns=()):
    turns = [Turn(speaker=speaker, start=start, end=end) for speaker, start, end in turns]
    return {row.pop("speaker"): row for row in with_figures(Meeting(utterances=utterances, turns=turns)).figures}


def test_each_speakers_figures_are_counted():
    utterances = [
        Utterance(id="q", speaker="A", text="Red or blue?", role="ab_issue", answered=True),
        Utterance(speaker="B", text="Blue.", role="statement", answers="q"),
        Utterance(speaker="A", text="Mm-hmm.", role="other"),
        Utterance(speaker="B", text="It may sell better.", role="weak_statement"),
        Utterance(speaker="A", text="It won't.", role="statement"),
    ]
    assert figures(utterances, [("A", 0, 2), ("B", 2.2, 8), ("A", 4, 4.4), ("A", 7, 10)]) == {
        "A": {"talk_time": 5.4, "turns": 2, "questions": 1, "claims": 1, "answers": 0, "interruptions": 1},
        "B": {"talk_time": 5.8, "turns": 1, "questions": 0, "claims": 2, "answers": 1, "interruptions": 0},
    }


def test_starting_together_or_on_the_last_syllable_is_no_interruption():
    found = figures(turns=[("A", 0, 2), ("B", 0.2, 5), ("C", 4.9, 9)])
    assert [row["interruptions"] for row in found.values()] == [0, 0, 0]


def test_what_cannot_be_known_is_null():
    (row,) = figures([Utterance(speaker="A", text="Why?", role="open_issue")]).values()
    assert (row["talk_time"], row["interruptions"], row["answers"], row["questions"]) == (None, None, None, 1)


@given(st.lists(st.tuples(st.sampled_from("AB"), st.integers(0, 30), st.integers(0, 9)), min_size=1))
def test_talk_time_counts_no_second_twice(spans):
    for speaker, row in figures(turns=[(who, start, start + length) for who, start, length in spans]).items():
        seconds = {start + step for who, start, length in spans if who == speaker for step in range(length)}
        assert row["talk_time"] == len(seconds)
