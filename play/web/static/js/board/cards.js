// Cards: their faces, their names, and small ones for running text.

import { el, svg } from "../base/dom.js";
import { t, wordOr } from "../base/words.js";

export const MOST_CHIPS = 4;
export const RANKS = "A23456789TJQK";

/** @param {Card} card */
export const isJoker = (card) => card.startsWith("*");

/** @param {Card} card */
export const inHand = (card) => (isJoker(card) ? "*" : card);

// A face is 100 by 140. Pips are given by their centres.

/** @param {number[]} heights */
const pairs = (...heights) =>
  heights.flatMap((y) => [
    [35, y],
    [65, y],
  ]);

/** @param {number[]} heights */
const singles = (...heights) => heights.map((y) => [50, y]);

/** @type {Record<string, number[][]>} */
const PIPS = {
  2: singles(30, 110),
  3: singles(30, 70, 110),
  4: pairs(30, 110),
  5: [...pairs(30, 110), ...singles(70)],
  6: pairs(30, 70, 110),
  7: [...pairs(30, 70, 110), ...singles(50)],
  8: [...pairs(30, 70, 110), ...singles(50, 90)],
  9: [...pairs(28, 56, 84, 112), ...singles(70)],
  T: [...pairs(28, 56, 84, 112), ...singles(42, 98)],
};
const UPSIDE_DOWN = "rotate(180 50 70)";

/** @param {Card} card */
const faceOf = (card) => card.replace("*", "");

/** @param {string} rank */
const indexOf = (rank) => wordOr(`index.${rank}`, rank);

/** @type {(id: string, x: number, y: number, size: number, turned?: boolean) => SVGElement} */
function mark(id, x, y, size, turned = false) {
  const transform = turned && `rotate(180 ${x} ${y})`;
  return svg("use", { href: `#${id}`, x: x - size / 2, y: y - size / 2, width: size, height: size, transform });
}

/** @type {(named: Card, attributes: Attributes) => SVGElement} */
function corner(named, attributes) {
  const [rank, suit] = named;
  if (!rank) return svg("g", attributes, mark("star", 13, 15, 18));
  const text = indexOf(rank);
  const squeeze = text.length > 1 && { textLength: 21, lengthAdjust: "spacingAndGlyphs" };
  return svg("g", attributes, svg("text", { x: 13, y: 23, ...squeeze }, text), mark(suit, 13, 35, 16));
}

/** @param {Card} card */
function picture(card) {
  const [rank, suit] = card;
  if (isJoker(card)) return mark("jester", 50, 70, 62);
  if (rank === "A") return mark(suit, 50, 70, 46);
  if (PIPS[rank]) return PIPS[rank].map(([x, y]) => mark(suit, x, y, 18, y > 70));
  const frame = svg("rect", { class: "frame", x: 26, y: 12, width: 48, height: 116, rx: 3 });
  return [frame, svg("use", { href: `#${rank}` }), svg("use", { href: `#${rank}`, transform: UPSIDE_DOWN })];
}

/** @param {Card} card */
function emblem(card) {
  if (isJoker(card)) return mark("jester", 62, 96, 66);
  if (!"JQK".includes(card[0])) return mark(card[1], 65, 102, 52);
  return svg("use", { href: `#${card[0]}`, transform: "translate(1 44) scale(1.25)" });
}

/**
 * Both a full face and one with a large index. The style sheet shows the one that suits the card's size.
 * @param {Card} card
 */
function face(card) {
  const named = faceOf(card);
  return svg(
    "svg",
    { viewBox: "0 0 100 140", "aria-hidden": "true" },
    svg("g", { class: "full" }, corner(named, {}), corner(named, { transform: UPSIDE_DOWN }), picture(card)),
    svg("g", { class: "bold" }, corner(named, { transform: "scale(1.7)" }), emblem(card)),
  );
}

/** @param {Card} card */
export function cardName(card) {
  const [rank, suit] = faceOf(card);
  if (!rank) return t("joker");
  const name = t("card", { rank: wordOr(`rank.${rank}`, indexOf(rank)), suit: t(`suit.${suit}`) });
  return isJoker(card) ? t("joker_as", { card: name }) : name;
}

/** @type {(kind: string, card: Card) => string} */
const classes = (kind, card) => `${kind} suit-${faceOf(card)[1] ?? "none"}${isJoker(card) ? " joker" : ""}`;

/** @type {(card: Card, tag?: "span" | "button", attributes?: Attributes) => HTMLElement} */
export function cardElement(card, tag = "span", attributes = {}) {
  const own = { class: classes("card", card), "data-card": card, "aria-label": cardName(card) };
  return el(tag, { ...own, role: tag === "span" && "img", ...attributes }, face(card));
}

/** @param {HTMLElement} node */
export const cardOf = (node) => node.dataset.card ?? "";

export const cardBack = () => el("span", { class: "card back" });

/** @param {Card} card */
export function chip(card) {
  const [rank, suit] = faceOf(card);
  /** @param {string} id */
  const symbol = (id) => svg("svg", {}, svg("use", { href: `#${id}` }));
  return el(
    "span",
    { class: classes("chip", card), role: "img", "data-card": card, "aria-label": cardName(card) },
    isJoker(card) && symbol("star"),
    rank && [indexOf(rank), symbol(suit)],
  );
}

/** @param {Card[]} cards */
export const chips = (cards) => cards.length > 0 && el("span", { class: "chips" }, cards.map(chip));

/**
 * Of many cards, only the first and the last.
 * @param {Card[]} cards
 */
export function fewChips(cards, most = MOST_CHIPS) {
  if (cards.length <= most) return chips(cards);
  return el("span", { class: "chips" }, chip(cards[0]), "…", chip(cards[cards.length - 1]));
}
