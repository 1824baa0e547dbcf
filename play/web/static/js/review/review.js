// A match's review in the panel: the chance of winning over time, accuracy and luck, and every error.

import { recordLink } from "../base/api.js";
import { $, el, fill, icon } from "../base/dom.js";
import { progressBar } from "../base/progress.js";
import { percent, seatNames, t } from "../base/words.js";
import { reasonsText } from "../board/phrases.js";
import { chart, chartLegend } from "./chart.js";
import { errorRates, luckAndPlay } from "./figures.js";
import { labelledTurn } from "./retry.js";

const LEAST_SHOWN_COST = 0.001;

/**
 * @typedef {object} Replay
 * @property {Recording} recording
 * @property {number} at The frame that is shown.
 * @property {Review | null} review
 * @property {Progress | string} waiting How far the review has come, or why it failed.
 * @property {Source} source
 */

/** @param {Recording} recording */
export const lastFrame = ({ frames }) => frames[frames.length - 1];

/**
 * The frame in which this many moves have been made and the next is due.
 * @param {Recording} recording
 * @param {number} move
 */
export const frameBefore = ({ frames }, move) => frames.findLastIndex((frame) => frame.move === move);

/** @param {Recording} recording */
export function endOfRecord(recording) {
  const { move, scene } = lastFrame(recording);
  return t("review.cut_short", { round: scene.round, move });
}

/**
 * Says what the record lacks, if anything.
 * @param {Recording} recording
 */
function shortfall(recording) {
  const cut = recording.cut_at !== null && t("review.cut_at", { line: recording.cut_at });
  const end = !recording.finished && endOfRecord(recording);
  return (cut || end) && el("p", { class: "problem" }, cut, " ", end);
}

/** @param {TurnError} error */
export const errorText = ({ played, better }) => [
  labelledTurn(t("review.played"), played),
  " ",
  labelledTurn(t("review.better"), better),
];

/** @param {number} cost */
const costText = (cost) => (cost < LEAST_SHOWN_COST ? `< ${percent(LEAST_SHOWN_COST, 1)}` : `−${percent(cost, 1)}`);

/** @type {(error: TurnError, place: number, goTo: (move: number) => void) => HTMLElement} */
function errorLine(error, place, goTo) {
  const grade = el("b", { class: "grade" }, t(`grade.${error.grade}`));
  const heading = el("small", {}, grade, " · ", t("sheet.title", { round: error.round }));
  const cost = el("b", { class: "cost" }, costText(error.cost));
  const told = [heading, cost, errorText(error), el("span", { class: "why" }, reasonsText(error.reasons))];
  return el(
    "li",
    { class: error.grade },
    el("button", { class: "told", "data-move": error.move, onclick: () => goTo(error.move) }, told),
    el("button", { class: "again", "data-act": "practise", "data-place": place }, t("review.again")),
  );
}

/** @type {(recording: Recording, review: Review, goTo: (move: number) => void) => Child} */
function findings(recording, review, goTo) {
  const lines = review.errors.map((error, place) => errorLine(error, place, goTo));
  const list = lines.length ? el("ol", { class: "mistakes" }, lines) : el("p", {}, t("review.flawless"));
  const rates = review.error_rates;
  return [
    el(
      "div",
      {},
      chart(review, lastFrame(recording).move, goTo),
      chartLegend(review),
      el("small", {}, t("review.estimate")),
    ),
    el(
      "div",
      { class: "parts" },
      el("section", {}, luckAndPlay(review.seats, seatNames(recording.names))),
      el("section", {}, el("h2", {}, t("review.mistakes")), list),
      rates.length > 0 && el("section", {}, el("h2", {}, t("rates.title")), errorRates(rates)),
    ),
  ];
}

/** @param {Progress | string} waiting */
export function drawWaiting(waiting) {
  fill(
    $("#review .findings"),
    el("p", { role: "status" }, typeof waiting === "string" ? waiting : progressBar(waiting)),
  );
}

/** @type {(replay: Replay, goTo: (move: number) => void) => void} */
export function drawReview({ recording, review, waiting, source }, goTo) {
  const [name] = seatNames(recording.names);
  const title = recording.names[0] === "person" ? t("review.your_chance") : t("review.chance", { name });
  $("#review").hidden = false;
  fill(
    $("#review"),
    el(
      "header",
      {},
      el("h2", { id: "review-title" }, title),
      el("button", { class: "button", "data-act": "panel", "data-key": "table" }, t("review.to_table")),
      el(
        "button",
        { class: "icon", "data-act": "leave", "aria-label": t("review.close"), title: t("review.close") },
        icon("close"),
      ),
    ),
    shortfall(recording),
    el("div", { class: "findings" }, review && findings(recording, review, goTo)),
    source.match && el("a", { class: "button", href: recordLink(source.match), download: true }, t("download")),
  );
  if (!review) drawWaiting(waiting);
}
