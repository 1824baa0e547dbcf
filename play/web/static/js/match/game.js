// The match being played: sends the person's moves, paces the computers', and redraws.

import * as api from "../base/api.js";
import { $, sleep } from "../base/dom.js";
import { pause } from "../base/settings.js";
import { seatNames, t } from "../base/words.js";
import { drawBoard } from "../board/board.js";
import { clearHand, select } from "../board/hand.js";
import { animated } from "../board/motion.js";
import { announce, drawPanel } from "../board/panel.js";
import {
  askShape,
  askToEndRound,
  clearNotice,
  closeDialog,
  complain,
  noDialogOpen,
  notice,
} from "../dialogs/dialog.js";
import { drawControls } from "./controls.js";
import { onwardButtons, showSheet } from "./sheet.js";
import { hideTip, showTip } from "./tip.js";

/** @type {OpenMatch | null} Null before the first match, and during a replay. */
let match = null;
/** @type {MatchState | undefined} Outlasts a replay. */
let latest;
/** @type {number | null} Undo can return to the start of a round, which must not bring the last sheet back. */
let roundBegun = null;
/** @type {Promise<void> | null} The request that is on its way. */
let pending = null;

export const openMatch = () => match;
export const latestState = () => latest;

/** @param {MatchState} state */
const isShown = (state) => match?.state === state;

/** @param {unknown} error */
const isStale = (error) => error instanceof api.Refusal && error.key === "stale";

/** @param {MatchState} state */
const namesIn = ({ scene, opponent }) => seatNames(scene.seats.map((_, seat) => (seat ? opponent : "person")));

export function redrawControls() {
  if (match) drawControls(match);
}

export function openSheet() {
  if (match?.between) showSheet(match, match.between, onwardButtons(match.state));
}

/** @type {(state: MatchState, delay: number) => Promise<void>} */
async function offerSheet(state, delay) {
  await sleep(delay);
  await noDialogOpen();
  if (isShown(state)) openSheet();
}

export function redraw() {
  if (!match) return;
  const { id, revision, rules, rounds, practice, picked_up: pickedUp } = match.state;
  const { scene, log } = match.between ?? match.state;
  match.names = namesIn(match.state); // The language may have changed.
  const handKey = `${id}/${scene.round}`;
  const stage = { scene, log, rules, rounds, practice, pickedUp, handKey, names: match.names };
  drawControls(match); // First, since the room for the melds depends on it.
  drawBoard(stage);
  drawPanel(stage);
  drawControls(match); // Again, to mark the new cards.
  document.body.dataset.revision = String(revision);
}

/** @param {MatchState} state */
function show(state, { moved = false, still = false, task = match?.task ?? null } = {}) {
  const between = roundBegun === state.rounds.length ? null : state.ended;
  const event = moved ? (between ?? state).log.at(-1) : null;
  const turnIsOver = between || state.scene.player !== 0 || event?.verb === "stock";
  latest = state;
  match = { state, names: namesIn(state), between, stuck: null, task: turnIsOver ? null : task };
  if (!between) roundBegun = state.rounds.length;
  hideTip();
  if (still) redraw();
  else animated(redraw, event);
  if (event) announce(event, match.names);
  if (task && turnIsOver && moved) judgeThenGoOn(match, task);
  else goOn(match, moved ? pause() : 0);
}

/** @type {(current: OpenMatch, sheetDelay: number) => void} */
function goOn(current, sheetDelay) {
  if (current.between) offerSheet(current.state, sheetDelay);
  else letComputerMove(current);
}

/** @type {(current: OpenMatch, task: Task) => Promise<void>} */
async function judgeThenGoOn(current, task) {
  const { state } = current;
  await task.judge(state, () => match?.state.id === state.id).catch(complain);
  if (isShown(state)) goOn(current, 0);
}

/** @param {OpenMatch} current */
async function letComputerMove(current) {
  const { state } = current;
  if (state.scene.player === 0) return;
  try {
    const [next] = await Promise.all([api.advance(state), sleep(pause())]);
    if (isShown(state)) show(next, { moved: true });
  } catch (error) {
    if (!isShown(state)) return;
    if (isStale(error)) return reload();
    current.stuck = api.errorText(error);
    redrawControls();
  }
}

/** The match's state if the person may move in it. If not, says why. */
function stateToMoveIn() {
  if (!match) notice(t("error.not_playing"));
  else if (match.state.over) notice(t("error.match_over"));
  else if (match.between) notice(t("error.round_over"));
  else if (match.state.scene.player !== 0) notice(t("error.not_your_turn"));
  else return match.state;
  return null;
}

/**
 * One request at a time, so that a second press while it is on its way does nothing.
 * @template Answer
 * @param {(state: MatchState) => Promise<Answer>} request
 * @param {(answer: Answer) => void} onAnswer
 */
function ask(request, onAnswer) {
  const state = !pending && stateToMoveIn();
  if (!state) return;
  $("#table").ariaBusy = "true";
  clearNotice();
  pending = request(state)
    .then((answer) => {
      if (isShown(state)) onAnswer(answer);
    })
    .catch(async (error) => {
      complain(error);
      if (isStale(error)) await reload();
    })
    .finally(() => {
      pending = null;
      $("#table").ariaBusy = "false";
    });
}

/** @param {MatchState} state */
function showOwnMove(state) {
  show(state, { moved: true });
  select([]);
  redrawControls();
}

/** @param {MoveRequest} move */
function send(move) {
  ask(
    (state) => api.play(state, move),
    (answer) => {
      if ("choices" in answer) {
        const { choices, melds } = answer;
        return askShape(choices, (index) => send({ ...move, shape: choices[index], meld: melds[index] }));
      }
      showOwnMove(answer);
    },
  );
}

/**
 * Make the person's move. A draw from the empty stock ends the round, so that is said first.
 * @param {MoveRequest} move
 */
export function play(move) {
  const state = stateToMoveIn();
  if (!state) return;
  const passes = move.source === "stock" && state.draws.includes("stock") && !state.scene.stock;
  if (passes) askToEndRound(t("end.empty_stock"), () => send(move));
  else send(move);
}

/** @param {Turn} turn */
function playTurn(turn) {
  const sendTurn = () => ask((state) => api.playTurn(state, turn), showOwnMove);
  if (turn.steps[0].verb === "pass") askToEndRound(t("end.empty_stock"), sendTurn);
  else sendTurn();
}

/** Each press takes back a step, so one that comes early waits for its turn. */
export async function undo() {
  const id = match?.state.id;
  while (pending) await pending;
  if (match?.state.id === id) ask(api.undo, (state) => show(state));
}

export const tip = () => ask(api.tip, (answer) => showTip(answer, playTurn, redrawControls));

export function nextRound() {
  closeDialog();
  if (!match?.between || match.state.over) return;
  match.between = null;
  roundBegun = match.state.rounds.length;
  clearHand();
  animated(redraw);
  letComputerMove(match);
}

/** @type {(state: MatchState, task?: Task | null) => void} */
export function open(state, task = null) {
  closeDialog();
  clearHand();
  roundBegun = null;
  show(state, { still: state.revision > 0, task }); // A new match is dealt; a saved one already lies there.
}

export function leave() {
  match = null;
  hideTip();
}

/**
 * Once a match has been removed, nothing may lead back to it.
 * @param {number} id
 */
export function forget(id) {
  if (latest?.id === id) latest = undefined;
}

export async function reload() {
  if (!match) return;
  const { state } = match;
  try {
    const now = await api.match(state.id);
    if (isShown(state)) show(now, { still: true });
  } catch (error) {
    complain(error);
  }
}
