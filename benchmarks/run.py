"""Runs Giron and its peers on the same audio, and prints the tables of docs/measurements.md."""

import argparse
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import analysis
import live
import numpy as np
import recordings
import speakers
from assembly import assemble, common_voice, librispeech
from cases import ami, among_tables, joined, noisy
from giron.clients.judging import cut_as_live
from giron.models.audio import at_talking_level
from giron.models.records import Utterance
from giron.models.training.corpora import Corpora
from peers import Peers

PARTS = (
    "start",
    "live",
    "ray",
    "classroom",
    "backlog",
    "recordings",
    "tables",
    "speakers",
    "assembled",
    "marathon",
    "cost",
    "stability",
)


def plan(options: argparse.Namespace, scratch: Path) -> dict[str, Callable[[], Iterable[dict]]]:
    peers = Peers(options.peers) if options.peers else None
    meeting = ami(options.audio / "ami" / "ES2002a_120-720.flac")
    clips = [ami(path) for path in sorted(options.audio.glob("ami/*_0-30.flac"))]
    dense = joined("AMI clips", [replace(clip, samples=at_talking_level(clip.samples)) for clip in clips])
    corpora = english, japanese = librispeech(options.audio / "librispeech"), common_voice(options.common_voice)
    read = assemble(japanese, 8, 0, whole=True)
    cases = [case for case in (meeting, noisy(meeting), dense, read) if options.only in case.name]
    short = [case.first(options.seconds) for case in cases]
    others = [assemble(librispeech(options.audio / "librispeech", tuning=True), 3, n, whole=True) for n in range(3)]
    groups = [assemble(english, 4, 1, whole=True, pause=5), assemble(japanese, 4, 1, whole=True, pause=5), meeting]
    sizes = list(enumerate([*range(2, 9)] * options.repeats))
    text = Corpora(options.audio.parent)

    def reference() -> list[Utterance]:
        return cut_as_live(text.ami.words("ES2002a")).utterances

    def written() -> list[Utterance]:
        return [u for talk in text.roles("dev")["written"] if talk.language == "ja" for u in talk.utterances]

    return {
        "start": live.start_up,
        "live": lambda: live.alone(short, peers, dense.first(5).write(scratch / "warm-up.wav")),
        "ray": lambda: live.on_ray(short),
        "classroom": lambda: live.together(short),
        "backlog": lambda: live.beside_a_backlog(short[0], meeting),
        "recordings": lambda: recordings.speed(short, peers, scratch),
        "tables": lambda: recordings.tables(
            [among_tables(group.first(options.seconds), others[:count]) for group in groups for count in (1, 3)],
            scratch,
        ),
        "speakers": lambda: speakers.meetings([meeting, noisy(meeting)], peers, scratch),
        "assembled": lambda: speakers.assembled(
            {corpus.name: [assemble(corpus, size, seed) for seed, size in sizes] for corpus in corpora},
            peers,
            options.whisper,
        ),
        "marathon": lambda: live.marathon(meeting),
        "cost": lambda: analysis.cost({"ES2002a": reference(), "Written, Japanese": written()}),
        "stability": lambda: analysis.stability(meeting, 120, reference(), scratch),
    }


def print_table(rows: Iterable[dict]) -> None:
    for number, row in enumerate(rows):
        if not number:
            print("|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
        print("|", " | ".join(_cell(name, value) for name, value in row.items()), "|", flush=True)


def _cell(name: str, value: object) -> str:
    if not isinstance(value, float | np.floating):
        return str(value)
    return (
        "" if np.isnan(value) else f"{value:.{1 if name.endswith(', s') else 2 if name[:3] in ('CPU', 'Mem') else 3}f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audio", type=Path, required=True, help="holds ami/ and librispeech/, in the data folder")
    parser.add_argument("--common-voice", type=Path, required=True, help="holds clips/ and validated.tsv, in Japanese")
    parser.add_argument("--peers", type=Path, help="the peers' environment, made if missing; without it, Giron alone")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seconds", type=float, help="cut the audio of live, classroom, recordings and tables to this")
    parser.add_argument("--only", default="", help="for live, classroom and recordings: audio with this in its name")
    parser.add_argument("--repeats", type=int, default=2, help="assembled meetings of each size")
    parser.add_argument("--whisper", help="a smaller model for the words of assembled meetings")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts = plan(options, Path(scratch))
        for part in options.parts:
            print(f"\n## {part.capitalize()}\n")
            print_table(parts[part]())


if __name__ == "__main__":
    main()
