"""Reads what a chat model wrote, in the shapes that such models give it, and says why a reply is of no use."""

import json
import re
from collections.abc import Collection
from contextlib import suppress

from ...language import ends_sentence, has_words, is_japanese, normalise
from ...reading.subtitles import join_lines
from ...records import Language, Utterance

_THOUGHTS = re.compile(r"\A.*?</think>|\A\s*<think>.*", re.S)
_FENCED = re.compile(r"```[^\n`]*\n(.*?)(?:```|\Z)", re.S)
_BULLET = r"(?:[-*•・●]|[(（]?\d{1,3}(?:[)）．、]|[.:：](?!\d))|[①-⑳])"
_ITEM = re.compile(rf"(\s*)#*\s*({_BULLET})\s*(.+)")
_SPOKEN = re.compile(
    rf"\s*(?:{_BULLET}\s*)?[*_【\[]*([^:：「*】\]\n]{{1,40}}?)[*_\s]*(?:[】\]]?[:：]|[】\]]|(?=「))\**\s*(.+)"
)
_TITLES = re.compile(r"^(?:speaker|person|participant|話者|参加者) ?| ?(?:さん|くん|君)$| ?\(.*\)$")
_RULES = re.compile(r"\A-+\s|\s-+\Z")
_QUOTES = {'"': '"', "“": "”", "「": "」", "『": "』"}
_REFUSAL = re.compile(
    r"(?:i'm sorry|i am sorry|sorry|i apologi[sz]e|unfortunately|as an ai[^.,]*)?[,. ]*(?:but )?"
    r"i(?: can't| cannot| won't|'m unable to| am unable to|'m not able to) "
    r"(?:help|assist|comply|fulfil+|provide|rewrite|write|create|generate|do that)\b(?! but| \w+ing\b(?<!anything))"
    r"|(?:申し訳|すみません|ごめんなさい).{0,60}(?:お手伝い|お答え|お応え|対応|作成|提供|生成|協力).{0,8}"
    r"(?:できません|できかね|いたしかね)"
)
_OPENER = re.compile(
    r"(?:(?:sure|certainly|of course|okay|absolutely)[,.!]? *)?"
    r"(?:(?:here(?:'s| is| are)|below is|the rewritten|rewritten)\b[^:\n]*\b"
    r"(?:rewrit\w*|version|remark|text|(?:other|different) words|(?:say|put|phrase)(?:ing|ting)? (?:it|that|this))"
    r"\b[^:\n]*(?::|\.(?=\s*\n))|(?:here you go|rewrit\w+|answer|output|remark) ?:)\s*"
    r"|(?:sure|certainly|of course|absolutely)[.!]\s*\n"
    r"|(?:(?:はい|承知(?:いた)?しました|かしこまりました|もちろんです)[、。!！]\s*)*"
    r"(?:(?:以下|こちら)[^\n]{0,40}(?:書き直|言い直|書き換|言い換|リライト)[^\n。:：]{0,20}[。:：]"
    r"|(?:書き直|言い直|書き換|言い換)[^\n:：]{0,10}[:：])\s*|(?:承知(?:いた)?しました|かしこまりました)[。!！]\s*\n"
    r"|[^\n]{0,120}[:：]\s*\n",
    re.I,
)
_CLOSER = re.compile(
    r"\n\s*(?:-{3,}\s*)?[(（]?(?:let me know|i hope|hope (?:this|that)|note:|this (?:version|rewrite)|would you like"
    r"|feel free|いかがでしょう|ご希望|ご要望|ご参考|※|この(?:ように)?(?:書き直|言い直))[^\n]*\s*\Z",
    re.I,
)


class Unusable(Exception):
    """Its text is the reason, under which such replies are counted."""


