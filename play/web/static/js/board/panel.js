// The score pad and the log, beside the table or in a drawer.

import { $, el, refresh } from "../base/dom.js";
import { plain, t } from "../base/words.js";
import { badge } from "./board.js";
import { cardName, chips } from "./cards.js";
import { madeText } from "./phrases.js";

/** @type {(event: LoggedMove, names: string[]) => void} */
export function announce(event, names) {
  const said = [names[event.seat], t(`log.${event.verb}`), ...event.cards.map(cardName)];
  $("#announcer").textContent = [...said, event.reshuffled ? t("log.reshuffled") : ""].join(" ");
}

/** @type {(head: string | number, points: number[]) => HTMLElement} */
function scoreRow(head, points) {
  const cells = points.map((each) => el("td", {}, plain(each)));
  return el("tr", {}, el("th", { scope: "row" }, head), cells);
}

/** @param {{rounds: number[][], names: string[], totals: number[], first: number}} pad */
function scorePad({ rounds, names, totals, first }) {
  const heads = names.map((name, seat) => el("th", { scope: "col", title: name, "aria-label": name }, badge(seat)));
  const rows = rounds.map((points, index) => scoreRow(first + index, points));
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, el("th", {}, t("round")), heads)),
    el("tbody", {}, rows),
    el("tfoot", {}, scoreRow(t("sheet.score"), totals)),
  );
}

/** @param {{event: LoggedMove, name: string}} line */
function logLine({ event, name }) {
  const note = event.reshuffled && el("p", { class: "note" }, t("log.reshuffled"));
  return el("li", { class: `seat-${event.seat}` }, note, madeText(event, name, chips));
}

/** @param {Stage} stage */
export function drawPanel({ rounds, names, scene, log }) {
  const lines = log.map((event, number) => ({ event, name: names[event.seat], number }));
  const finished = scene.phase === "over" ? scene.round : scene.round - 1;
  const first = finished - rounds.length + 1; // Practice can begin in any round.
  refresh($("#pad"), [{ rounds, names, first, totals: scene.seats.map((seat) => seat.score) }], scorePad);
  refresh($("#log"), lines.reverse(), logLine);
}

/** @param {boolean} open */
export function showPanel(open) {
  document.body.classList.toggle("panel-open", open);
  $('#bar [data-act="panel"]').ariaExpanded = String(open);
}

export const togglePanel = () => showPanel(!document.body.classList.contains("panel-open"));
