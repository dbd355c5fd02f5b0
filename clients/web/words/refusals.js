// The server explains in English. These are the explanations that a teacher is likeliest to meet, in Japanese.

/** @type {[RegExp, string][]} */
export const REFUSALS = [
  [/^(.+) is damaged.*/, "「$1」は壊れているか、録音ファイルではありません。"],
  [/^(.+) has no audio track.*/, "「$1」には音声がありません。"],
  [/^(.+) is empty.*/, "「$1」は空です。"],
  [/^(.+) is a document.*/, "「$1」はテキスト形式（.txt）で保存し直してください。"],
  [/^.+ is a workbook.*/, "Excel のブックは読めません。CSV で保存するか、セルを貼り付けてください。"],
  [/^(.+) names no speakers.*/, "「$1」に話者がありません。各発言を「田中：そうですね」の形で書いてください。"],
  [/^(.+) has no column for.*/, "「$1」には「話者」と「発言」の見出しの列が必要です。"],
  [/^.+ is not .+ text:.*/, "文字コードを読めません。UTF-8 で保存し直してください。"],
  [/^The roster has several columns.*/, "名簿の1行目に「番号」「氏名」「班」などの見出しを付けてください。"],
  [/^The roster has no names.*/, "名簿に名前がありません。"],
  [/^(.+) has no group;.*/, "$1 さんの班がありません。全員に班を付けるか、班の数を指定してください。"],
  [/.*two people in (.+) are called (.+);.*/, "$1 に「$2」さんが2人います。区別できる名前にしてください。"],
  [/^(.+) has more than (\d+) for (.+) already.*/, "$1 さんの「$3」には、すでに $2 点を超える評価が付いています。"],
  [/^(Subtitles need|RTTM needs).*/, "この文字起こしには時刻がないため、この形式では書き出せません。"],
  [/^The server's disk is full.*/, "サーバーの空き容量がありません。不要なファイルを削除してください。"],
  [/^This link was revoked.*/, "このリンクは無効になりました。"],
  [/^There is no meeting.*/, "この討論は削除されました。"],
  [/^Another connection has taken over.*/, "ほかの端末がこの討論の録音を引き継ぎました。"],
  [/^(This link does not allow|A link reaches).*/, "このリンクで開けるのは、その討論だけです。"],
];
