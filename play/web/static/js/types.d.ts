// What the server sends and takes, for the JSDoc comments in the other files. Only `make lint` reads this.

/** Such as "7H". A joker is "*" in a hand, and "*9H" on the table. */
type Card = string;
type RuleValue = string | number | boolean;

/** The rules that the page's code reads are named. The rest are only shown. */
interface Rules {
  preset: string;
  players: number;
  jokers: number;
  pile_draw: string;
  pile_penalty: number;
  top_only: boolean;
  target: number;
  [name: string]: RuleValue;
}

// A match: play/match/scenes.py and match.py.

interface Seat {
  size: number;
  shown: Card[];
  laid: number;
  score: number;
  penalty: number;
}

interface Meld {
  cards: Card[];
  owners: number[];
}

interface Scene {
  player: number;
  phase: "draw" | "play" | "over";
  round: number;
  hand: Card[];
  pile: Card[];
  stock: number;
  melds: Meld[];
  seats: Seat[];
  duty: { cards: Card[] } | null;
  duty_kind: string | null;
  quiet: boolean;
}

interface Move {
  verb: "stock" | "pass" | "take" | "meld" | "lay" | "swap" | "discard";
  cards: Card[];
  source?: string;
  meld?: number;
}

interface LoggedMove extends Move {
  seat: number;
  reshuffled: boolean;
}

interface SheetLine extends Seat {
  points: number;
  bonus: number;
  held: number;
}

interface EndedRound {
  scene: Scene;
  log: LoggedMove[];
  sheet: SheetLine[];
}

interface MatchState {
  id: number;
  revision: number;
  opponent: string;
  /** It began from a position, so it has no record and is not counted. */
  practice: boolean;
  rules: Rules;
  over: boolean;
  winner: number | null;
  rounds: number[][];
  scene: Scene;
  log: LoggedMove[];
  draws: string[];
  fits: Partial<Record<Card, number[]>>;
  can_undo: boolean;
  ended: EndedRound | null;
}

/** What the person wants to do. The server works out the engine's moves. */
interface MoveRequest {
  verb: "draw" | "meld" | "lay" | "discard";
  cards?: Card[];
  source?: string;
  meld?: number;
  shape?: Card[];
}

/** The answer to a move that could go several ways: how each would leave which meld. */
interface Choices {
  choices: Card[][];
  melds: number[];
}

// Tips and reviews: play/match/tips.py and review.py.

interface AdvisedMove extends Move {
  chance: number;
  /** Too close to the best move to call. */
  close: boolean;
  shape?: Card[];
}

interface Tip {
  adviser: string;
  move: AdvisedMove;
  others: AdvisedMove[];
  /** How many of the others rank above the move. */
  place: number;
}

interface Frame {
  move: number;
  scene: Scene;
  event: LoggedMove | null;
}

interface Recording {
  rules: Rules;
  names: string[];
  rounds: number[][];
  frames: Frame[];
  finished: boolean;
  /** The line in which the file broke off, if it did. */
  cut_at: number | null;
}

interface Moment {
  move: number;
  round: number;
  chance: number;
}

interface Mistake extends Moment {
  cost: number;
  played: Move;
  better: Move;
  reasons: { key: string; count?: number }[];
}

/** `luck` and `loss` are in chance of winning. */
interface SeatReview {
  luck: number;
  loss: number;
  decisions: number;
  mistakes: number;
}

type ErrorCount = { id: number; decisions: number; mistakes: number };

interface Review {
  chances: Moment[];
  mistakes: Mistake[];
  seats: SeatReview[];
  /** Empty for a record from a file. */
  error_rates: ErrorCount[];
}

/** How far a long job has come. */
interface Progress {
  task: string;
  done: number;
  total: number;
}

// The lobby: play/web/lobby.py.

interface HouseRule {
  name: string;
  kind: "whole_number" | "switch" | "choice";
  low: number | null;
  high: number | null;
  choices: string[];
}

interface SavedMatch {
  id: number;
  played: string;
  opponent: string;
  computers: number;
  rules: { preset: string; changes: number } | null;
  score: number;
  best_other: number;
  finished: number;
  won: number;
  practice: number;
}

type WinCount = { opponent: string; computers: number; played: number; won: number };

interface Lobby {
  opponents: string[];
  usual: { opponent: string; rules: Rules };
  asked: { opponent: string | null; rules: Rules | null; language: string | null };
  started: number;
  presets: Record<string, Record<number, Rules>>;
  house_rules: HouseRule[];
  matches: SavedMatch[];
  older: boolean;
  statistics: WinCount[];
  error_rates: ErrorCount[];
}

// The page's own.

/** All that the board and the panel draw, of a match or a replay. */
interface Stage {
  scene: Scene;
  rules: Rules;
  names: string[];
  rounds: number[][];
  log: LoggedMove[];
  /** What the person's own order of this hand is remembered under. */
  handKey?: string;
  practice?: boolean;
}

/** A record, and the saved match that it is from, if any. */
interface Source {
  file: Blob;
  match: number | null;
}

/** The match on the table. */
interface OpenMatch {
  state: MatchState;
  names: string[];
  /** The last round, for as long as its cards still lie there. */
  between: EndedRound | null;
  /** Why the computers cannot go on. */
  stuck: string | null;
}

/** False, null and undefined are left out, so that a child or an attribute can be written as `condition && value`. */
type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>;
