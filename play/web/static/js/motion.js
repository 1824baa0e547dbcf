// Lets cards glide from where they lay to where a redraw put them.

import { cardBack, cardElement, inHand } from "./cards.js";
import { $, all } from "./dom.js";
import { pause } from "./settings.js";

const LONGEST_MS = 450;
const EASING = "cubic-bezier(.2, .7, .2, 1)";
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const duration = () => (calm.matches ? 0 : Math.min(pause() * 0.7, LONGEST_MS));
const boxOf = (selector) => $(selector).getBoundingClientRect();

function places() {
  return all("#table [data-zone] [data-card]").map((node) => ({
    node,
    card: node.dataset.card,
    zone: node.closest("[data-zone]").dataset.zone,
    box: node.getBoundingClientRect(),
  }));
}

function fly(ghost, from, to, landed = () => {}) {
  const width = Math.max(from.width, to.width);
  const at = (box) => ({ transform: `translate(${box.left}px, ${box.top}px) scale(${box.width / width})` });
  ghost.style.setProperty("--card", `${width}px`);
  $("#flights").append(ghost);
  ghost.animate([at(from), at(to)], { duration: duration(), easing: EASING }).onfinish = () => {
    ghost.remove();
    landed();
  };
}

function flyTo({ node, card, box }, from) {
  node.classList.add("awaited");
  fly(cardElement(card), from, box, () => node.classList.remove("awaited"));
}

function slide({ node, box }, from) {
  const [x, y] = [from.left - box.left, from.top - box.top];
  if (Math.hypot(x, y) > 1)
    node.animate({ transform: [`translate(${x}px, ${y}px)`, "none"] }, { duration: duration(), easing: EASING });
}

/** Run `redraw` and animate the difference. A card that was out of sight comes from the `event`'s mover or the stock. */
export function animated(redraw, event = null) {
  if (!duration()) return redraw();
  const before = places();
  redraw();
  const take = (test) => {
    const at = before.findIndex(test);
    return at < 0 ? null : before.splice(at, 1)[0].box;
  };
  const arrivals = places().filter((now) => {
    const from = take((old) => old.node === now.node) ?? take((old) => old.zone === now.zone && old.card === now.card);
    if (from) slide(now, from);
    return !from;
  });
  const fromStock = !event || event.verb === "stock";
  const source = boxOf(fromStock ? "#stock .card" : `[data-seat="${event.seat}"] .badge`);
  for (const now of arrivals) flyTo(now, take((old) => inHand(old.card) === inHand(now.card)) ?? source);
  if (event?.verb === "stock" && !arrivals.length) fly(cardBack(), source, boxOf(`[data-seat="${event.seat}"] .badge`));
}
