// The person's hand: its order and the selection. A card keeps its element for as long as it is held.

import { $, all } from "../base/dom.js";
import { change, settings, storedOrder, storeOrder } from "../base/settings.js";
import { RANKS, cardElement, cardOf, inHand, isJoker } from "./cards.js";

const SUITS = "SHCD"; // Black and red in turn.

/** @type {string | undefined} What this hand's own order is remembered under. */
let handKey;

const held = () => all("#hand .card");

/** @param {HTMLElement} node */
export const isSelected = (node) => node.ariaPressed === "true";
export const selectedElements = () => held().filter(isSelected);
export const selected = () => selectedElements().map(cardOf);

/**
 * Take one copy of a card out of a list. False if there was none.
 * @param {Card[]} cards
 * @param {Card} card
 */
function takeOut(cards, card) {
  const place = cards.indexOf(card);
  if (place >= 0) cards.splice(place, 1);
  return place >= 0;
}

/**
 * An ace lies high, unless its suit's low cards are the nearer company.
 * @param {Card} card
 * @param {Card[]} cards
 */
function rankPlace(card, cards) {
  if (card[0] !== "A") return RANKS.indexOf(card[0]);
  /** @param {string} ranks */
  const company = (ranks) => [...ranks].filter((rank) => cards.includes(rank + card[1])).length;
  return settings.sort !== "rank" && company("23") > company("QK") ? 0 : RANKS.length;
}

/**
 * By rank if that is chosen, else by suit. Jokers come last.
 * @param {HTMLElement[]} nodes
 */
function sorted(nodes) {
  const cards = nodes.map(cardOf);
  /** @type {(a: Card, b: Card) => number} */
  const compare = (a, b) => {
    const jokersLast = Number(isJoker(a)) - Number(isJoker(b));
    const bySuit = SUITS.indexOf(a[1]) - SUITS.indexOf(b[1]);
    const byRank = rankPlace(a, cards) - rankPlace(b, cards);
    return jokersLast || (settings.sort === "rank" ? byRank || bySuit : bySuit || byRank);
  };
  return [...nodes].sort((a, b) => compare(cardOf(a), cardOf(b)));
}

/**
 * As the person last arranged this hand. Cards that have come since lie at the end.
 * @param {HTMLElement[]} nodes
 */
function asArranged(nodes) {
  const rest = sorted(nodes);
  const arranged = (handKey ? storedOrder(handKey) : []).flatMap((card) => {
    const place = rest.findIndex((node) => cardOf(node) === card);
    return place < 0 ? [] : rest.splice(place, 1);
  });
  return [...arranged, ...rest];
}

/** @param {HTMLElement[]} nodes */
function arrange(nodes) {
  const shown = held();
  const focus = shown.findIndex((node) => node === document.activeElement);
  if (nodes.length !== shown.length || nodes.some((node, i) => node !== shown[i])) $("#hand").replaceChildren(...nodes);
  if (focus >= 0) (shown[focus].isConnected ? shown[focus] : (nodes[focus] ?? nodes.at(-1)))?.focus();
  if (handKey && settings.sort === "own") storeOrder(handKey, nodes.map(cardOf));
}

/** @type {(cards: Card[], key?: string) => void} */
export function drawHand(cards, key) {
  handKey = key;
  const missing = [...cards];
  // Of two copies, the selected one is the one that was played.
  const claimants = [...held().filter((node) => !isSelected(node)), ...selectedElements()];
  const staying = claimants.filter((node) => takeOut(missing, cardOf(node)));
  const added = missing.map((card) => cardElement(card, "button", { "aria-pressed": "false" }));
  const nodes = [...held().filter((node) => staying.includes(node)), ...added];
  if (settings.sort !== "own") arrange(sorted(nodes));
  else arrange(staying.length ? nodes : asArranged(nodes));
}

export const clearHand = () => $("#hand").replaceChildren();

/**
 * Of two copies, the later one in the hand is marked.
 * @param {Card[]} cards
 */
export function markPickedUp(cards) {
  const unmarked = [...cards];
  for (const node of held().reverse()) node.classList.toggle("fresh", takeOut(unmarked, cardOf(node)));
}

/** @param {HTMLElement} node */
export function toggle(node) {
  node.ariaPressed = String(!isSelected(node));
}

/** @param {Card[]} cards */
export function select(cards) {
  const wanted = cards.map(inHand);
  for (const node of held()) node.ariaPressed = String(takeOut(wanted, cardOf(node)));
}

/**
 * Put cards where another lies, and keep the person's own order from then on.
 * @param {HTMLElement[]} nodes
 * @param {HTMLElement} target
 */
export function moveTo(nodes, target) {
  if (nodes.includes(target)) return;
  const rest = held().filter((node) => !nodes.includes(node));
  const forwards = held().indexOf(nodes[0]) < held().indexOf(target);
  rest.splice(rest.indexOf(target) + (forwards ? 1 : 0), 0, ...nodes);
  change("sort", "own");
  arrange(rest);
}
