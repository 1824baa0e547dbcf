// Steps through a record on the table, with all hands face up and the review beside it.

import { post } from "./api.js";
import { drawBoard } from "./board.js";
import { closeDialog } from "./dialogs.js";
import { $, all, el, fill, icon } from "./dom.js";
import { game } from "./game.js";
import { clearHand } from "./hand.js";
import { animated } from "./motion.js";
import { drawPanel, eventText, moveText, showPanel } from "./panel.js";
import { drawReview, moveCursor } from "./review.js";
import { pause } from "./settings.js";
import { hideTip } from "./tip.js";
import { errorText, seatNames, t } from "./words.js";

const QUICKEST_MS = 150;
let replay = null;
let timer = null;

const moveCount = () => replay.frames.at(-1).move;

function caption({ move, event, scene }, names) {
  const mistake = scene.phase !== "over" && replay.review.mistakes?.find((other) => other.move === move);
  if (mistake) return [t("review.better"), " ", moveText("do", mistake.better)];
  return event ? eventText(event, names) : t("sheet.title", scene);
}

function drawFrame() {
  const { frames, at, rules, rounds } = replay;
  const { scene, move } = frames[at];
  const names = seatNames(replay.names);
  const dealt = frames.findLastIndex((frame, index) => index <= at && !frame.event);
  const log = frames.slice(dealt + 1, at + 1).map((frame) => frame.event);
  const stage = { scene, rules, names, log, rounds: rounds.slice(0, scene.round - (scene.phase !== "over")) };
  fill($("#prompt"), caption(frames[at], names));
  drawBoard(stage);
  drawPanel(stage);
  moveCursor(move, moveCount());
  $("#controls input").value = at;
}

function goTo(at) {
  const next = Math.min(Math.max(at, 0), replay.frames.length - 1);
  const forwards = next === replay.at + 1;
  replay.at = next;
  if (forwards) animated(drawFrame, replay.frames[next].event);
  else drawFrame();
  if (timer && next === replay.frames.length - 1) toggleRun();
}

export const step = (by) => goTo(replay.at + by);

function toggleRun() {
  clearInterval(timer);
  timer = timer ? null : setInterval(() => step(1), Math.max(pause(), QUICKEST_MS));
  drawButtons();
}

function drawButtons() {
  const button = (name, attributes, key = name) =>
    el(
      "button",
      { class: "icon", "aria-label": t(`replay.${name}`), title: t(`replay.${name}`), "data-key": key, ...attributes },
      icon(name),
    );
  fill(
    $("#controls"),
    button("back", { onclick: () => step(-1) }),
    button(timer ? "pause" : "run", { onclick: toggleRun }, "run"),
    button("forward", { onclick: () => step(1) }),
    el("input", {
      type: "range",
      min: 0,
      max: replay.frames.length - 1,
      value: replay.at,
      "aria-label": t("replay.position"),
      oninput: (event) => goTo(event.target.valueAsNumber),
    }),
    button("close", { "data-act": "leave" }),
  );
}

export function redrawReplay() {
  if (!replay) return;
  const goToMove = (move) => {
    showPanel(false);
    goTo(replay.frames.findLastIndex((frame) => frame.move === move));
  };
  drawButtons();
  drawReview(replay.review, moveCount(), goToMove, replay.download);
  drawFrame();
}

export function leaveReplay() {
  clearInterval(timer);
  replay = timer = null;
  $("#review").hidden = true;
  showPanel(false);
}

export async function openReplay(record, download = null) {
  const opened = { ...(await post("replay", { record })), at: 0, review: t("review.waiting"), download };
  leaveReplay();
  replay = opened;
  game.active = false;
  document.body.dataset.turn = "replay";
  closeDialog();
  hideTip();
  for (const node of all(".offered, .inviting")) node.classList.remove("offered", "inviting");
  clearHand();
  showPanel(true);
  redrawReplay();
  opened.review = await post("review", { record }, { patient: true }).catch(errorText);
  if (replay === opened) redrawReplay();
}
