// The server explains in English. These are the explanations that a user of the page can meet, in Japanese.
// Each is known by how it begins in the server's source, with {} for what varies. The first that fits is taken,
// and $1, $2 … stand for those parts, which may be causes from this list themselves.

/** @type {[string, string][]} */
export const REFUSALS = [
  // Around another cause
  ["The request can't be used ({}).", "入力内容を確認してください（$1）。"],
  ["The groups can't be made ({}).", "班を作れません（$1）。"],
  ["The analysis failed ({}){}", "分析に失敗しました（$1）。$2"],
  [
    "; the recording is kept as {} in the data folder",
    "録音はデータフォルダーの $1 に残っており、giron analyze で分析できます。",
  ],
  ["{}, line {}, can't be read: a cell is too long", "「$1」の$2行目は、セルが長すぎるか、引用符が閉じていません。"],
  ["{}, line {}, can't be read: {}", "「$1」の$2行目を読み取れません（$3）。"],
  ["{}, line {}, can't be used: {}", "「$1」の$2行目に問題があります（$3）。"],
  ["{} has an utterance of {} that can't be used: {}", "「$1」の $2 さんの発言に問題があります（$3）。"],
  ["{} is not valid meeting JSON", "「$1」は Giron の形式の JSON ではありません。"],
  ["{} is not valid JSON", "「$1」は JSON として読み取れません。"],

  // Recordings
  ["{} is damaged at {} s", "「$1」は$2秒の位置で壊れています。"],
  ["{} is damaged", "「$1」は壊れているか、録音ファイルではありません。"],
  ["{} has no audio track", "「$1」には音声がありません。"],
  ["{} is empty", "「$1」は空です。"],
  ["{} is longer than the limit of {} hours", "「$1」は上限の$2時間を超えています。"],
  ["{} is no recording.", "「$1」は録音ではありません。1つの討論にまとめられるのは、参加者ごとの録音だけです。"],
  ["A meeting may have {} tracks", "1つの討論にまとめられる録音は$1個までです。"],
  ["The request is larger than the limit of {} MB", "サイズが上限の $1 MB を超えています。"],
  ["This meeting has its audio already", "この討論にはすでに録音があります。新しい討論として取り込んでください。"],
  ["The uploaded files are gone", "アップロードしたファイルがデータフォルダーにありません。"],

  // Transcripts
  ["{}a document: save it as plain text", "文書ファイルは読み取れません。テキスト形式（.txt）で保存し直してください。"],
  ["{}a workbook: save it as CSV in UTF-8", "Excel などのブックは読み取れません。CSV で保存し直してください。"],
  ["{} is larger than the limit of {} MB for a transcript", "「$1」は文字起こしの上限の $2 MB を超えています。"],
  ["{} has more than the limit of {} utterances", "「$1」の発言は上限の$2件を超えています。"],
  ["{} holds {} dialogues", "「$1」には$2件の討論が入っています。1件ずつ別のファイルに保存してください。"],
  ["{} is not {} text: save it as UTF-8", "文字コードを読み取れません。UTF-8 で保存し直してください。"],
  ["{} names no speakers", "「$1」に話者がありません。各発言を「田中：そうですね」の形で書いてください。"],
  ["{} has columns: add a first row", "「$1」の1行目に「開始」「話者」「発言」などの見出しを付けてください。"],
  ["{} has no column for", "「$1」には「話者」と「発言」の見出しの列が必要です。"],
  ["{} has two columns headed {}: keep one", "「$1」に見出し「$2」の列が2つあります。1つにまとめてください。"],
  ["{} has no text:", "「$1」に発言がありません。"],
  ["{} has no subtitle with a time", "「$1」に時刻の付いた字幕がありません。"],
  ["{} seems to have its times in milliseconds", "「$1」の時刻はミリ秒単位のようです。秒単位に直してください。"],
  ["{} has an utterance of {} that ends before it starts", "「$1」の $2 さんの発言は、終了時刻が開始時刻より前です。"],
  ["{}, line {}, ends before it starts", "「$1」の$2行目は、終了時刻が開始時刻より前です。"],
  [
    "{}, line {}, has a time that is not like",
    "「$1」の$2行目の時刻は、00:00:01.000 --> 00:00:02.000 の形で書いてください。",
  ],
  [
    "{}, line {}, has lost its hour",
    "「$1」の$2行目の時刻から「時」が抜けています。表示形式を h:mm:ss.000 にして保存し直してください。",
  ],
  ["it ends before it starts", "終了時刻が開始時刻より前です"],
  ["it has no speaker", "話者がありません"],
  ["it has more cells than", "見出しよりセルが多くなっています。カンマを含む発言は引用符で囲んでください"],
  ["it has fewer cells than", "見出しよりセルが少なくなっています。改行を含む発言は引用符で囲んでください"],
  ["a spreadsheet turned a cell into {};", "セルが $1 に変わっています。表示形式を文字列にして入力し直してください"],
  ["{} is not a time in seconds", "「$1」は時刻として読み取れません。秒、分:秒、時:分:秒のいずれかで書いてください"],

  // Settings, rosters and marks
  ["{}together they may have", "専門用語が多すぎます。数を減らしてください"],
  ["{}two people in {} are called {};", "$2に「$3」さんが2人います。区別できる名前にしてください"],
  ["The roster is a workbook", "Excel のブックは読み取れません。CSV で保存するか、セルを貼り付けてください。"],
  ["The roster has several columns", "名簿の1行目に「番号」「氏名」「班」などの見出しを付けてください。"],
  ["The roster has no names", "名簿に名前がありません。"],
  ["The roster seems to have several names in one place ({});", "名簿は1行に1人ずつ書いてください（$1）。"],
  ["{} has no group;", "$1 さんの班がありません。全員に班を付けるか、班の数を指定してください。"],
  ["A class may have {} groups", "1つの授業に作れる班は$1班までです。"],
  ["A group may have {} people", "1つの班は$1人までです。班の数を増やしてください。"],
  ["{} has more than {} for {} already", "$1 さんの「$3」には、すでに$2点を超える評価が付いています。"],
  ["A mark needs a criterion", "評価項目が変更されています。ページを再読み込みしてください。"],
  ["A note needs a group", "この班の録音は置き換えられています。もう一度お試しください。"],

  // Corrections and exports
  ["The meeting has no {} {}", "修正する対象が見つかりません。ほかの画面で変更された可能性があります。"],
  ["That utterance is in no topic", "この発言はまだ話題に分けられていません。数秒後にもう一度お試しください。"],
  ["Those are the same speaker already", "この2人はすでに同じ話者です。"],
  ["Subtitles need a time", "この文字起こしには時刻がないため、字幕は書き出せません。"],
  ["RTTM needs", "この文字起こしには時刻がないため、RTTM は書き出せません。"],

  // Links
  ["This link was revoked", "このリンクは無効になりました。"],
  ["This link does not allow that", "このリンクで開けるのは、その討論だけです。"],
  ["A link reaches its own meeting alone", "このリンクで開けるのは、その討論だけです。"],
  ["This link can't record", "このリンクでは録音できません。"],
  ["In an exam, the results", "試験モードでは、結果を見られるのは教員だけです。"],
  ["A meeting may have {} links", "1つの討論に作れるリンクは$1個までです。不要なものを無効にしてください。"],
  ["Other devices reach this server by HTTPS", "ほかの端末からは https:// のリンクで開いてください。"],
  [
    "This server was reached under a name",
    "このアドレスでは開けません。giron serve に --allow-host で指定してください。",
  ],
  [
    "Requests from the pages of other sites",
    "プロキシを通すときは、giron serve に --allow-host でサイト名を指定してください。",
  ],

  // The server
  ["There is no {} with this id", "見つかりません。削除された可能性があります。"],
  ["Another connection has taken over", "ほかの端末がこの討論の録音を引き継ぎました。"],
  ["The meeting's sample_rate is", "この討論はほかの端末で録音が始まっています。ページを再読み込みしてください。"],
  ["The meeting is no longer recorded here", "サーバーに接続し直しています。"],
  ["The meeting is being handed over", "サーバーを切り替えています。しばらくお待ちください。"],
  ["This connection did not take its events", "通信が滞ったため、接続し直しています。"],
  ["The meeting has reached the limit of {} GB or {} hours", "録音が上限（$1 GB または$2時間）に達しました。"],
  ["The limit of {} viewers", "同時に閲覧できる人数の上限に達しています。"],
  ["The server has reached its limit of {} open meetings", "同時に進められる討論の上限（$1件）に達しています。"],
  ["The server's disk is full", "サーバーの空き容量がありません。不要なファイルを削除してください。"],
  ["The server could not store the meeting ({}).", "サーバーに保存できませんでした（$1）。"],
  ["This server is shutting down", "サーバーの終了処理中です。"],
];
