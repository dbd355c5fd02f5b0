"""AMI meetings translated into Japanese, with the roles of the English nodes carried over."""

import json
from bisect import bisect_right
from difflib import SequenceMatcher
from pathlib import Path

from ..errors import GironError
from ..language import split_words
from ..records import Meeting, Utterance, Word
from .ami import Ami


def read_translation(path: Path) -> dict[str, dict[int, Utterance]]:
    """Each meeting's sentences by their number. `english` holds the original."""
    try:
        return {
            meeting["id"]: {
                row["no"]: Utterance(speaker=row.get("en_speaker") or row["speaker"], text=row["ja_sentence"]).but(
                    english=row["en_sentence"]
                )
                for row in meeting.get("conversation", [])
            }
            for meeting in json.loads(path.read_bytes())
        }
    except ValueError, KeyError, TypeError, AttributeError:
        raise GironError(f"{path} is not the AMI Meeting Parallel Corpus.") from None


def with_roles(name: str, sentences: list[Utterance], ami: Ami) -> Meeting:
    words = ami.words(name)
    timed = list(sentences)
    for speaker, spoken in words.items():
        own = [index for index, sentence in enumerate(sentences) if sentence.speaker == speaker]
        for index, (start, end) in zip(own, _times([sentences[i] for i in own], spoken), strict=True):
            timed[index] = sentences[index].but(start=start, end=end)
    return Meeting(language="ja", utterances=project(ami.nodes(name).utterances, timed)).but(name=name)


def project(nodes: list[Utterance], utterances: list[Utterance]) -> list[Utterance]:
    """Gives each node's labels to the utterance that matches it. The others have none."""
    projected = [utterance.but(role=None, id=f"a{number}") for number, utterance in enumerate(utterances)]
    for node in sorted(nodes, key=lambda node: len(node.text)):  # Of several in one utterance, the longest counts.
        if (best := best_match(node, utterances)) is not None:
            projected[best] = projected[best].but(id=node.id, role=node.role, answers=node.answers)
    return projected


def best_match(node: Utterance, utterances: list[Utterance]) -> int | None:
    """The index of the utterance of the node's speaker that overlaps it most."""
    shares = [_overlap(node, utterance) for utterance in utterances]
    return shares.index(max(shares)) if shares and max(shares) > 0 else None


def _overlap(one: Utterance, other: Utterance) -> float:
    if one.speaker != other.speaker or one.start is None or one.end is None or other.start is None or other.end is None:
        return 0
    return min(one.end, other.end) - max(one.start, other.start)


def _times(sentences: list[Utterance], spoken: list[Word]) -> list[tuple[float | None, float | None]]:
    """Where each of one speaker's sentences lies among their timed words."""
    firsts, written = [], []
    for sentence in sentences:
        firsts.append(len(written))
        written += split_words(getattr(sentence, "english").replace("_", ""))  # noqa: B009
    parts = [(part, word) for word in spoken for part in split_words(word.text)]
    matched: list[list[Word]] = [[] for _ in sentences]
    for left, right, size in SequenceMatcher(
        None, written, [p for p, _ in parts], autojunk=False
    ).get_matching_blocks():
        for step in range(size):
            matched[bisect_right(firsts, left + step) - 1].append(parts[right + step][1])
    return [(words[0].start, words[-1].end) if words else (None, None) for words in matched]
