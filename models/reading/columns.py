"""Tells which column holds which field, from its heading."""

import re
from collections.abc import Mapping, Sequence

from ..errors import GironError
from ..language import folded
from ..records import DIMENSIONS

Fields = dict[str, str]

_HEADINGS = {
    "dialogue": "dialog dialogue_id meeting meeting_id discussion 対話 対話id 議論",
    "speaker": "speaker_id 話者 話者id 話者名 発言者 発言者名 発話者",
    "text": "utterance transcript sentence body 本文 文章 テキスト 発話 発話内容 発言 発言内容",
    "start": "start_time begin begin_time 開始 開始時間 開始時刻",
    "end": "end_time 終了 終了時間 終了時刻",
    "role": "unit_label 役割",
    "label": "category class ラベル カテゴリ カテゴリー 分類",  # of a plain text
    "id": "",
    "answers": "",
    "segment": "segment_id topic セグメント 話題",
    "title": "",
    "effectiveness": "score 有効性 得点",
    "level": "レベル",
    "reasonableness": "合理性",
} | dict.fromkeys(DIMENSIONS, "")
# A transcript's labels are not read, and it has fewer columns that could be taken for these.
SPOKEN = {field: _HEADINGS[field] for field in ("dialogue", "text", "end", "title")} | {
    "speaker": f"{_HEADINGS['speaker']} speaker_name name 名前 氏名",
    "start": f"{_HEADINGS['start']} time timestamp 時刻 時間",
    "segment": _HEADINGS["segment"],
}
_NOTHING = ("", "na", "n/a", "nan", "null", "none", "-", "#n/a")
_REMARK = re.compile(r"[(\[](?!(?:min|minutes|分)[)\]])[^(\[]*[)\]]$")  # `Start (s)`; minutes would be misread


def key(text: str) -> str:
    """One spelling for `Start time`, `start_time` and `StartTime`, and for `氏　名` and `氏名`."""
    return re.sub(r"[-_/.:*]", "", folded(text))


class Columns:
    """The user's `FIELD=HEADING` pairs come before the usual headings."""

    def __init__(self, mapping: Sequence[str], usual: Mapping[str, str] = _HEADINGS) -> None:
        self.given: Fields = {}
        known = {key(field): field for field in usual}
        for field, _, heading in (pair.partition("=") for pair in mapping):
            if key(field) not in known or not key(heading):
                raise GironError(f"--column takes FIELD=HEADING, where FIELD is one of {', '.join(usual)}.")
            self.given[known[key(field)]] = heading.strip()
        taken = set(map(key, self.given.values()))
        self._names = {
            field: [name for name in map(key, (field, *others.split())) if name not in taken]
            for field, others in usual.items()
        } | {field: [key(heading)] for field, heading in self.given.items()}
        self._places: dict[tuple[str, ...], dict[str, int]] = {}

    def places(self, headings: Sequence[str]) -> dict[str, int]:
        if (known := tuple(headings)) not in self._places:
            keys: dict[str, int] = {}
            for place, whole in enumerate(map(key, headings)):
                keys.setdefault(whole, place)
            given = {key(heading) for heading in self.given.values()}
            keys = {_REMARK.sub("", whole): n for whole, n in reversed(keys.items()) if whole not in given} | keys
            self._places[known] = {
                field: keys[found[0]]
                for field, names in self._names.items()
                if (found := [name for name in names if name in keys])
            }
        return self._places[known]

    def fields(self, headings: Sequence[str], cells: Sequence[object]) -> Fields:
        """Those that are filled in."""
        found = {
            f: str(cells[n]).strip()
            for f, n in self.places(headings).items()
            if n < len(cells) and cells[n] is not None
        }
        return {
            f: cell
            for f, cell in found.items()
            if cell and (f in ("text", "speaker", "name") or cell.lower() not in _NOTHING)
        }
