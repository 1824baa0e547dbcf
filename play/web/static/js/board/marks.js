// Shows a turn on the table: what it takes, the cards that it lays and where, and its discard.

import { all, find } from "../base/dom.js";
import { cardOf, inHand } from "./cards.js";

export function unmarkTurn() {
  for (const node of all(".advised")) node.classList.remove("advised");
  for (const node of all("#table [data-fate]")) delete node.dataset.fate;
}

/**
 * The pile's cards that a step takes.
 * @param {Move} step
 */
const takenBy = ({ verb, cards }) => (verb === "take" ? all("#pile .card").slice(-cards.length) : []);

/** @param {Move} step */
function placeOf(step) {
  if (step.verb === "stock" || step.verb === "pass") return all("#stock button");
  return step.onto ? all(`#melds [data-meld="${step.meld}"]`) : takenBy(step);
}

/** @param {Turn} turn */
export function markTurn({ steps }) {
  unmarkTurn();
  const inReach = [...all("#hand .card"), ...takenBy(steps[0])];
  for (const node of steps.flatMap(placeOf)) node.classList.add("advised");
  for (const { verb, cards } of steps.filter((step) => !step.source)) {
    for (const card of cards) {
      // A joker that the turn has yet to swap for has no place to be marked in.
      const node = inReach.find((each) => cardOf(each) === inHand(card) && !each.dataset.fate);
      if (node) node.dataset.fate = verb === "discard" ? "discarded" : "laid";
    }
  }
  find("#melds .advised")?.scrollIntoView({ block: "nearest" });
}
