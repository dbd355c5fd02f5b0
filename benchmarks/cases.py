"""Recordings with what was really said in them."""

import csv
import wave
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from giron.models.audio import RATE, at_talking_level, read_audio, to_pcm
from giron.models.training.acoustics import add_noise, reverberate


@dataclass(frozen=True)
class Case:
    name: str
    language: str
    samples: np.ndarray
    said: list[dict]  # text, start and end, in order: words where `timed`, else turns
    turns: list[dict]
    timed: bool = False
    regions: list[tuple[float, float]] | None = None  # where turns are scored, if not everywhere
    elsewhere: list[dict] = field(default_factory=list)  # what other tables said

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    def first(self, seconds: float | None) -> Case:
        """Cut at about that time, between two words or turns."""
        if seconds is None or seconds >= self.seconds:
            return self
        said = [item for item in self.said if item["start"] < seconds]
        end = max(item["end"] for item in said)
        return replace(
            self,
            name=f"{self.name}, first {end:.0f} s",
            samples=self.samples[: round(end * RATE)],
            said=[item for item in self.said if item["end"] <= end],
            regions=[(start, min(stop, end)) for start, stop in self.regions or [(0, end)] if start < end],
        )

    def write(self, path: Path) -> Path:
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(to_pcm(self.samples))
        return path


def read_table(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def ami(audio: Path) -> Case:
    """From the `.words.tsv`, `.rttm` and `.uem` beside a recording."""
    rows = read_table(audio.with_suffix(".words.tsv"))
    words = [{"text": row["word"], "start": float(row["start"]), "end": float(row["end"])} for row in rows]
    rttm, uem = (map(str.split, audio.with_suffix(end).read_text().splitlines()) for end in (".rttm", ".uem"))
    turns = [{"speaker": row[7], "start": float(row[3]), "end": float(row[3]) + float(row[4])} for row in rttm]
    regions = [(float(row[2]), float(row[3])) for row in uem]
    said = sorted(words, key=lambda word: word["start"])
    return Case(audio.stem.split("_")[0], "en", read_audio(audio), said, turns, True, regions)


def joined(name: str, cases: Sequence[Case]) -> Case:
    starts = np.cumsum([0, *(case.seconds for case in cases)]).tolist()
    said, turns = (
        [
            {**item, "start": item["start"] + start, "end": item["end"] + start}
            for case, start in zip(cases, starts, strict=False)
            for item in getattr(case, part)
        ]
        for part in ("said", "turns")
    )
    samples = np.concatenate([case.samples for case in cases])
    return Case(name, cases[0].language, samples, said, turns, cases[0].timed)


def noisy(case: Case, snr_db: float = 15) -> Case:
    random = np.random.default_rng(1)
    samples = add_noise(reverberate(case.samples, 0.4, 6, random), snr_db, random)
    return replace(case, name=f"{case.name} with echo and noise", samples=samples)


def among_tables(group: Case, tables: Sequence[Case]) -> Case:
    """In a room with 0.6 s of echo, where the tables together are 10 dB below the group's talk and further away."""
    random = np.random.default_rng(1)
    near = reverberate(group.samples, 0.6, 6, random)
    repeated = [joined("", [table] * int(group.seconds // table.seconds + 1)) for table in tables]
    far = sum(at_talking_level(reverberate(table.samples[: len(near)], 0.6, -3, random)) for table in repeated)
    talk = np.concatenate([near[round(turn["start"] * RATE) : round(turn["end"] * RATE)] for turn in group.turns])
    samples = np.float32(near + far * (talk.std() / far.std() * 10 ** (-10 / 20)))
    name = f"{group.name}, {len(tables)} other table{'s' * (len(tables) > 1)}"
    return replace(group, name=name, samples=samples, elsewhere=[item for table in repeated for item in table.said])
