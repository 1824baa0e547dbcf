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
  max_rounds: number;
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
  /** In a turn's lay-off or swap, the meld before it. */
  onto?: Card[];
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

/** What a match and a followed game have in common. */
interface TableState {
  id: number;
  revision: number;
  rules: Rules;
  over: boolean;
  winner: number | null;
  rounds: number[][];
  scene: Scene;
  log: LoggedMove[];
  draws: string[];
  fits: Partial<Record<Card, number[]>>;
  picked_up: Card[];
  /** What is about to end the round or the match. */
  warnings: { key: string; count?: number }[];
  can_undo: boolean;
}

interface MatchState extends TableState {
  opponent: string;
  /** It began from a position, so it has no record and is not counted. */
  practice: boolean;
  ended: EndedRound | null;
}

/** What the person wants to do. The server works out the engine's moves. */
interface MoveRequest {
  verb: "draw" | "meld" | "lay" | "discard";
  cards?: Card[];
  source?: string;
  meld?: number;
  shape?: Card[];
  /** In a followed game, the card that the person drew from the stock. */
  drawn?: Card;
}

/** The answer to a move that could go several ways: how each would leave which meld. */
interface Choices {
  choices: Card[][];
  melds: number[];
}

// A real game: play/match/followed.py.

/** As `View.to_dict` gives it. The keys that the page's code reads are named. */
interface SeatView {
  rules: Rules;
  hand: Card[];
  pile: Card[];
  melds: Meld[];
  hand_sizes: number[];
  known: Card[][];
  scores: number[];
  opened: boolean[];
  first_turn: boolean[];
  player: number;
  phase: string;
  duty: { cards: Card[] } | null;
  top_taken: Card[];
  [key: string]: unknown;
}

interface FollowedState extends TableState {
  /** What is to be told next. */
  stage: "play" | "count" | "deal" | "over";
  view: SeatView | null;
  /** The cards that another mover may hold, or that the person may draw. */
  possible: Card[];
  /** The seats whose hands must be counted before the round can be scored. */
  uncounted: number[];
  sheet: SheetLine[] | null;
  next_to_begin: number;
}

// Tips and reviews: play/match/tips.py and review.py.

/** The rest of a turn, until it ends or a card comes off the stock. `moves` are only sent back to the server. */
interface Turn {
  steps: Move[];
  moves: object[];
}

interface Reason {
  key: string;
  cards?: Card[];
  count?: number;
  against?: number;
}

interface AdvisedTurn extends Turn {
  chance: number;
  /** Within the tip's margin of the best turn. */
  close: boolean;
  /** What speaks for the best turn against this one. */
  reasons: Reason[];
}

interface Tip {
  adviser: string;
  /** The best first. */
  turns: AdvisedTurn[];
  /** The place of the adviser's own turn. */
  advised: number;
  margin: number;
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

interface TurnError extends Moment {
  cost: number;
  grade: string;
  played: Turn;
  better: Turn;
  reasons: Reason[];
}

/** How a second try at a turn went. */
interface Verdict {
  verdict: string;
  tried: Turn;
  reasons: Reason[];
}

/** `luck` is in points. A seat that never had a choice has no `accuracy`. */
interface SeatReview {
  luck: number;
  accuracy: number | null;
  turns: number;
  errors: number;
}

type ErrorCount = { id: number; decisions: number; mistakes: number };

interface Review {
  chances: Moment[];
  errors: TurnError[];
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

interface SavedFollowed extends Pick<SavedMatch, "id" | "played" | "rules" | "finished"> {
  scores: number[];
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
  followed: SavedFollowed[];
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
  pickedUp?: Card[];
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
  task: Task | null;
}

/** What the person is to do in the first turn of a practice. The computers wait until it has been judged. */
interface Task {
  prompt: () => Child;
  judge: (state: MatchState, stillShown: () => boolean) => Promise<void>;
}

/** The real game on the table. */
interface Following {
  state: FollowedState;
  /** On the keypad, as another player's cards. */
  chosen: Card[];
  /** The person has drawn from the stock, and is to say which card. */
  drawing: boolean;
}

/** False, null and undefined are left out, so that a child or an attribute can be written as `condition && value`. */
type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>;
