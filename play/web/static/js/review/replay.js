// Steps through a record on the table, with all hands face up and the review beside it.

import * as api from "../base/api.js";
import { $, all, el, fill, icon } from "../base/dom.js";
import { pause } from "../base/settings.js";
import { seatNames, t } from "../base/words.js";
import { drawBoard } from "../board/board.js";
import { clearHand } from "../board/hand.js";
import { animated } from "../board/motion.js";
import { drawPanel, showPanel } from "../board/panel.js";
import { madeText } from "../board/phrases.js";
import { closeDialog } from "../dialogs/dialog.js";
import { moveCursor } from "./chart.js";
import { drawReview, drawWaiting, endOfRecord, frameBefore, lastFrame, mistakeText } from "./review.js";

/** @import { Replay } from "./review.js" */

const QUICKEST_MS = 150;

/** @type {Replay | null} */
let replay = null;
let timer = 0; // Set while the replay runs by itself.
let reviewing = new AbortController();

const slider = el("input", { type: "range", min: 0 });
slider.addEventListener("input", () => goTo(slider.valueAsNumber));

export const replayedRules = () => replay?.recording.rules;
export const replayedFile = () => replay?.source.file;

/** @type {(shown: Replay, names: string[]) => Child} */
function caption({ recording, at, review }, names) {
  const { move, event, scene } = recording.frames[at];
  const mistake = scene.phase !== "over" && review?.mistakes.find((other) => other.move === move);
  if (mistake) return mistakeText(recording, mistake);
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
  fill($("#prompt"), caption(replay, names));
  drawBoard(stage);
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
  } catch (error) {
    opened.waiting = api.errorText(error);
  }
  if (replay === opened) redrawReplay();
}

/** @type {(recording: Recording, source: Source) => void} */
export function openReplay(recording, source) {
  leaveReplay();
  replay = { recording, at: 0, review: null, waiting: { task: "review", done: 0, total: 1 }, source };
  document.body.dataset.turn = "replay";
  closeDialog();
  for (const node of all(".offered, .inviting")) node.classList.remove("offered", "inviting");
  clearHand();
  showPanel(true);
  redrawReplay();
  fetchReview(replay);
}
