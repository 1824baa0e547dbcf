// The score pad and the log, beside the table or in a drawer.

import { badge } from "./board.js";
import { cardName, chips } from "./cards.js";
import { $, el, refresh } from "./dom.js";
import { plain, t } from "./words.js";

/** `mood` is "log" for a move that was made, and "do" for one that could be. */
export const moveText = (mood, move) => [t(`${mood}.${move.verb}`), " ", chips(move.cards)];

export const eventText = (event, names) => [el("b", {}, names[event.seat]), " ", moveText("log", event)];

export function announce(event, names) {
  const said = [names[event.seat], t(`log.${event.verb}`), ...event.cards.map(cardName)];
  $("#announcer").textContent = [...said, event.reshuffled ? t("log.reshuffled") : ""].join(" ");
}

function scorePad({ rounds, names, totals }) {
  const row = (head, cells) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, head),
      cells.map((n) => el("td", {}, plain(n))),
    );
  const heads = names.map((name, seat) => el("th", { scope: "col", title: name, "aria-label": name }, badge(seat)));
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, el("th", {}, t("round")), heads)),
    el(
      "tbody",
      {},
      rounds.map((points, index) => row(index + 1, points)),
    ),
    el("tfoot", {}, row(t("sheet.score"), totals)),
  );
}

function logLine({ event, names }) {
  const note = event.reshuffled && el("p", { class: "note" }, t("log.reshuffled"));
  return el("li", { class: `seat-${event.seat}` }, note, eventText(event, names));
}

export function drawPanel({ rounds, names, scene, log }) {
  refresh($("#pad"), [{ rounds, names, totals: scene.seats.map((seat) => seat.score) }], scorePad);
  refresh($("#log"), log.map((event, number) => ({ event, names, number })).reverse(), logLine);
}

export function showPanel(open) {
  document.body.classList.toggle("panel-open", open);
  $('[data-act="panel"]').ariaExpanded = String(open);
}
