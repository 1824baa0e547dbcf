// Shows a tip, and points at its cards and their place.

import { fitBoard } from "./board.js";
import { inHand } from "./cards.js";
import { $, all, el, fill, icon } from "./dom.js";
import { select } from "./hand.js";
import { moveText } from "./panel.js";
import { opponentName, percent, t } from "./words.js";

function wishFor({ verb, cards, source, meld, shape }) {
  if (source) return { verb: "draw", source };
  return { verb: verb === "swap" ? "lay" : verb, cards: cards.map(inHand), meld, shape };
}

function targetOf({ verb, source, meld }) {
  if (source) return `#table [data-source="${source}"]`;
  return verb === "lay" || verb === "swap" ? `#melds [data-meld="${meld}"]` : `#controls [data-act="${verb}"]`;
}

export function hideTip() {
  if ($("#tip").hidden) return;
  $("#tip").hidden = true;
  fitBoard();
  for (const node of all(".advised")) node.classList.remove("advised");
}

/** Each line plays its move when tapped. `redraw` follows the change of selection. */
export function showTip({ adviser, move, others }, play, redraw) {
  const line = (option) =>
    el(
      "button",
      { class: option === move && "best", onclick: () => play(wishFor(option)) },
      el("span", {}, moveText("do", option)),
      el("b", {}, percent(option.chance, 1)),
    );
  fill(
    $("#tip"),
    el(
      "header",
      {},
      el("h2", {}, t("tip.from", { name: opponentName(adviser) })),
      el("small", {}, t("tip.chance")),
      el("button", { class: "icon", "aria-label": t("close"), onclick: hideTip }, icon("close")),
    ),
    [move, ...others].map(line),
  );
  $("#tip").hidden = false;
  fitBoard();
  select(move.source ? [] : move.cards);
  redraw();
  for (const node of all(targetOf(move))) node.classList.add("advised");
}
