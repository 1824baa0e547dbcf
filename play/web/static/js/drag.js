// Dragging cards from the hand, by mouse or finger: to the pile, a meld, the open table or another place in the hand.

import { cardElement } from "./cards.js";
import { $, all, el } from "./dom.js";
import { game, play } from "./game.js";
import { isSelected, moveTo, selectedElements } from "./hand.js";

const START_PIXELS = 8;
let drag = null;

const cardsOf = (nodes) => nodes.map((node) => node.dataset.card);
const targetAt = ({ clientX, clientY }) =>
  document.elementFromPoint(clientX, clientY)?.closest("#melds .meld, #pile, #hand .card, #melds");

function press(event) {
  const node = event.target.closest(".card");
  if (node && game.active && event.isPrimary && event.button === 0) drag = { node, x: event.clientX, y: event.clientY };
}

function lift() {
  drag.nodes = isSelected(drag.node) ? selectedElements() : [drag.node];
  const cards = cardsOf(drag.nodes);
  drag.ghost = el(
    "div",
    { class: "dragged", "--card": `${drag.node.offsetWidth}px` },
    cards.map((card) => cardElement(card)),
  );
  $("#flights").append(drag.ghost);
  for (const node of drag.nodes) node.classList.add("lifted");
  for (const meld of cards.flatMap((card) => game.state.fits[card] ?? [])) {
    $(`#melds [data-meld="${meld}"]`)?.classList.add("inviting");
  }
}

function move(event) {
  if (!drag || !event.isPrimary) return;
  if (!drag.ghost && Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > START_PIXELS) lift();
  if (!drag.ghost) return;
  drag.ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
  $(".under-drag")?.classList.remove("under-drag");
  targetAt(event)?.classList.add("under-drag");
}

function stop() {
  drag?.ghost?.remove();
  for (const node of all(".lifted, .under-drag")) node.classList.remove("lifted", "under-drag");
  drag = null;
}

function drop(nodes, target) {
  const cards = cardsOf(nodes);
  if (target.matches(".card")) moveTo(nodes, target);
  else if (target.matches("#pile")) play({ verb: "discard", cards });
  else if (target.matches(".meld")) play({ verb: "lay", cards, meld: Number(target.dataset.meld) });
  else if (cards.length > 1) play({ verb: "meld", cards });
}

export function allowDragging(afterDrag) {
  $("#hand").addEventListener("pointerdown", press);
  addEventListener("pointermove", move);
  addEventListener("pointercancel", stop);
  addEventListener("pointerup", (event) => {
    if (!event.isPrimary) return;
    const nodes = drag?.nodes;
    const target = nodes && targetAt(event);
    stop();
    if (target && nodes.every((node) => node.isConnected)) drop(nodes, target);
    if (nodes) afterDrag();
  });
}
