"""Replaces the speakers' names, also where they are said."""

import re
from collections.abc import Iterator
from typing import Any

from ...models.language import is_japanese, morphemes
from ...models.records import Language, Meeting

_LABEL = re.compile(r"[SP]\d+|[A-Z]|Unknown|(?:Speaker|話者|参加者) ?\w{1,2}")
_NOT_NAMES = {"mr", "mrs", "ms", "dr", "prof", "the", "de", "van", "speaker", "teacher", "先生"}
_KEPT = {"format", "language", "utterances", "segments", "turns", "figures", "speaker_info", "cues", "theme", "started"}
_SPEAKERS, _TEXTS = ("speaker", "heard_as", "merged_into"), ("text", "title", "message", "theme")


def with_pseudonyms(meeting: Meeting, language: Language) -> Meeting:
    """Fields that could hold a name in some other form, such as the meeting's name or a user's own, are left out."""
    names = {speaker.id: speaker.name or speaker.id for speaker in meeting.speaker_info}
    names = {u.heard_as: u.heard_as for u in meeting.utterances if u.heard_as} | names | meeting.names
    word = "話者" if language == "ja" else "Speaker "
    labels = {label: f"{word}{n}" for n, label in enumerate(dict.fromkeys([*meeting.names, *names]), 1)}
    others = dict.fromkeys(getattr(meeting, "participants", ()), "○○" if language == "ja" else "[name]")
    people = others | {name: labels[label] for label in names for name in (label, names[label])}
    forms = {form.casefold(): given for name, given in people.items() for form in _forms(name)}
    ordered = sorted({form for name in people for form in _forms(name)}, key=len, reverse=True)
    pattern = "|".join(map(_pattern, ordered)) or "(?!)"

    def cleaned(key: str, value: Any) -> Any:  # noqa: ANN401
        if isinstance(value, dict):
            return {name: cleaned(name, inner) for name, inner in value.items()}
        if isinstance(value, list):
            return [cleaned(key, inner) for inner in value]
        if key in _SPEAKERS:
            return labels.get(value, value)
        flags = re.I if key == "title" else 0  # Titles are in lower case.
        if key in _TEXTS and isinstance(value, str):
            return re.sub(pattern, lambda found: forms.get(found[0].casefold(), "…"), value, flags=flags)
        return value

    document = {key: value for key, value in meeting.model_dump().items() if key in _KEPT}
    for key in ("utterances", "segments", "turns", "cues"):
        for record, original in zip(document.get(key, []), getattr(meeting, key), strict=True):
            for extra in original.model_extra or ():
                del record[extra]
    document["speaker_info"] = [
        {"id": labels[s.id], "merged_into": s.merged_into, "excluded": s.excluded} for s in meeting.speaker_info
    ]
    return Meeting.model_validate(cleaned("", document))


def _forms(name: str) -> Iterator[str]:
    """The name and its parts, as given and with a capital."""
    if not _LABEL.fullmatch(name):
        parts = re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*|\S*[^\W\d_]\d+", name)
        parts += re.findall(r"[A-Z][a-z]+", name)  # Zoom leaves out the space.
        parts += [word.text for word in morphemes(name) if word.subkind == "固有名詞"] if is_japanese(name) else []
        for part in (name, "".join(name.split()), *parts):
            if (len(part) > 1 or is_japanese(part)) and part.casefold() not in _NOT_NAMES:
                yield from (part, part.capitalize())


def _pattern(form: str) -> str:
    """A name of one kanji is also a part of many words, so it counts only beside no other kanji."""
    beside = "[㐀-鿿]" if len(form) == 1 else "[A-Za-z]" if not is_japanese(form) else None
    return f"(?<!{beside}){re.escape(form)}(?!(?!先生|君|様|氏){beside})" if beside else re.escape(form)
