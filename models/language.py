"""What Giron knows of English and Japanese writing."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import fugashi

from .records import Language

_JAPANESE = re.compile(r"[ぁ-ヿ㐀-鿿ｦ-ﾟ]")
_LATIN_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_ABBREVIATION = re.compile(r"(?:Mr|Mrs|Ms|Dr|Prof|St|vs|(?:[A-Za-z]\.)+[A-Za-z])\.$")
_KATAKANA = {letter: letter + 0x60 for letter in range(ord("ぁ"), ord("ゖ") + 1)}
_local = threading.local()


class Morpheme(NamedTuple):
    text: str
    kind: str  # UniDic's part of speech, such as 名詞
    subkind: str
    form: str  # its inflection, such as 終止形-一般
    kana: str | None


def morphemes(text: str) -> list[Morpheme]:
    """Japanese text as words, without its white space."""
    if not hasattr(_local, "tagger"):
        _local.tagger = fugashi.Tagger()  # pyright: ignore[reportAttributeAccessIssue]
    return [
        Morpheme(node.surface, node.feature.pos1, node.feature.pos2, node.feature.cForm, node.feature.kana)
        for node in _local.tagger(text.replace("\0", " "))
    ]


def reading(text: str) -> str:
    """Japanese in katakana, so that a name is the same in any script. It is also `folded`."""
    spelled = "".join(word.kana or word.text for word in morphemes(text))
    return folded(spelled)


def is_japanese(text: str) -> bool:
    return _JAPANESE.search(text) is not None


def language_of(texts: Iterable[str]) -> Language:
    """The language that most of the texts are in."""
    votes = sum(1 if is_japanese(text) else -1 for text in texts if has_words(text))
    return "ja" if votes > 0 else "en"


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def normalise(text: str) -> str:
    """One spelling for full-width letters, curly apostrophes and runs of white space."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())


def folded(text: str) -> str:
    """For comparing what people type: without case, width or spaces, and with one kind of kana."""
    return "".join(normalise(text).casefold().split()).translate(_KATAKANA)


def letters(text: str) -> str:
    """For comparing what was heard: folded, and without punctuation."""
    return "".join(filter(str.isalnum, folded(text)))


def split_words(text: str) -> list[str]:
    """The words of normalised text, in lower case and without punctuation."""
    text = text.lower()
    if is_japanese(text):
        return [word.text for word in morphemes(text) if has_words(word.text)]
    return _LATIN_WORD.findall(text)


def join_words(words: Iterable[str], language: Language) -> str:
    if language == "en":
        return " ".join(words)
    text = ""
    for word in words:
        latin = text[-1:].isascii() and text[-1:].isalpha() and word[:1].isascii() and word[:1].isalpha()
        text += " " + word if latin else word
    return text


def phrase_starts(text: str) -> set[int]:
    """Offsets at which Japanese text can be cut without parting a word from its particles and endings."""
    starts: set[int] = set()
    offset, previous = 0, None
    for word in morphemes(text):
        offset = text.find(word.text, offset)
        bound = word.kind in ("助詞", "助動詞", "接尾辞", "補助記号")
        compound = previous is not None and (previous.kind == "接頭辞" or previous.kind == word.kind == "名詞")
        after_sentence = previous is not None and previous.subkind == "句点" and word.kind != "補助記号"
        if after_sentence or not (bound or compound):
            starts.add(offset)
        offset, previous = offset + len(word.text), word
    return starts


def ends_sentence(text: str) -> bool:
    """Whether the text closes with a sentence's last mark."""
    text = text.rstrip("\"'”’)」』")
    return text.endswith((".", "?", "!", "。", "？", "！")) and not _ABBREVIATION.search(text.split()[-1])


def ends_japanese_sentence(text: str, following: str) -> bool:
    """Whether grammar alone shows a sentence end here, as it must where the recogniser leaves out the mark."""
    before = morphemes(text[-24:])
    if len(before) < 2 or following.startswith(("と思", "と言", "って", "という")):
        return False
    last, earlier = before[-1], before[-2]
    if last.text == "か":  # After a plain verb it mostly opens a clause: 続けるかどうか
        return earlier.text in ("です", "ます", "でしょう", "ましょう", "ん", "た") and not following.startswith(
            "どうか"
        )
    if last.subkind == "終助詞":  # ですね, だよね; but not the ね of それでね
        return earlier.subkind == "終助詞" or earlier.form.startswith(("終止形", "意志推量形"))
    polite = last.text in ("です", "ます", "ましょう", "でしょう", "ください")
    return polite or earlier.text + last.text in ("ました", "でした", "ません")
