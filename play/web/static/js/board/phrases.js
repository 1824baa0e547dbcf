// Moves as short lines of text and small cards.

import { el } from "../base/dom.js";
import { t } from "../base/words.js";
import { MOST_CHIPS, fewChips } from "./cards.js";

const MOST_CHIPS_OF_TARGET = 3;

/** @param {Card[]} cards */
const cardsInShort = (cards) => [
  fewChips(cards),
  cards.length > MOST_CHIPS && ` (${t("cards", { count: cards.length })})`,
];

/**
 * A move that could be made. A lay-off or a swap names its meld.
 * @param {Move} move
 * @param {Meld[]} melds
 */
export function advisedText({ verb, cards, meld }, melds) {
  const target = meld === undefined ? undefined : melds.at(meld);
  const onto = target && [" → ", fewChips(target.cards, MOST_CHIPS_OF_TARGET)];
  return [t(`do.${verb}`), " ", cardsInShort(cards), onto];
}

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