def as_list(reply: str) -> list[str]:
    """Bullets beside a numbered list, or under another bullet, are its items' details."""
    body = _body(reply)
    marked = [found for line in body.splitlines() if (found := _ITEM.match(line))]
    if numbered := [found[3] for found in marked if found[2] not in "-*•・●"]:
        items = numbered if len(numbered) > 1 else [found[3] for found in marked]
    else:
        items = [found[3] for found in marked if len(found[1]) <= len(marked[0][1])]
    with suppress(ValueError, RecursionError):
        items = items or [
            item for item in json.loads(body[body.index("[") : body.rindex("]") + 1]) if type(item) is str
        ]
    items = items or [line for line in body.splitlines() if not line.rstrip().endswith((":", "：", "。", "!"))]
    return list(dict.fromkeys(filter(has_words, map(_unquoted, items))))


def as_talk(reply: str, speakers: Collection[str]) -> list[Utterance]:
    """Lines that name none of the speakers are chatter, unless they go on with the utterance right above."""
    known, lines = {_name(speaker): speaker for speaker in speakers}, _body(reply).splitlines()
    found = [_SPOKEN.match(line) for line in lines]
    spoken = {
        place: (speaker, one[2])
        for place, one in enumerate(found)
        if one and (speaker := known.get(_name(one[1]))) and has_words(one[2])
    }
    utterances, last = [], max(spoken, default=0)
    for place, (speaker, text) in spoken.items():
        for below in range(place + 1, len(lines)):
            line = lines[below].strip()
            closing = place == last and (ends_sentence(text) or _CLOSER.match(f"\n{line}"))
            if found[below] or not line[:1].isalnum() or closing:
                break
            text = join_lines([text.rstrip(), line])
        utterances.append(Utterance(speaker=speaker, text=_unquoted(text)))
    return utterances


def as_text(reply: str, source: str = "") -> str:
    """What the source has too is no chatter: a heading, a sign-off, code, an apology."""
    body = _body(reply, source)
    if not _OPENER.match(source.replace("’", "'")) and (opener := _OPENER.match(body.replace("’", "'"))):
        body = body[opener.end() :]
    return _unquoted(_RULES.sub("", (body if _CLOSER.search(source) else _CLOSER.sub("", body)).strip()))


def as_remark(reply: str, source: str = "") -> str:
    """Of several lines it is the only quoted one. Else they may be a choice of remarks, or a remark and a comment."""
    lines = [line.strip() for line in as_text(reply, source).splitlines() if has_words(line)]
    if len(lines) > max(1, len(source.splitlines())):
        lines = [_unquoted(line) for line in lines if _unquoted(line) != line]
        if len(lines) != 1:
            raise Unusable("more than a remark")
    return " ".join(" ".join(lines).split())


def require_language(text: str, language: Language) -> None:
    """Japanese may quote Latin names, and needs kana, which tell it from Chinese. English has only Latin letters."""
    letters = [letter for letter in normalise(text) if letter.isalpha()]
    if language == "ja":
        kana = sum("ぁ" <= letter <= "ヿ" for letter in letters)
        fits = sum(map(is_japanese, letters)) >= 0.25 * len(letters) and (
            kana >= 0.1 * len(letters) or len(letters) < 8
        )
    else:
        words = re.findall(r"[a-z]+", text.lower())
        common = {"the", "a", "and", "to", "of", "is", "it", "i", "we", "you", "that", "in", "or", "for"}
        latin = sum(letter.isascii() for letter in letters) >= 0.9 * len(letters)
        fits = latin and (len(words) < 30 or sum(word in common for word in words) >= 0.06 * len(words))
    if not fits:
        raise Unusable("in the wrong language")


def _body(reply: str, source: str = "") -> str:
    text = _THOUGHTS.sub("", reply).strip()
    text = text if "**" in source else text.replace("**", "")
    if len(text) < 600 and _REFUSAL.match(normalise(text).lower()) and not _REFUSAL.match(normalise(source).lower()):
        raise Unusable("refused")
    return text if "`" in source else "\n".join(_FENCED.findall(text)).strip() or text.strip("`")


def _name(speaker: str) -> str:
    name = normalise(speaker).lower()
    return _TITLES.sub("", name) or name


def _unquoted(text: str) -> str:
    text = text.strip()
    closing = _QUOTES.get(text[:1])
    return text[1:-1].strip() if closing and text.endswith(closing) and closing not in text[1:-1] else text
