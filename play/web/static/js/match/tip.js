// Shows a tip. Tapping a line only marks its turn on the cards; a button of its own plays that turn.

import { $, el, fill, find, icon } from "../base/dom.js";
import { opponentName, percent, t } from "../base/words.js";
import { fitBoard } from "../board/fit.js";
import { select, selected } from "../board/hand.js";
import { markTurn, unmarkTurn } from "../board/marks.js";
import { reasonsText, turnText } from "../board/phrases.js";
import { clearNotice, notice } from "../dialogs/dialog.js";

/** @type {string | undefined} The `data-key` of what had the keyboard's focus before the tip. */
let focusedBefore;

/**
 * The adviser's own turn is named where the champion ranks another above it.
 * @type {(tip: Tip, place: number) => Child}
 */
export function tipLine({ adviser, turns, advised }, place) {
  const turn = turns[place];
  const own = place === advised && place > 0 && el("small", {}, t("tip.choice", { name: opponentName(adviser) }));
  const figure = `${turn.close ? "≈ " : ""}${percent(turn.chance, 1)}`;
  return [
    el("i", { class: "rank" }, place + 1),
    el("span", { class: "turn" }, turnText(turn), own),
    el("b", { title: turn.close && t("tip.close") }, figure),
  ];
}

/**
 * What speaks for the best turn against the one at this place. The best is itself held against the next that differs.
 * @type {(tip: Tip, place: number) => Child}
 */
export function tipReason({ turns }, place) {
  const firstExplained = turns.findIndex((turn) => turn.reasons.length > 0);
  const other = place || Math.max(firstExplained, 1);
  return turns[other] && [el("b", {}, t("tip.why", { number: other + 1 })), " ", reasonsText(turns[other].reasons)];
}

/** @param {Tip} tip */
export function tipLegend({ turns, margin }) {
  const close = turns.some((turn) => turn.close) && t("tip.margin", { margin: percent(margin, 1) });
  return el("small", { class: "legend" }, `${t("tip.chance")}. `, close);
}

export function hideTip() {
  if ($("#tip").hidden) return;
  const hadFocus = $("#tip").contains(document.activeElement);
  $("#tip").hidden = true;
  fitBoard();
  unmarkTurn();
  if (hadFocus) find(`#table [data-key="${focusedBefore}"]`)?.focus();
}

/** Selected cards look like what a button is about to play, so the tip's turn is not played beside them. */
export const followSelection = () => find("#tip > .main")?.classList.toggle("dim", selected().length > 0);

/**
 * @param {Tip} tip
 * @param {(turn: Turn) => unknown} play
 * @param {() => void} redraw Follows a change of the selection.
 */
export function showTip(tip, play, redraw) {
  let chosen = tip.advised;
  const why = el("p", { class: "why" });
  const lines = tip.turns.map((_, place) =>
    el("button", { class: place === 0 && "best", onclick: () => pointAt(place) }, tipLine(tip, place)),
  );

  /** @param {number} place */
  function pointAt(place) {
    chosen = place;
    for (const line of lines) line.ariaPressed = String(line === lines[place]);
    fill(why, tipReason(tip, place));
    select([]);
    clearNotice();
    redraw();
    fitBoard();
    markTurn(tip.turns[place]);
  }

  const playChosen = () => (selected().length ? notice(t("tip.own_choice")) : play(tip.turns[chosen]));
  fill(
    $("#tip"),
    el("header", {}, el("h2", {}, t("tip.from", { name: opponentName(tip.adviser) }))),
    el("button", { class: "main button", onclick: playChosen }, t("tip.play")),
    el("div", { class: "lines" }, lines, tipLegend(tip)),
    why,
    el("button", { class: "icon", "aria-label": t("close"), onclick: hideTip }, icon("close")),
  );
  $("#tip").hidden = false;
  pointAt(chosen);
  lines[chosen].scrollIntoView({ block: "nearest" });
  // The panel gets the focus and not its button, or a key that is still held down would play the turn.
  focusedBefore = find("#table :focus")?.dataset.key ?? focusedBefore;
  $("#tip").focus({ preventScroll: true });
}
