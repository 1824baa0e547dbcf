// The person's hand: its order and the selection. A card keeps its element for as long as it is held.

import { RANKS, cardElement, inHand } from "./cards.js";
import { $, all } from "./dom.js";
import { change, settings } from "./settings.js";

const SUITS = "SHCD"; // Black and red in turn.
const suitPlace = (card) => SUITS.indexOf(card[1]);
const held = () => all("#hand .card");
const nameOf = (node) => node.dataset.card;

export const isSelected = (node) => node.ariaPressed === "true";
export const selectedElements = () => held().filter(isSelected);
export const selected = () => selectedElements().map(nameOf);

/** An ace lies high, unless its suit's low cards are the nearer company. */
function rankPlace(card, cards) {
  if (card[0] !== "A") return RANKS.indexOf(card[0]);
  const company = (ranks) => [...ranks].filter((rank) => cards.includes(rank + card[1])).length;
  return settings.sort === "suit" && company("23") > company("QK") ? 0 : RANKS.length;
}

function sorted(nodes) {
  if (settings.sort === "own") return nodes;
  const cards = nodes.map(nameOf);
  const place = (card) => {
    if (card === "*") return 1000;
    const [suit, rank] = [suitPlace(card), rankPlace(card, cards)];
    return settings.sort === "suit" ? suit * 20 + rank : rank * 20 + suit;
  };
  return [...nodes].sort((a, b) => place(nameOf(a)) - place(nameOf(b)));
}

function arrange(nodes) {
  const focused = document.activeElement;
  const shown = held();
  if (nodes.length !== shown.length || nodes.some((node, i) => node !== shown[i])) $("#hand").replaceChildren(...nodes);
  if (shown.includes(focused)) {
    (focused.isConnected ? focused : nodes[Math.min(shown.indexOf(focused), nodes.length - 1)])?.focus();
  }
}

export function drawHand(cards) {
  const missing = [...cards];
  const claim = (node) => missing.includes(nameOf(node)) && missing.splice(missing.indexOf(nameOf(node)), 1);
  // Of two copies, the selected one is the one that was played.
  const staying = [...held().filter((node) => !isSelected(node)), ...selectedElements()].filter(claim);
  const added = missing.map((card) => cardElement(card, "button", { "aria-pressed": "false", "data-act": "select" }));
  if (staying.length && added.length) {
    for (const node of [...staying, ...added]) node.classList.toggle("fresh", added.includes(node));
  }
  arrange(sorted([...held().filter((node) => staying.includes(node)), ...added]));
}

export const clearHand = () => $("#hand").replaceChildren();
export const forgetFresh = () => held().forEach((node) => node.classList.remove("fresh"));

export function toggle(node) {
  node.ariaPressed = String(!isSelected(node));
}

export function select(cards) {
  const wanted = cards.map(inHand);
  for (const node of held()) {
    const at = wanted.indexOf(nameOf(node));
    node.ariaPressed = String(at >= 0);
    if (at >= 0) wanted.splice(at, 1);
  }
}

/** Put cards where another lies, and keep the person's own order from then on. */
export function moveTo(nodes, target) {
  if (nodes.includes(target)) return;
  const rest = held().filter((node) => !nodes.includes(node));
  const forwards = held().indexOf(nodes[0]) < held().indexOf(target);
  rest.splice(rest.indexOf(target) + forwards, 0, ...nodes);
  change("sort", "own");
  arrange(rest);
}
