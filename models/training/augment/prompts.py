"""What the language model is asked. A change of wording needs a new version, and new replies in `replies/`."""

from ...records import Language, Level

VERSION = 1
SUBTOPICS = 20
CONTROL = "none"  # in place of a persona

THEMES: dict[Language, tuple[str, ...]] = {
    "en": (
        "Pupils should wear school uniforms",
        "Adults should have the right to own and carry a handgun",
        "Tablets should replace printed materials in schools",
        "The drinking age should be lowered from twenty",
        "Minors should be banned from playing violent games",
    ),
    "ja": (
        "生徒は制服を着用すべきである",
        "成人の拳銃所持・携帯の権利を認めるべきである",
        "小中高の教材はタブレットに置き換えるべきである",
        "飲酒可能年齢は20歳から下げられるべきである",
        "未成年の暴力的ゲームのプレイを禁止すべきである",
    ),
}
PERSONAS: dict[str, dict[Language, str]] = {
    "student": {
        "en": "a pupil of seventeen, who cares about friends and what is talked of at school",
        "ja": "身の回りの話題に関心がある17歳の高校生",
    },
    "engineer": {
        "en": "an engineer, who likes devices and exact terms",
        "ja": "機器や技術が好きで、正確な言い方を好む技術者",
    },
    "homemaker": {
        "en": "a homemaker of about forty, who thinks of daily life and the family",
        "ja": "暮らしや家族のことを第一に考える40歳前後の主婦・主夫",
    },
    "business": {
        "en": "an office worker in mid-career, who follows markets and thinks of costs",
        "ja": "市場の動きや費用を気にする中堅の会社員",
    },
    "senior": {
        "en": "a retired person of seventy, unhurried and polite",
        "ja": "落ち着いた丁寧な言葉を使う、退職した70歳の人",
    },
    "researcher": {
        "en": "a researcher, who weighs evidence and chooses words with care",
        "ja": "根拠を重んじ、言葉を慎重に選ぶ研究者",
    },
    "young": {
        "en": "a person in their early twenties, who lives on social media",
        "ja": "SNSと流行に詳しい20代前半の若者",
    },
}

_SUBTOPICS = {
    "en": "A debating society is preparing the motion: {theme}\n"
    "List {count} different points that it could argue about, each as a short phrase in English. "
    "Answer with a numbered list and nothing else.",
    "ja": "次の論題でディベートを準備しています：{theme}\n"
    "議論できる論点を{count}個、互いに異なる短い日本語の句で挙げてください。番号付きの箇条書きだけを答えてください。",
}
_DISCUSSION = {
    "en": "Write down what four people, A, B, C and D, say in a minute or two of a group discussion, in English.\n"
    "Theme: {theme}\nThe point that they are on: {subtopic}\n{quality}"
    "It is casual speech with hesitations and short responses, and they speak in no fixed order. "
    'Write 10 to 20 lines, each in the form "A: what is said", and nothing else.',
    "ja": "A、B、C、Dの4人がグループ討論で1〜2分間に話す内容を、日本語で書いてください。\n"
    "テーマ：{theme}\n今の論点：{subtopic}\n{quality}"
    "言いよどみや相づちのあるくだけた話し言葉にし、話す順番は不規則にしてください。"
    "「A: 発言」の形の行を10〜20行書き、それ以外は何も書かないでください。",
}
_EFFECTIVENESS = {
    "en": "A discussion is effective if it persuades: its speakers give cause to be believed, open the listeners to "
    "their point, are clear, keep a fitting tone, and take issue, reasons and conclusion in a sensible order. ",
    "ja": "有効な議論とは聞き手を納得させる議論です。話し手が信頼でき、感情に訴え、明瞭で、場にふさわしい口調で、"
    "論点・理由・結論が筋の通った順に並びます。",
}
_QUALITY = {
    ("en", "low"): "This one is not effective. It might circle, drift off, stick at procedure, or be bare assertions "
    "and questions that nobody takes up.\n",
    ("en", "high"): "This one is highly effective: reasons are given and tested, and the group gets somewhere.\n",
    ("ja", "low"): "この議論は有効ではありません。堂々巡り、脱線、段取りの話だけ、根拠のない主張、"
    "誰も拾わない質問などになります。\n",
    ("ja", "high"): "この議論はとても有効です。理由が示されて検討され、話が前に進みます。\n",
}
_REWRITE = {
    ("en", "utterances"): "Say this remark from a discussion in other words{persona}. Keep its meaning. "
    "It must still be spoken English, and {role}. Answer with the remark alone.\n\n{text}",
    ("en", "segments"): "Rewrite this discussion in other words{persona}. Keep the speakers, their order, and how well "
    "or badly they argue. Answer in English with lines of the same form, and nothing else.\n\n{text}",
    ("en", "texts"): "Rewrite this text in other words{persona}. Keep its meaning. "
    "Answer in English with the new text alone.\n\n{text}",
    ("ja", "utterances"): "議論の中の次の発言を、{persona}意味を変えずに別の言葉で言い直してください。"
    "日本語の話し言葉で、{role}のままにしてください。言い直した発言だけを答えてください。\n\n{text}",
    (
        "ja",
        "segments",
    ): "次の議論を、{persona}別の言葉で書き直してください。話者と順番、議論の良し悪しは変えないでください。"
    "同じ形の行だけを日本語で答えてください。\n\n{text}",
    ("ja", "texts"): "次の文章を、{persona}意味を変えずに別の言葉で書き直してください。"
    "書き直した文章だけを日本語で答えてください。\n\n{text}",
}
_PERSONA = {
    ("en", False): ", as this person would put it: {}",
    ("en", True): ", for this reader: {}",
    ("ja", False): "「{}」が話すように、",
    ("ja", True): "「{}」に向けて、",
}
_ROLES = {
    "statement": {"en": "a plain claim", "ja": "言い切りの主張"},
    "weak_statement": {"en": "a hedged claim", "ja": "自信のない主張"},
    "open_issue": {"en": "an open question", "ja": "自由に答える質問"},
    "ab_issue": {"en": "a question that offers a choice", "ja": "選択肢から選ばせる質問"},
    "yes_no_issue": {"en": "a question that takes yes or no", "ja": "はい・いいえで答える質問"},
    "other": {"en": "neither a claim nor a question", "ja": "主張でも質問でもない発言"},
}


def subtopics(theme: str, language: Language) -> str:
    return _SUBTOPICS[language].format(theme=theme, count=SUBTOPICS)


def discussion(theme: str, subtopic: str, level: Level, language: Language) -> str:
    """A middling discussion is hard to describe, so it is whatever the model writes when told nothing of quality."""
    quality = "" if level == "middle" else _EFFECTIVENESS[language] + _QUALITY[language, level]
    return _DISCUSSION[language].format(theme=theme, subtopic=subtopic, quality=quality)


def rewrite(text: str, kind: str, label: str, persona: str | None, language: Language) -> str:
    """`persona` is its description."""
    voice = _PERSONA[language, kind == "texts"].format(persona) if persona else ""
    role = _ROLES[label][language] if kind == "utterances" else ""
    return _REWRITE[language, kind].format(text=text, persona=voice, role=role)
