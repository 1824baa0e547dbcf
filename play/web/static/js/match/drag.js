// Tapping and dragging the hand's cards: to the pile, a meld, the open table or another place in the hand.

import { $, all, closest, el, find } from "../base/dom.js";
import { cardElement, cardOf } from "../board/cards.js";
import { isSelected, moveTo, selectedElements } from "../board/hand.js";
import { isPlaying, play, redrawControls } from "../playing.js";
import { markMelds } from "./controls.js";
import { openMatch } from "./game.js";
import { selectCard } from "./moves.js";

const SLIP_PIXELS = 24; // A finger that has moved less than this has only tapped.
const LEAST_RISE_PIXELS = 48; // The pile can lie right above the hand, so a card must rise this far to be played.
const CLICK_DELAY_MS = 500; // The longest that a browser's click comes after its release.

/** @type {{node: HTMLElement, x: number, y: number} | null} */
let pressed = null;
/** @type {{nodes: HTMLElement[], ghost: HTMLElement} | null} */
let lifted = null;
let releasedAt = -Infinity;

/** @param {PointerEvent} event */
function targetAt({ x, y }) {
  const hasRisen = pressed && pressed.y - y >= LEAST_RISE_PIXELS;
  return closest(
    document.elementFromPoint(x, y),
    hasRisen ? "#melds .meld, #pile, #hand .card, #melds" : "#hand .card",
  );
}

/** @param {PointerEvent} event */
function press(event) {
  const node = closest(event.target, ".card");
  if (node && isPlaying() && event.isPrimary && event.button === 0) pressed = { node, x: event.x, y: event.y };
}

/** @param {HTMLElement} node */
function lift(node) {
  const nodes = isSelected(node) ? selectedElements() : [node];
  const cards = nodes.map(cardOf);
  const copies = cards.map((card) => cardElement(card));
  const ghost = el("div", { class: "dragged", "--card": `${node.offsetWidth}px` }, copies);
  const match = openMatch();
  $("#flights").append(ghost);
  for (const each of nodes) each.classList.add("lifted");
  if (match) markMelds(match.state, cards);
  return { nodes, ghost };
}

/** @param {PointerEvent} event */
function move(event) {
  if (!pressed || !event.isPrimary) return;
  if (Math.hypot(event.x - pressed.x, event.y - pressed.y) > SLIP_PIXELS) lifted ??= lift(pressed.node);
  if (!lifted) return;
  lifted.ghost.style.translate = `${event.x}px ${event.y}px`;
  find(".under-drag")?.classList.remove("under-drag");
  targetAt(event)?.classList.add("under-drag");
}

function stop() {
  lifted?.ghost.remove();
  for (const node of all(".lifted, .under-drag")) node.classList.remove("lifted", "under-drag");
  pressed = null;
  lifted = null;
  redrawControls();
}

/** @type {(nodes: HTMLElement[], target: HTMLElement | null) => void} */
function drop(nodes, target) {
  if (!target || !nodes.every((node) => node.isConnected)) return;
  const cards = nodes.map(cardOf);
  if (target.matches(".card")) moveTo(nodes, target);
  else if (target.matches("#pile")) play({ verb: "discard", cards });
  else if (target.matches(".meld")) play({ verb: "lay", cards, meld: Number(target.dataset.meld) });
  else if (cards.length > 1) play({ verb: "meld", cards });
}

/**
 * A tap selects here, since a browser sends no click after a slip.
 * @param {PointerEvent} event
 */
function release(event) {
  if (!pressed || !event.isPrimary) return;
  releasedAt = event.timeStamp;
  const target = targetAt(event);
  const isNear = Math.hypot(event.x - pressed.x, event.y - pressed.y) < LEAST_RISE_PIXELS;
  const slipped = isNear && (!target || target === pressed.node);
  if (!lifted || slipped) selectCard(pressed.node);
  else drop(lifted.nodes, target);
  stop();
}

/**
 * Only a click from the keyboard or a screen reader is left to act on.
 * @param {MouseEvent} event
 */
function click(event) {
  const node = closest(event.target, ".card");
  const handled = event.detail > 0 && event.timeStamp - releasedAt < CLICK_DELAY_MS;
  if (node && !handled) selectCard(node);
}

export function listenToHand() {
  $("#hand").addEventListener("pointerdown", press);
  $("#hand").addEventListener("click", click);
  addEventListener("pointermove", move);
  addEventListener("pointercancel", () => pressed && stop());
  addEventListener("pointerup", release);
}
