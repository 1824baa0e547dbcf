// Lets cards glide from where they lay to where a redraw put them.

import { $, all, closest } from "../base/dom.js";
import { pause } from "../base/settings.js";
import { cardBack, cardElement, cardOf, inHand } from "./cards.js";

const LONGEST_MS = 450;
const SHARE_OF_PAUSE = 0.7;
const EASING = "cubic-bezier(.2, .7, .2, 1)";
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @typedef {{node: HTMLElement, card: Card, zone?: string, box: DOMRect}} Place */

const duration = () => (calm.matches ? 0 : Math.min(pause() * SHARE_OF_PAUSE, LONGEST_MS));

/** @param {string} selector */
const boxOf = (selector) => $(selector).getBoundingClientRect();

/** @param {number} seat */
const seatBox = (seat) => boxOf(`[data-seat="${seat}"] .badge`);

/** @returns {Place[]} */
function places() {
  return all("#table [data-zone] [data-card]").map((node) => ({
    node,
    card: cardOf(node),
    zone: closest(node, "[data-zone]")?.dataset.zone,
    box: node.getBoundingClientRect(),
  }));
}

/** @type {(ghost: HTMLElement, from: DOMRect, to: DOMRect, landed?: () => void) => void} */
function fly(ghost, from, to, landed) {
  const width = Math.max(from.width, to.width);
  const path = [from, to].map((box) => `translate(${box.left}px, ${box.top}px) scale(${box.width / width})`);
  ghost.style.setProperty("--card", `${width}px`);
  $("#flights").append(ghost);
  ghost.animate({ transform: path }, { duration: duration(), easing: EASING }).onfinish = () => {
    ghost.remove();
    landed?.();
  };
}

/** @type {(place: Place, from: DOMRect) => void} */
function flyTo({ node, card, box }, from) {
  node.classList.add("awaited");
  fly(cardElement(card), from, box, () => node.classList.remove("awaited"));
}

/** @type {(place: Place, from: DOMRect) => void} */
function slide({ node, box }, from) {
  const x = from.left - box.left;
  const y = from.top - box.top;
  if (Math.hypot(x, y) <= 1) return;
  node.animate({ transform: [`translate(${x}px, ${y}px)`, "none"] }, { duration: duration(), easing: EASING });
}

/**
 * Run `redraw` and animate the difference. A card that was out of sight comes from the mover or the stock.
 * @param {() => void} redraw
 * @param {LoggedMove | null} [event]
 */
export function animated(redraw, event) {
  if (!duration()) return redraw();
  const before = places();
  redraw();
  /** @param {(old: Place) => boolean} test */
  const take = (test) => {
    const at = before.findIndex(test);
    return at < 0 ? null : before.splice(at, 1)[0].box;
  };
  const arrivals = places().filter((now) => {
    const from = take((old) => old.node === now.node) ?? take((old) => old.zone === now.zone && old.card === now.card);
    if (from) slide(now, from);
    return !from;
  });
  const source = !event || event.verb === "stock" ? boxOf("#stock .card") : seatBox(event.seat);
  for (const now of arrivals) flyTo(now, take((old) => inHand(old.card) === inHand(now.card)) ?? source);
  if (event?.verb === "stock" && !arrivals.length) fly(cardBack(), source, seatBox(event.seat));
}
