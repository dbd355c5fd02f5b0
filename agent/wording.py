"""The words for a meeting's parts, which cues, exports and the page share."""

from ..models.records import Language

_BOTH = {
    "statement": ("statement", "主張"),
    "weak_statement": ("weak statement", "弱い主張"),
    "open_issue": ("open question", "自由な質問"),
    "ab_issue": ("A/B question", "選択の質問"),
    "yes_no_issue": ("yes/no question", "はい／いいえの質問"),
    "other": ("other", "その他"),
    "low": ("low", "低"),
    "middle": ("middle", "中"),
    "high": ("high", "高"),
    "too_short": ("too little said to score", "発言が少なく採点なし"),
    "preliminaries": ("preliminaries, not scored", "自己紹介や係決めのため採点なし"),
    "poor_audio": ("audio too poor to score", "音声が不明瞭なため採点なし"),
    "credibility": ("Credibility", "信頼性"),
    "emotional_appeal": ("Emotional appeal", "感情への訴え"),
    "clarity": ("Clarity", "明瞭さ"),
    "appropriateness": ("Appropriateness", "適切さ"),
    "arrangement": ("Arrangement", "構成"),
    "cue_time": ("Time is running out. What does the group conclude?", "残り時間わずかです。結論をまとめましょう。"),
    "cue_hanging": ("This question is still waiting for an answer.", "この質問にまだ答えが出ていません。"),
    "cue_off_theme": ("The talk seems to have left the theme.", "話がテーマから離れているようです。"),
    "cue_floor": (
        "{name} has done most of the talking. What do the others think?",
        "{name}さんの発言が続いています。ほかの人の意見も聞いてみましょう。",
    ),
    "cue_silent": (
        "{name} has not spoken for a while. Ask what they think.",
        "{name}さんがしばらく発言していません。意見を聞いてみましょう。",
    ),
    "cue_stalled": (
        "This topic is not moving. Give a reason or an example, or move on.",
        "議論が進んでいないようです。理由や例を挙げるか、次の論点に移りましょう。",
    ),
    "cue_conclusion": (
        "A well-supported conclusion. Note it down.",
        "根拠のある結論が出ました。書き留めておきましょう。",
    ),
    "discussion": ("Discussion", "討論"),
    "theme": ("Theme", "テーマ"),
    "transcript": ("Transcript", "文字起こし"),
    "speakers": ("Speakers", "話者"),
    "speaker": ("Speaker", "話者"),
    "topics": ("Topics", "話題"),
    "cues": ("Hints", "ヒント"),
    "over_time": ("Effectiveness over time", "有効性の推移"),
    "share": ("Share of talk", "発言の割合"),
    "talk_time": ("Talk time", "発言時間"),
    "turns": ("Turns", "発言回数"),
    "claims": ("Claims", "主張"),
    "questions": ("Questions", "質問"),
    "answers": ("Answers", "回答"),
    "interruptions": ("Interruptions", "割り込み"),
    "pairs": ("Questions and answers", "質問と回答"),
    "replies": ("Who answers whom", "誰が誰に答えたか"),
    "replies_key": ("Rows answer, and columns ask.", "行が答えた人、列が質問した人です。"),
    "no_answer": ("no answer found", "回答は見つかりません"),
    "raises": ("Raises the score", "得点を上げた発言"),
    "lowers": ("Lowers the score", "得点を下げた発言"),
    "by_person": ("set by a person", "手動で修正"),
    "caveat": (
        "A score (1 to 5) is a model's estimate for a stretch of talk. It does not rate a person.",
        "得点（1〜5）は議論のひと区切りに対するモデルの推定値です。個人の評価ではありません。",
    ),
    "notice": (
        "This discussion will be recorded and transcribed, to give feedback on it. The recording stays with the "
        "organiser, who can delete it. Start only if everyone present has been told and agrees.",
        "フィードバックのため、この討論を録音し、文字に起こします。録音は主催者が保管し、削除することもできます。"
        "参加者全員に伝え、同意を得てから開始してください。",
    ),
    "name": ("Name", "氏名"),
    "number": ("Number", "番号"),
    "group": ("Group", "班"),
    "marks": ("Marks", "評価"),
    "total": ("Total", "合計"),
    "comment": ("Comment", "コメント"),
    "notes": ("Notes", "メモ"),
    "marks_caveat": (
        "The marks are the teacher's. The figures and quotations come from an automatic transcript, which has errors.",
        "評価は教員によるものです。数値と引用は自動の文字起こしに基づいており、誤りを含むことがあります。",
    ),
}
WORDING: dict[Language, dict[str, str]] = {
    "en": {key: english for key, (english, _) in _BOTH.items()},
    "ja": {key: japanese for key, (_, japanese) in _BOTH.items()},
}
