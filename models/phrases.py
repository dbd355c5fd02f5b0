"""The phrases of a text that could name its subject."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from .language import is_japanese, morphemes

# Function words, and the verbs and fillers that occur in talk about anything.
_ENGLISH_TEXT = """
    able about above actually after again against agree agreed ago ahead all almost along already alright also
    although always and another any anybody anyone anything anyway anywhere are around ask asked away back bad
    basically because become been before being below best better between big bit both but call called came can
    cannot cause come comes coming cool could course day definitely did different does doing done down during each
    either else enough especially even ever every everybody everyone everything exactly fact fair far feel few find
    fine first five for four from get gets getting give given goes going gone gonna good got gotta great guess guys
    had half happen has have having hello her here hers hey him his hmm honestly how huh hundred idea instead into
    its itself just keep kind kinda know last least less let like likely little long look looking looks lot lots
    made make makes making many matter may maybe mean means mhm might mine more most much must myself near nearly
    need needs never new next nice nobody none not nothing now obviously off often okay old once one ones only onto
    other others our ours out over own part people per perhaps person please point possibly pretty probably put
    question quite rather real really right said same say saying says second see seem seems seen shall she should
    since six some somebody someone something sometimes somewhere sorry sort sounds start started still stuff such
    suppose sure take takes talk talking tell ten than thank thanks that the their them themselves then there these
    they thing things think thinking this those though thought three through time times today too totally true try
    trying twenty two under unless until upon use used uses using usually very wait wanna want wanted wants was way
    ways well went were what whatever when where whether which while who whole whose why will with within without
    won work works would wow yeah yep yes yet you your yours yourself
"""
_JAPANESE_TEXT = """
    こと もの とき ところ ため ほう よう わけ はず 感じ 自分 今日 今回 最初 最後 本当 ほんと 全部 全然
    一番 みんな 皆さん みなさん 意見 賛成 反対 場合 結局 結構 多分 お願い 意味 普通 一緒 以上 先ほど
    さっき 部分 全体 必要 あと まま やつ うち 確か たち きのう 昨日 あした 明日 前回 去年 一つ ひとつ
    二つ はなし なん 大丈夫 問題 理由 一応 実際 正直 絶対 一度 大事 程度
"""
_COMMON = frozenset((_ENGLISH_TEXT + _JAPANESE_TEXT).split())
_EMPTY = frozenset(
    re.findall(
        r"\w+",
        "erm umm uhm ahh ooh yup yea kay nope alrighty absolutely indeed literally certainly sense understand "
        "思う 思い 思っ 言う 言っ 言い 言え 話 何 私 僕 俺 方 気 分かり 分かる なるほど ええと えーっと ちょっと "
        "やっぱり とりあえず いろいろ 色々 そういう ありがとう おっしゃる 通り 同じ",
    )
)
_TIMES = (
    "今",
    "今日",
    "昨日",
    "明日",
    "今年",
    "去年",
    "毎日",
    "毎年",
    "最近",
    "こないだ",
    "結局",
    "実際",
    "正直",
    "全部",
    "ほとんど",
)
_CONTRACTION = re.compile(r"n't$|'(?:re|ve|ll|d|m)$|^(?:it|that|there|what|let|he|she|here|who)'s$")
_NOUN_CUES = frozenset(
    re.findall(r"\w+", "a an the my our your his her their some any every no of for with about on in")
)
_NO_NOUN_NEXT = frozenset([*".,?!", "to", "i", "we", "you", "they", "it", "is", "are"])
_NOUN_ENDING = re.compile(r"(?:tion|sion|ment|ity|ness|ance|ence|ism|ship|[^su]s)$")


@lru_cache(maxsize=16384)
def names_something(word: str) -> bool:
    """Whether a word in lower case is more than grammar, a filler or a word that suits any talk."""
    if word in _COMMON or word in _EMPTY:
        return False
    if is_japanese(word):
        return len(word) > 3 or any(character >= "ァ" and character != "ー" for character in word)
    return word.isdigit() or (len(word) > 2 and not _CONTRACTION.search(word))


@lru_cache(maxsize=4096)  # An open segment is read again at each score.
def subject_phrases(text: str) -> Sequence[str]:
    """Nouns and their pairs: in Japanese, compounds and two joined by の. Takes normalised text."""
    if is_japanese(text):
        return _japanese_phrases(text)
    phrases: list[str] = []
    after_cue = False
    for content, run in groupby(re.findall(r"[\w'-]+|\S", text.lower()), _is_content):
        words = list(run)
        if content:  # With no tagger for English, a noun is what follows an article, a possessive or a preposition.
            nouns = words[:2] if after_cue else [word for word in words if _NOUN_ENDING.search(word)]
            phrases += [*nouns, *map(" ".join, pairwise(nouns if after_cue else []))]
        after_cue = not _NOUN_CUES.isdisjoint(words[-2:]) and words[-1] not in _NO_NOUN_NEXT
    return phrases


def _japanese_phrases(text: str) -> list[str]:
    nouns: list[str | None] = []  # None for what lies between two, unless that is の
    for nominal, run in groupby(morphemes(text), lambda w: w.kind in ("名詞", "接頭辞") or w.subkind == "名詞的"):
        words = list(run)
        while len(words) > 1 and words[0].subkind == "普通名詞" and words[0].text in _TIMES:
            del words[0]
        words = words[:-1] if len(words) > 1 and words[-1].kind == "接頭辞" else words
        noun = "".join(word.text for word in words)
        named = any(word.kind == "名詞" and names_something(word.text) for word in words)
        if nominal and named and all(word.subkind != "数詞" for word in words) and noun not in _COMMON:
            nouns.append(noun)
        elif noun != "の":
            nouns.append(None)
    joined = [f"{one}の{other}" for one, other in pairwise(nouns) if one and other]
    return [phrase for phrase in [*nouns, *joined] if phrase and 2 <= len(phrase) <= 14]


def _is_content(word: str) -> bool:
    return word.isalpha() and 3 <= len(word) <= 24 and word not in _COMMON
