// Shows a tip. Tapping a line only points at its cards and their place; a button of its own makes the move.

import { $, all, el, fill, find, icon } from "../base/dom.js";
import { opponentName, percent, t } from "../base/words.js";
import { inHand } from "../board/cards.js";
import { fitBoard } from "../board/fit.js";
import { select } from "../board/hand.js";
import { advisedText } from "../board/phrases.js";

/** @type {(move: AdvisedMove) => MoveRequest} */
function requestFor({ verb, cards, source, meld, shape }) {
  if (source) return { verb: "draw", source };
  return { verb: verb === "meld" || verb === "discard" ? verb : "lay", cards: cards.map(inHand), meld, shape };
}

/** @param {MoveRequest} request */
function targetOf({ verb, source, meld }) {
  if (source) return `#table [data-source="${source}"]`;
  return verb === "lay" ? `#melds [data-meld="${meld}"]` : `#controls [data-act="${verb}"]`;
}

/** @param {Tip} tip */
export const ranked = ({ move, others, place }) => [...others.slice(0, place), move, ...others.slice(place)];

/**
 * The adviser's own move is named where the champion ranks another above it.
 * @type {(tip: Tip, option: AdvisedMove, melds: Meld[]) => Child}
 */
export function tipLine({ adviser, move, place }, option, melds) {
  const own = option === move && place > 0 && el("small", {}, t("tip.choice", { name: opponentName(adviser) }));
  const figure = `${option.close ? "≈ " : ""}${percent(option.chance, 1)}`;
  return [el("span", {}, advisedText(option, melds), own), el("b", { title: option.close && t("tip.close") }, figure)];
}

/** @param {Tip} tip */
export function tipLegend(tip) {
  const close = ranked(tip).some((option) => option.close) && ` ≈ ${t("tip.close")}.`;
  return el("small", { class: "legend" }, `${t("tip.chance")}.`, close);
}

function stopPointing() {
  for (const node of all(".advised")) node.classList.remove("advised");
}

export function hideTip() {
  if ($("#tip").hidden) return;
  $("#tip").hidden = true;
  fitBoard();
  stopPointing();
}

/**
 * @param {Tip} tip
 * @param {Scene} scene
 * @param {(move: MoveRequest) => unknown} play
 * @param {() => void} redraw Follows a change of the selection.
 */
export function showTip(tip, scene, play, redraw) {
  const options = ranked(tip);
  let chosen = requestFor(tip.move);
  const lines = options.map((option, index) =>
    el("button", { class: index === 0 && "best", onclick: () => pointAt(index) }, tipLine(tip, option, scene.melds)),
  );

  /** @param {number} index */
  function pointAt(index) {
    chosen = requestFor(options[index]);
    for (const line of lines) line.ariaPressed = String(line === lines[index]);
    select(chosen.cards ?? []);
    redraw();
    stopPointing();
    for (const node of all(targetOf(chosen))) node.classList.add("advised");
    find("#melds .advised")?.scrollIntoView({ block: "nearest" });
  }

  fill(
    $("#tip"),
    el("header", {}, el("h2", {}, t("tip.from", { name: opponentName(tip.adviser) }))),
    el("div", { class: "lines" }, lines, tipLegend(tip)),
    el("button", { class: "main button", onclick: () => play(chosen) }, t("tip.play")),
    el("button", { class: "icon", "aria-label": t("close"), onclick: hideTip }, icon("close")),
  );
  $("#tip").hidden = false;
  fitBoard();
  pointAt(tip.place);
  lines[tip.place].scrollIntoView({ block: "nearest" });
}
