"""Rewrites of labelled texts for personas, after Sawasaki and Endo."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from ...errors import GironError
from ...language import has_words, language_of
from ...records import Language
from ...roles import CONTEXT
from . import prompts
from .discussions import rated_talk
from .jobs import Item, Job
from .origin import Origin, fingerprint
from .parsing import Unusable, as_remark, as_talk, as_text, require_language
from .texts import Text

LONGEST = 8000  # characters of a source
SHORTEST_ARTICLE = 101  # The paper's limit, which holds where the source is at least twice as long.

Personas = Mapping[str, Mapping[Language, str] | None]  # None is the control


def personas_named(given: Sequence[str], *, control: bool) -> Personas:
    """Each is a built-in name or `NAME=DESCRIPTION`. None given means the seven."""
    personas: dict[str, Mapping[Language, str] | None] = {}
    for name, _, description in (map(str.strip, one.partition("=")) for one in given or prompts.PERSONAS):
        if description and name.lower() in ("", prompts.CONTROL):
            raise GironError(f"Give your persona a name, other than {prompts.CONTROL}: --persona NAME=DESCRIPTION.")
        if description:
            personas[name] = {"en": description, "ja": description}
        elif name.lower() in (*prompts.PERSONAS, prompts.CONTROL):
            personas[name.lower()] = prompts.PERSONAS.get(name.lower())
        else:
            known = ", ".join([*prompts.PERSONAS, prompts.CONTROL])
            raise GironError(f"--persona takes NAME=DESCRIPTION, or one of {known}.")
    return personas | ({prompts.CONTROL: None} if control else {})


def by_label(texts: Sequence[Text]) -> dict[str, list[Text]]:
    """Each label's texts, in an order that is mixed and yet stays as it is when others are added."""
    found: dict[str, list[Text]] = {}
    for text in sorted(texts, key=lambda text: fingerprint(text.text)):
        found.setdefault(text.label, []).append(text)
    return dict(sorted(found.items()))


def rewrite_jobs(
    texts: Sequence[Text],
    personas: Personas,
    labels: Sequence[str] = (),
    each: int | None = None,
    size: int | None = None,
) -> Iterator[Job]:
    """With `each`, so many texts of a label are rewritten for every persona. Else each label is filled up to `size`, or
    to the largest one's, and the control comes on top: once for each source."""
    classes = by_label([text for text in texts if not text.origin])
    if unknown := set(labels) - classes.keys():
        raise GironError(f"No text has the label {min(unknown)}; there are {', '.join(classes)}.")
    size = size or max(map(len, classes.values()), default=0)
    voices = [name for name in personas if personas[name]] or list(personas)
    for label, own in classes.items():
        sources = list({fingerprint(t.text): t for t in own if len(t.text) <= LONGEST and has_words(t.text)}.values())[
            :each
        ]
        if not sources or (labels and label not in labels):
            continue
        wanted = len(sources) * len(voices) if each else max(0, size - len(own))
        for number in range(wanted):
            turn, place = divmod(number, len(sources))
            first = place if each else int(fingerprint(sources[place].text), 16)  # which a new text does not shift
            name = voices[(first + turn) % len(voices)]
            yield _job(sources[place], name, personas[name], copy=turn // len(voices))
        for name in personas.keys() - voices:
            yield from (_job(source, name, None, copy=0) for source in sources[:wanted])


def outdated(texts: Sequence[Text]) -> Callable[[Origin], bool]:
    """Tells a rewrite whose source is among these texts, but now has another label or is in an edited meeting."""
    now = {(fingerprint(text.text), text.whole, label) for text in texts for label in (text.label, None)}
    known = {key[0] for key in now}
    return lambda o: o.source_text in known and (o.source_text, o.source_whole, o.source_label) not in now


def _job(source: Text, name: str, persona: Mapping[Language, str] | None, copy: int) -> Job:
    language, shown = language_of(source.text.splitlines()), source.text
    if source.meeting and source.kind == "segments":
        shown = "\n".join(f"{letter}: {text}" for letter, text in _lettered(source))
    prompt = prompts.rewrite(shown, source.kind, source.label, persona[language] if persona else None, language)
    origin = Origin(
        persona=name,
        source=source.name,
        source_label=source.label,
        source_text=fingerprint(source.text),
        source_whole=source.whole,
    )
    tokens = 60 + round(len(shown) * (1.5 if language == "ja" else 0.5))
    return Job(prompt, copy, tokens, origin, partial(_read, source=source, language=language), source.text)


def _lettered(source: Text) -> list[tuple[str, str]]:
    """Speakers' names are not sent."""
    said = [source.meeting.utterances[index] for index in source.span] if source.meeting else []
    order = list(dict.fromkeys(utterance.speaker for utterance in said))
    letters = {name: chr(65 + n) if n < 26 else f"S{n + 1}" for n, name in enumerate(order)}
    return [(letters[utterance.speaker], " ".join(utterance.text.split())) for utterance in said]


def _read(reply: str, source: Text, language: Language) -> Item:
    talk = as_talk(reply, {letter for letter, _ in _lettered(source)}) if source.kind == "segments" else []
    read = as_remark if source.kind == "utterances" else as_text
    text = "\n".join(utterance.text for utterance in talk) if source.kind == "segments" else read(reply, source.text)
    _require_length(text, source)
    require_language(text, language)
    if not source.meeting:
        return {"label": source.label, "text": text}
    first = source.span[0]
    if talk:
        rating = next(s.effectiveness for s in source.meeting.segments if s.first == first and s.effectiveness)
        return rated_talk(talk, {"effectiveness": rating.model_dump(exclude={"evidence"}, exclude_none=True)}, language)
    *before, last = (
        utterance.model_dump(include={"speaker", "start", "end", "text"}, exclude_none=True)
        for utterance in source.meeting.utterances[max(0, first - CONTEXT) : first + 1]
    )
    return {
        "language": language,
        "utterances": [*before, last | {"text": text, "role": source.label}],
    }


def _require_length(text: str, source: Text) -> None:
    size = len(source.text)
    if source.kind == "texts" and size >= 2 * SHORTEST_ARTICLE:
        shortest = SHORTEST_ARTICLE
    else:
        shortest = max(1, size // (3 if source.kind == "segments" else 5))
    if len(text) < shortest or not has_words(text):
        raise Unusable("too short")
    if len(text) > 3 * size + 80:
        raise Unusable("too long")
