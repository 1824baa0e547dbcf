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
export function showTip({ adviser, move, others }, scene, play, redraw) {
  const options = [move, ...others];
  let chosen = requestFor(move);
  const lines = options.map((option, index) =>
    el(
      "button",
      { class: index === 0 && "best", onclick: () => pointAt(index) },
      el("span", {}, advisedText(option, scene.melds)),
      el("b", {}, percent(option.chance, 1)),
    ),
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
    el("header", {}, el("h2", {}, t("tip.from", { name: opponentName(adviser) })), el("small", {}, t("tip.chance"))),
    el("div", { class: "lines" }, lines),
    el("button", { class: "main button", onclick: () => play(chosen) }, t("tip.play")),
    el("button", { class: "icon", "aria-label": t("close"), onclick: hideTip }, icon("close")),
  );
  $("#tip").hidden = false;
  fitBoard();
  pointAt(0);
}
