// The score pad and the log, beside the table or in a drawer.

import { badge } from "./board.js";
import { cardName, chips } from "./cards.js";
import { $, el, fill } from "./dom.js";
import { plain, t } from "./words.js";

/** `mood` is "log" for a move that was made, and "do" for one that could be. */
export const moveText = (mood, move) => [t(`${mood}.${move.verb}`), " ", chips(move.cards)];

export const eventText = (event, names) => [el("b", {}, names[event.seat]), " ", moveText("log", event)];

export function announce(event, names) {
  const said = [names[event.seat], t(`log.${event.verb}`), ...event.cards.map(cardName)];
  $("#announcer").textContent = [...said, event.reshuffled ? t("log.reshuffled") : ""].join(" ");
}

function scorePad({ rounds, names, scene }) {
  const row = (head, cells) => el("tr", {}, el("th", { scope: "row" }, head), cells.map((n) => el("td", {}, plain(n))));
  const heads = names.map((name, seat) => el("th", { scope: "col", title: name, "aria-label": name }, badge(seat)));
  return el("table", {},
    el("thead", {}, el("tr", {}, el("th", {}, t("round")), heads)),
    el("tbody", {}, rounds.map((points, index) => row(index + 1, points))),
    el("tfoot", {}, row(t("sheet.score"), scene.seats.map((seat) => seat.score))));
}

export function drawPanel(stage) {
  fill($("#scores"), el("h2", {}, t("scores")), scorePad(stage));
  const lines = stage.log.map((event) => [
    el("li", { class: `seat-${event.seat}` }, eventText(event, stage.names)),
    event.reshuffled && el("li", { class: "note" }, t("log.reshuffled")),
  ]);
  fill($("#log"), lines.flat().reverse());
  $("#scores").scrollTop = $("#scores").scrollHeight;
}

export function showPanel(open) {
  document.body.classList.toggle("panel-open", open);
  $('[data-act="panel"]').ariaExpanded = String(open);
}
