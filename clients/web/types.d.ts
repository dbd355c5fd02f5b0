// The server's records, as docs/meeting-json.md and docs/api.md describe them.

type Level = "low" | "middle" | "high";
type Word = { text: string; start: number; end: number };
type Utterance = {
  id: string;
  speaker: string;
  start: number | null;
  end: number | null;
  text: string;
  role: string;
  answers?: string;
  answered?: boolean;
  corrected: string[];
};
type Effectiveness = {
  score: number | null;
  level: Level;
  confidence?: number;
  dimensions?: Record<string, number>;
  evidence?: { utterance: string; effect: number }[];
};
type Segment = {
  id: string;
  first: number;
  last: number;
  start: number | null;
  end: number | null;
  title: string | null;
  effectiveness: Effectiveness | null;
  unscored?: string;
  final: boolean;
  corrected: string[];
};
type Speaker = { id: string; name: string | null; merged_into: string | null; excluded: boolean };
type Cue = { id: string; kind: string; time: number; utterances: string[]; speaker: string | null };
type Figures = Record<
  "share" | "talk_time" | "turns" | "claims" | "questions" | "answers" | "interruptions",
  number | null
>;
type Schedule = { started: number; until: number | null; over: boolean };
type Summary = {
  status: "waiting" | "open" | "stopped" | "uploaded" | "ended";
  audio: "live" | "paused" | "lost" | "no_space" | "complete";
  scope: "own" | "record" | "watch";
  deferred: boolean;
  done: number | null;
  exam: boolean;
  class: string | null;
  sample_rate: number | null;
  seconds: number;
  quiet_for: number | null;
  ready: boolean;
  schedule: Schedule | null;
  now: number;
  error: string | null;
  speakers?: (Figures & { speaker: string; name: string })[];
  replies?: { speaker: string; asker: string; count: number }[];
  open_questions?: string[];
  segment?: Segment | null;
  cue?: Cue | null;
};
type Link = { id: string; token: string; meeting: string; scope: "record" | "watch" };
type Person = {
  id: string;
  name: string;
  number: string;
  marks: Record<string, number>;
  comment: string;
  figures: Figures;
  speakers: string[];
};
type Group = {
  name: string;
  meeting: string;
  people: Person[];
  summary: Summary | null;
  links: Link[];
  unnamed: string[];
};
type Criterion = { id?: string; name: string; most: number };
type Note = { id: string; meeting: string; person: string | null; text: string; time: number };
type Lesson = {
  id: string;
  name: string;
  theme: string;
  minutes: number | null;
  exam: boolean;
  introductions: boolean;
  rubric: Required<Criterion>[];
  groups: Group[];
  notes: Note[];
  started: number | null;
  over: boolean;
  now: number;
};

type BacklogLabel = {
  id: string;
  meeting: string;
  rate: number;
  seq: number; // of the last event that the recorder got
  offset: number | null; // the meeting's samples before this recorder's first
  sent: number | null; // how far into the meeting it has sent
  made: number;
};

// On the audio thread
declare const sampleRate: number;
declare class AudioWorkletProcessor {
  port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;
