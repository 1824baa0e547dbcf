// The requests that play/web/api.py answers.

import { withProgress } from "./progress.js";
import { settings } from "./settings.js";
import { t } from "./words.js";

const JSON_TYPE = "application/json";
const LINES_TYPE = "application/x-ndjson";
const BYTES_TYPE = "application/octet-stream";
const ILLEGAL_MOVE = 422;

/** A no, with a message in the person's language. `field` names the house rule that is wrong, if one is. */
export class Refusal extends Error {
  /** @param {string} key */
  constructor(key, message = t(`error.${key}`), field = "") {
    super(message);
    this.key = key;
    this.field = field;
    this.breaksRule = false;
  }
}

/** @param {unknown} error */
export const errorText = (error) => (error instanceof Error ? error.message : String(error));

/** @returns {never} */
function offline() {
  throw new Refusal("offline");
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function send(path, options = {}) {
  const headers = { ...options.headers, "Accept-Language": settings.language };
  const response = await withProgress(fetch(`/api/${path}`, { ...options, headers })).catch(offline);
  if (response.ok) return response;
  if (response.headers.get("Content-Type") !== JSON_TYPE) throw new Refusal("server");
  /** @type {{error: string, text: string, field: string}} */
  const { error, text, field } = await response.json().catch(offline);
  throw Object.assign(new Refusal(error, text, field), { breaksRule: response.status === ILLEGAL_MOVE });
}

/** @type {<Answer>(path: string, options?: RequestInit) => Promise<Answer>} */
const ask = async (path, options) => (await send(path, options)).json().catch(offline);

/** @type {<Answer>(path: string, body: object) => Promise<Answer>} */
const post = (path, body) =>
  ask(path, { method: "POST", headers: { "Content-Type": JSON_TYPE }, body: JSON.stringify(body) });

/** @type {<Answer>(path: string, file: Blob) => Promise<Answer>} */
const postFile = (path, file) => ask(path, { method: "POST", headers: { "Content-Type": BYTES_TYPE }, body: file });

/** @type {<Answer>(state: MatchState, action: string, body?: object) => Promise<Answer>} */
const postTo = ({ id, revision }, action, body) => post(`matches/${id}/${action}`, { ...body, revision });

/** The cards' pictures and the icons, as SVG. */
export const art = () =>
  fetch("/static/art.svg")
    .then((file) => file.text())
    .catch(offline);

/** @type {(pages?: number) => Promise<Lobby>} */
export const lobby = (pages = 1) => ask(`lobby?pages=${pages}`);

/** @type {(rules: Rules, opponent: string) => Promise<MatchState>} */
export const start = (rules, opponent) => post("matches", { rules, opponent });

/** @type {(view: object) => Promise<Tip>} */
export const advise = (view) => post("advice", { view, adviser: settings.adviser });

/** @type {(view: object, opponent: string) => Promise<MatchState>} */
export const practise = (view, opponent) => post("practice", { view, opponent });

/** @type {(id: number) => Promise<MatchState>} */
export const match = (id) => ask(`matches/${id}`);

/** @type {(state: MatchState, move: MoveRequest) => Promise<MatchState | Choices>} */
export const play = (state, move) => postTo(state, "play", move);

/** @type {(state: MatchState, turn: Turn) => Promise<MatchState>} */
export const playTurn = (state, { moves }) => postTo(state, "turn", { moves });

/** @type {(state: MatchState, error: TurnError) => Promise<Verdict>} */
export const verdict = (state, { played, better }) =>
  postTo(state, "verdict", { played: played.moves, better: better.moves });

/** @type {(id: number) => Promise<unknown>} */
export const removePractice = (id) => post(`matches/${id}/remove`, {});

/** @type {(state: MatchState) => Promise<MatchState>} */
export const undo = (state) => postTo(state, "undo");

/** @type {(state: MatchState) => Promise<MatchState>} */
export const advance = (state) => postTo(state, "advance");

/** @type {(state: MatchState) => Promise<Tip>} */
export const tip = (state) => postTo(state, "tip", { adviser: settings.adviser });

/** @type {<Answer>(state: FollowedState, action: string, body?: object) => Promise<Answer>} */
const tell = ({ id, revision }, action, body) => post(`followed/${id}/${action}`, { ...body, revision });

/** @type {(rules: Rules) => Promise<Rules>} */
export const checkedRules = (rules) => post("followed/rules", { rules });

/** @type {(view: object) => Promise<FollowedState>} */
export const follow = (view) => post("followed", { view });

/** @type {(id: number) => Promise<FollowedState>} */
export const followed = (id) => ask(`followed/${id}`);

/** @type {(id: number) => Promise<unknown>} */
export const removeFollowed = (id) => post(`followed/${id}/remove`, {});

/** @type {(state: FollowedState, move: MoveRequest) => Promise<FollowedState | Choices>} */
export const tellMove = (state, move) => tell(state, "play", move);

/** @type {(state: FollowedState, turn: Turn) => Promise<FollowedState>} */
export const tellTurn = (state, { moves }) => tell(state, "turn", { moves });

/** @type {(state: FollowedState, held: number[]) => Promise<FollowedState>} */
export const tellCount = (state, held) => tell(state, "count", { held });

/** @type {(state: FollowedState, view: object) => Promise<FollowedState>} */
export const tellPosition = (state, view) => tell(state, "position", { view });

/** @type {(state: FollowedState) => Promise<FollowedState>} */
export const undoTold = (state) => tell(state, "undo");

/** @type {(state: FollowedState) => Promise<Tip>} */
export const followedTip = (state) => tell(state, "tip", { adviser: settings.adviser });

/** @param {number} id */
export const recordLink = (id) => `/api/matches/${id}/record`;

/** @type {(id: number) => Promise<Blob>} */
export const record = async (id) => (await send(`matches/${id}/record`)).blob().catch(offline);

/** @type {(file: Blob) => Promise<Recording>} */
export const replay = (file) => postFile("replay", file);

/** @type {(file: Blob, move: number) => Promise<MatchState>} */
export const retry = (file, move) => postFile(`retry/${move}`, file);

/**
 * The answer comes a line at a time: how far the review has come, and last the review itself.
 * @param {Source} source
 * @param {AbortSignal} signal Stops the server's work too.
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Review>}
 */
export async function review({ file, match: id }, signal, onProgress) {
  const options = { method: "POST", headers: { "Content-Type": BYTES_TYPE, Accept: LINES_TYPE }, signal };
  const response = await (id ? send(`matches/${id}/review`, options) : send("review", { ...options, body: file }));
  const reader = (response.body ?? offline()).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch(offline);
    if (done) throw new Refusal("server");
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      /** @type {Progress | Review} */
      const answer = JSON.parse(line);
      if ("chances" in answer) return answer;
      onProgress(answer);
    }
  }
}
