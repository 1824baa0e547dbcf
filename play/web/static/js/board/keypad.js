// A key for every card, a suit to a row, for telling of cards at a real table.

import { el } from "../base/dom.js";
import { RANKS, chip } from "./cards.js";

export const KEY_ROWS = ["S", "H", "C", "D"]; // Black and red in turn.
export const JOKER = "*";

/** @type {(cards: Card[], card: Card) => number} */
export const copiesOf = (cards, card) => cards.filter((each) => each === card).length;

/**
 * With one more copy of a card, or with none once there are as many as can be.
 * @type {(cards: Card[], card: Card, most: number) => Card[]}
 */
export const cycled = (cards, card, most) =>
  copiesOf(cards, card) < most ? [...cards, card] : cards.filter((each) => each !== card);

export class Keypad {
  /** @param {(card: Card) => void} onCard */
  constructor(onCard) {
    const cards = [...KEY_ROWS.flatMap((suit) => Array.from(RANKS, (rank) => rank + suit)), JOKER];
    /** @param {Card} card */
    const key = (card) =>
      el("button", { type: "button", "data-row": card[1] ?? KEY_ROWS.at(-1), onclick: () => onCard(card) }, chip(card));
    this.keys = new Map(cards.map((card) => [card, key(card)]));
    this.element = el("div", { class: "keys" }, [...this.keys.values()]);
  }

  /**
   * A card that is not `possible` is dimmed, but can still be pressed, so that the table can say why.
   * @param {{rules: Rules, chosen: Card[], possible?: Card[]}} state
   */
  show({ rules, chosen, possible }) {
    this.element.classList.toggle("with-joker", rules.jokers > 0);
    for (const [card, key] of this.keys) {
      const count = copiesOf(chosen, card);
      key.ariaPressed = String(count > 0);
      key.dataset.copies = count > 1 ? `×${count}` : "";
      key.classList.toggle("elsewhere", possible?.includes(card) === false);
    }
  }
}
