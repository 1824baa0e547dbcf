// The match being played: sends the person's moves, paces the computers', and redraws.

import { get, post } from "./api.js";
import { drawBoard } from "./board.js";
import { drawControls } from "./controls.js";
import { askShape, clearNotice, closeDialog, complain } from "./dialogs.js";
import { $, sleep } from "./dom.js";
import { clearHand, forgetFresh, select } from "./hand.js";
import { animated } from "./motion.js";
import { announce, drawPanel } from "./panel.js";
import { pause, settings } from "./settings.js";
import { showSheet } from "./sheet.js";
import { hideTip, showTip } from "./tip.js";
import { errorText, seatNames } from "./words.js";

/** `between` rounds the last one's cards are shown. `stuck` says why the computers cannot go on. */
export const game = { state: null, between: false, stuck: null, active: false };
let busy = false;
let begun = null; // Undo can return to the start of a round, which must not bring the last sheet back.

const names = () => seatNames(["person", ...Array(game.state.rules.players - 1).fill(game.state.opponent)]);
const path = (state, action) => `matches/${state.id}/${action}`;
const isShown = (state) => game.active && game.state === state;

export const redrawControls = () => game.active && drawControls(game, names());
export const openSheet = () => showSheet(game.state, names());

export function redraw() {
  if (!game.active) return;
  const { state } = game;
  const { scene, log } = game.between ? state.ended : state;
  const stage = { scene, log, rules: state.rules, rounds: state.rounds, names: names() };
  drawControls(game, stage.names); // First, since the room for the melds depends on it.
  drawBoard(stage);
  drawPanel(stage);
  redrawControls();
  document.body.dataset.revision = state.revision;
}

function show(state, { moved = false, still = false } = {}) {
  Object.assign(game, { state, between: Boolean(state.ended) && begun !== state.rounds.length, stuck: null });
  if (!game.between) begun = state.rounds.length;
  const event = moved ? (game.between ? state.ended : state).log.at(-1) : null;
  hideTip();
  if (still) redraw();
  else animated(redraw, event);
  if (event) announce(event, names());
  if (!game.between) letComputerMove();
  else sleep(moved ? pause() : 0).then(() => isShown(state) && game.between && openSheet());
}

async function letComputerMove() {
  const { state } = game;
  if (state.scene.player === 0) return;
  try {
    const [next] = await Promise.all([post(path(state, "advance"), { revision: state.revision }), sleep(pause())]);
    if (isShown(state)) show(next, { moved: true });
  } catch (error) {
    if (!isShown(state)) return;
    if (error.key === "stale") return reload();
    game.stuck = errorText(error);
    redrawControls();
  }
}

/** One request at a time, so that a second press while it is on its way does nothing. */
async function ask(action, body, onAnswer) {
  if (busy || !game.active || game.between) return;
  const { state } = game;
  busy = true;
  $("#table").ariaBusy = "true";
  clearNotice();
  try {
    const answer = await post(path(state, action), { ...body, revision: state.revision });
    if (isShown(state)) onAnswer(answer);
  } catch (error) {
    complain(error);
    if (error.key === "stale") await reload();
  } finally {
    busy = false;
    $("#table").ariaBusy = "false";
  }
}

export function play(wish) {
  if (game.state?.scene.player !== 0) return complain({ key: "not_your_turn" });
  return ask("play", wish, (answer) => {
    if (answer.choices) return askShape(answer.choices, (shape) => play({ ...wish, shape }));
    show(answer, { moved: true });
    if (wish.verb === "discard") forgetFresh();
    if (wish.verb !== "draw") select([]);
    redrawControls();
  });
}

export const undo = () => ask("undo", {}, show);
export const tip = () => ask("tip", { adviser: settings.adviser }, (answer) => showTip(answer, play, redrawControls));

export function nextRound() {
  closeDialog();
  if (!game.between || game.state.over) return;
  game.between = false;
  begun = game.state.rounds.length;
  clearHand();
  animated(redraw);
  letComputerMove();
}

export function open(state) {
  closeDialog();
  clearHand();
  game.active = true;
  begun = null;
  show(state, { still: state.revision > 0 }); // A new match is dealt; a saved one already lies there.
}

export async function reload() {
  const { state } = game;
  try {
    const now = await get(`matches/${state.id}`);
    if (isShown(state)) show(now, { still: true });
  } catch (error) {
    complain(error);
  }
}
