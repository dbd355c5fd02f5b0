"""The moves of an argument, as the words that mark them in English and Japanese."""

import re
from functools import lru_cache

import numpy as np

from .audio import Floats

_MARKERS = {
    "reason": r"\b(because|'?cause|since|so that|that way|the reason|therefore|which means|that means|otherwise)\b"
    r"|から[、。ねさだでな]|から$|ので|ため[、にで]|なぜなら|理由|だって|わけ",
    "condition": r"\b(if|unless|as long as|suppose|whereas)\b|れば|たら|なら|場合|としても",
    "objection": r"\b(but|however|although|though|on the other hand|the problem|the thing is)\b"
    r"|でも|けど|しかし|ただ、|一方|逆に|とはいえ",
    "example": r"\b(for example|for instance|such as|like when|i've (seen|had|used)|i (have|had) an?|my \w+ (has|is))\b"
    r"|例えば|たとえば|実際|うちの|去年|この前|ことがあ",
    "figure": r"\d|\b(per ?cent|hundred|thousand|twenty|thirty|fifty)\b"
    r"|[二三四五六七八九十百千万]+[割人円年分時回倍]|パーセント",
    "comparison": r"\b(than|instead|rather|better|cheaper|easier|worse|more \w+|less)\b|より|ほうが|方が|代わりに|比べ",
    "agreement": r"\b(agree|true|exactly|good (point|idea)|makes sense|you're right|fair enough)\b"
    r"|確かに|たしかに|賛成|その通り|なるほど|いいですね|いいね",
    "proposal": r"\b(we (could|should|can|might|need)|let's|how about|what about|why don't)\b"
    r"|べき|たらどう|ましょう|しよう|ばいい|のはどう",
    "conclusion": r"\b(decided?|go (for|with)|so we('ll| will| want| agree)|agreed|settled|stick with)\b"
    r"|決ま|決定|結論|ということで|ってことで|まとめ|でいこう",
    "opinion": r"\b(i think|i believe|in my (opinion|view)|i'd|i would)\b|と思|と考え|気がす",
    "doubt": r"\b(don't know|dunno|not sure|no idea|whatever|anyway|sorry|pardon|oops|hang on|wait)\b"
    r"|わか(ら|ん)な|分か(ら|ん)な|とりあえず|まあいい|すみません|ごめん|なんでもいい|何だっけ",
    "procedure": r"\b(slides?|agenda|presentation|meeting|minutes|e-?mail|folder|microphone|cable|next)\b"
    r"|スライド|議題|発表|会議|メール|マイク|次[のにへは]|時間です",
    "greeting": r"\b(hello|hi|good (morning|afternoon)|my name|nice to meet|i'm \w+\W*$|chair|time ?keep\w*"
    r"|take notes)\b|よろしく|はじめまして|初めまして|申します|自己紹介"
    r"|司会|書記|タイムキーパー|進行|こんにちは|おはよう",
}
MOVES = tuple(_MARKERS)
_PATTERNS = [re.compile(pattern) for pattern in _MARKERS.values()]


@lru_cache(maxsize=4096)
def moves(text: str) -> Floats:
    """1 for each move that normalised text shows."""
    return np.array([pattern.search(text.lower()) is not None for pattern in _PATTERNS], np.float32)
