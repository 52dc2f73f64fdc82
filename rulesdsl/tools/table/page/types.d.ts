// What the table tells the page. `updates.py`, `scene.py` and `faces.py` make it.

/** Rejects if there is no answer. A status other than 200 comes with `body.error`. */
export type Transport = (
  name: string,
  body: object,
  signal?: AbortSignal,
) => Promise<{ status: number; body: unknown }>;

export interface Badge {
  title: string;
  color: string;
  icon?: string;
  symbol?: string;
  count?: number;
}

/** Text and small pictures, in a line. */
export type Rich = (string | Partial<Badge>)[];
export type Shape = "card" | "tile" | "chip" | "token" | "line";
export type Source = [file: string, line: number];
export type Point = [across: number, down: number];

/** A hidden thing has only its `key`, `color` and `back`. */
export interface Face extends Badge {
  key: string;
  back?: string;
  kind?: string;
  text?: string;
  rules?: string;
  facts?: [name: string, value: string][];
  /** Keys of `meanings`. */
  about?: string[];
  picture?: string;
  style?: string;
  source?: Source;
  corner?: Rich[];
  middle?: Rich[];
  foot?: Rich[];
  badges?: Rich[];
  holds?: Face[];
  as?: Shape;
}

export interface Spot extends Face {
  holds: Face[];
}

export interface Place extends Spot {
  label: Rich;
  tint: Badge | null;
  marked: boolean;
}

interface Common {
  title: Rich;
  color: string | null;
  grow: number | null;
  size: string | null;
  move: string;
  about: string[];
}

export interface Parts {
  row: { parts: Part[] };
  column: { parts: Part[] };
  mat: { parts: Part[]; key?: string; badge?: Badge; face?: Face; seat?: number };
  own: { parts: Part[]; rules: [when: string, steps: string[]][] };
  text: { lines: Rich[] };
  values: { lines: Rich[]; abouts: string[][] };
  show: { as: Shape | "pile" | "fan"; count: number; things: Face[] };
  track: { value: number; from: number; to: number; icon?: string; marks: Record<number, Rich> };
  grid: {
    cells: (Place & { column: number; row: number; move: string })[];
    span: number;
    style: string;
  };
  map: {
    places: (Place & { at: Point })[];
    roads: (Spot & { ends: [number, number] })[];
    regions: (Badge & { at: Point | null })[];
    coast: Point[];
  };
}
export type PartOf<Sort extends keyof Parts> = Parts[Sort] & Common & { part: Sort };
export type Part = { [Sort in keyof Parts]: PartOf<Sort> }[keyof Parts];

export interface Entry {
  title: string;
  paragraphs: string[];
}

export interface Drawing {
  scene: Part[];
  meanings: Record<string, Entry>;
  /** The phases' names, and which is under way. */
  phases: string[];
  phase: number | null;
}

/** `note` says what a move does, or why it is closed. */
export interface Choice {
  label: string;
  keys: string[];
  note: string;
}

export interface Move extends Choice {
  id: string;
}

export interface Line {
  sentence: string;
  /** The question that a move answers, or the cause of a change. */
  aside: string;
  seat: number | null;
  moves: number;
  /** Which of its move's lines from the rules it is, from 1. Others have 0. */
  said: number;
  kind: "say" | "move" | "change" | "result";
  /** The next line tells this move. */
  echoed: boolean;
  source: Source | null;
}

export interface Game {
  title: string;
  felt: string;
  icons: Record<string, string>;
  seats: { role: string; color: string }[];
  pack: string | null;
  settings: Settings;
  /** The settings in words. */
  summary: string;
  /** The key that lets anyone watch. */
  watch: string | null;
}

export interface Update extends Drawing {
  stamp: string;
  version: number;
  story: string;
  /** None for an onlooker, and while a shared screen is covered. */
  seat: number | null;
  mine: number[];
  to_move: number | null;
  guarded: boolean;
  covered: boolean;
  /** Whether a move may be beyond taking back. */
  final: boolean;
  made: number;
  goals: string[];
  prompt: string;
  help: string[];
  asker: Face | null;
  moves: Move[];
  closed: Choice[];
  offered: Face[];
  ending: Part[];
  result: { winners: number[]; scores: number[]; reason: string; drawn: boolean } | null;
  outcome: string;
  log: { from: number; lines: Line[] };
  can_undo: boolean;
  host: boolean;
  author: boolean;
  invitations: Record<string, number>;
  notice: string;
  problem: string;
  game?: Game;
}

export type Settings = Record<string, string | number | boolean | string[] | null>;

export interface Setting {
  name: string;
  kind: "number" | "flag" | "choice" | "list";
  default: Settings[string];
  choices: string[];
  titles: string[];
  notes: string[];
  low: number | null;
  high: number | null;
  doc: string;
}

export interface Shelf {
  packs: { name: string; description: string }[];
  bots: string[];
  links: boolean;
}

export interface Pack {
  title: string;
  about: string;
  goals: string[];
  players: [fewest: number, usual: number, most: number];
  colors: string[];
  felt: string;
  settings: Setting[];
  chosen: Settings;
}

export interface Guide {
  about: string;
  goals: Entry[];
  phases: Entry[];
  terms: Entry[];
}

/** The answer to each call. */
export interface Answers {
  packs: Shelf;
  pack: Pack;
  start: { pass: string };
  examine: { players: number; moves: number };
  resume: { pass: string };
  join: { pass: string };
  invite: Update;
  look: Update;
  move: Update;
  undo: Update;
  hint: { move: string; version: number };
  past: Drawing;
  guide: Guide;
  source: { text: string };
  save: { save?: string; file?: string };
  scenario: { file: string };
}

/** What opens when something on the table is read. */
export interface Subject {
  title: string;
  face?: Face;
  about?: string[];
  /** The things in it or on it. */
  holds?: Face[];
  note?: string;
}

export interface KnownGame {
  pass: string;
  when: number;
  title: string;
  summary?: string;
  who?: string;
  made?: number;
  outcome?: string;
  over?: boolean;
  invitation?: string;
}

/** What this browser remembers. */
export interface Memory {
  browser: string;
  pace: number;
  games: KnownGame[];
  /** The titles of the games whose "How to play" has been seen. */
  taught: string[];
  /** The key that each invitation is taken with. */
  keys: Record<string, string>;
  /** The last choices for each pack. */
  setups: Record<string, { settings: Settings; seats: string[] }>;
}
