// Moves, turns and reasons as short lines of text and small cards.

import { el } from "../base/dom.js";
import { t } from "../base/words.js";
import { MOST_CHIPS, chips, fewChips } from "./cards.js";

const MOST_CHIPS_OF_TARGET = 3;
const CARDS_PLACE = "{cards}";

/** @param {Card[]} cards */
const cardsInShort = (cards) => [
  fewChips(cards),
  cards.length > MOST_CHIPS && [" ", el("span", { class: "how-many" }, `(${t("cards", { count: cards.length })})`)],
];

/**
 * A lay-off or a swap names its meld. Only of the pile are some cards left out.
 * @param {Move} step
 */
function stepText({ verb, cards, onto }) {
  const target = onto && [" → ", fewChips(onto, MOST_CHIPS_OF_TARGET)];
  const shown = verb === "take" ? cardsInShort(cards) : chips(cards);
  return el("span", { class: "step" }, t(`do.${verb}`), " ", shown, target);
}

/** @param {Turn} turn */
export const turnText = ({ steps }) => steps.map((step) => [stepText(step), " "]);

/** @param {Reason} reason */
function reasonText({ key, cards = [], ...numbers }) {
  const [before, after] = t(`why.${key}`, { ...numbers, cards: CARDS_PLACE }).split(CARDS_PLACE);
  return [before, after !== undefined && chips(cards), after, " "];
}

/** @param {Reason[]} reasons */
export const reasonsText = (reasons) => (reasons.length ? reasons.map(reasonText) : t("why.none"));

/**
 * A move that was made.
 * @param {Move} move
 * @param {string} name The mover's.
 * @param {(cards: Card[]) => Child} show
 */
export const madeText = (move, name, show = cardsInShort) => [
  el("b", {}, name),
  " ",
  t(`log.${move.verb}`),
  " ",
  show(move.cards),
];
