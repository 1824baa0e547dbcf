// Steps through a record on the table, with all hands face up and the review beside it.

import * as api from "../base/api.js";
import { $, all, el, fill, icon } from "../base/dom.js";
import { pause } from "../base/settings.js";
import { seatNames, t } from "../base/words.js";
import { drawBoard } from "../board/board.js";
import { clearHand } from "../board/hand.js";
import { markTurn, unmarkTurn } from "../board/marks.js";
import { animated } from "../board/motion.js";
import { drawPanel, showPanel } from "../board/panel.js";
import { madeText } from "../board/phrases.js";
import { closeDialog } from "../dialogs/dialog.js";
import { moveCursor } from "./chart.js";
import { drawReview, drawWaiting, endOfRecord, errorText, frameBefore, lastFrame } from "./review.js";

/** @import { Replay } from "./review.js" */

const QUICKEST_MS = 150;

/** @type {Replay | null} */
let replay = null;
let timer = 0; // Set while the replay runs by itself.
/** @type {{source: Source, review: Review} | null} The latest review, to come back to from trying its errors. */
let kept = null;
let reviewing = new AbortController();

const slider = el("input", { type: "range", min: 0 });
slider.addEventListener("input", () => goTo(slider.valueAsNumber));

export const replayedRules = () => replay?.recording.rules;
export const shownReview = () => replay?.review && { file: replay.source.file, errors: replay.review.errors };

/**
 * The error that is about to be made in the frame that is shown, if any.
 * @param {Replay} shown
 */
function errorAt({ recording, at, review }) {
  const { move, scene } = recording.frames[at];
  return scene.phase !== "over" && review?.errors.find((error) => error.move === move);
}

/** @type {(shown: Replay, names: string[]) => Child} */
function caption({ recording, at }, names) {
  const { event, scene } = recording.frames[at];
  const told = event ? madeText(event, names[event.seat]) : t("sheet.title", { round: scene.round });
  const cutShort = !recording.finished && at === recording.frames.length - 1;
  return [el("span", {}, told), " ", cutShort && el("span", {}, endOfRecord(recording))];
}

function drawFrame() {
  if (!replay) return;
  const { recording, at } = replay;
  const { frames, rules } = recording;
  const { scene, move } = frames[at];
  const names = seatNames(recording.names);
  const dealt = frames.findLastIndex((frame, index) => index <= at && !frame.event);
  const log = frames.slice(dealt, at + 1).flatMap((frame) => frame.event ?? []);
  const rounds = recording.rounds.slice(0, scene.phase === "over" ? scene.round : scene.round - 1);
  const stage = { scene, rules, names, log, rounds };
  const error = errorAt(replay);
  fill($("#prompt"), error ? errorText(error) : caption(replay, names));
  drawBoard(stage);
  if (error) markTurn(error.better);
  else unmarkTurn();
  drawPanel(stage);
  moveCursor(move, lastFrame(recording).move);
  slider.valueAsNumber = at;
}

/** @param {number} at */
function goTo(at) {
  if (!replay) return;
  const { frames } = replay.recording;
  const next = Math.min(Math.max(at, 0), frames.length - 1);
  const forwards = next === replay.at + 1;
  replay.at = next;
  if (forwards) animated(drawFrame, frames[next].event);
  else drawFrame();
  if (timer && next === frames.length - 1) toggleRun();
}

/** @param {number} by */
export function step(by) {
  if (replay) goTo(replay.at + by);
}

function toggleRun() {
  clearInterval(timer);
  timer = timer ? 0 : setInterval(() => step(1), Math.max(pause(), QUICKEST_MS));
  drawButtons();
}

/** @type {(name: string, attributes: Attributes) => HTMLElement} */
function button(name, attributes) {
  const label = t(`replay.${name}`);
  return el(
    "button",
    { class: "icon", "aria-label": label, title: label, "data-key": name, ...attributes },
    icon(name),
  );
}

function drawButtons() {
  slider.ariaLabel = t("replay.position");
  fill(
    $("#controls"),
    button("back", { onclick: () => step(-1) }),
    button(timer ? "pause" : "run", { onclick: toggleRun, "data-key": "run" }),
    button("forward", { onclick: () => step(1) }),
    slider,
    button("chart", { "data-act": "panel" }),
    button("close", { "data-act": "leave" }),
  );
}

export function redrawReplay() {
  if (!replay) return;
  const { recording } = replay;
  slider.max = String(recording.frames.length - 1);
  drawButtons();
  drawReview(replay, (move) => {
    showPanel(false);
    goTo(frameBefore(recording, move));
  });
  drawFrame();
}

export function leaveReplay() {
  clearInterval(timer);
  reviewing.abort();
  unmarkTurn();
  replay = null;
  timer = 0;
  $("#review").hidden = true;
  showPanel(false);
}

/** @param {Replay} opened */
async function fetchReview(opened) {
  reviewing = new AbortController();
  try {
    opened.review = await api.review(opened.source, reviewing.signal, (progress) => {
      opened.waiting = progress;
      if (replay === opened) drawWaiting(progress);
    });
    kept = { source: opened.source, review: opened.review };
  } catch (error) {
    opened.waiting = api.errorText(error);
  }
  if (replay === opened) redrawReplay();
}

/** @type {(recording: Recording, source: Source) => void} */
export function openReplay(recording, source) {
  leaveReplay();
  const isKept = source.match ? source.match === kept?.source.match : source.file === kept?.source.file;
  const review = isKept && kept ? kept.review : null;
  replay = { recording, at: 0, review, waiting: { task: "review", done: 0, total: 1 }, source };
  document.body.dataset.turn = "replay";
  closeDialog();
  for (const node of all(".offered, .inviting")) node.classList.remove("offered", "inviting");
  clearHand();
  showPanel(true);
  redrawReplay();
  if (!review) fetchReview(replay);
}
