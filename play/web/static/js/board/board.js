// Draws the seats, the melds, the stock, the pile and the hand.

import { $, all, el, fill, refresh } from "../base/dom.js";
import { plain, seatSign, signed, t } from "../base/words.js";
import { showKnownCards } from "../dialogs/known.js";
import { cardBack, cardElement, cardName, chips } from "./cards.js";
import { fitBoard } from "./fit.js";
import { drawHand, markPickedUp } from "./hand.js";

const CROWDED_HAND = 19;
const FEW_CARDS = 2;
const MOST_BACKS = 8;
const FEW_ROUNDS = 3; // The limit on rounds is shown in so many last ones.

/**
 * A seat's colour with its sign, so that the colour is never the only clue.
 * @param {number} seat
 */
export const badge = (seat) => el("span", { class: `badge seat-${seat}`, "aria-hidden": "true" }, seatSign(seat));

/** @type {(score: number, rules: Rules) => number} */
export const shareOfTarget = (score, { target }) => Math.min(Math.max(score / target, 0), 1);

/** @type {(stage: Stage, number: number) => Child} */
function heldCards(stage, number) {
  const { size, shown } = stage.scene.seats[number];
  const more = el("button", { class: "more", hidden: true, onclick: () => showKnownCards(stage) });
  const label = t("cards", { count: size });
  const backs = Array.from({ length: Math.min(size - 1, MOST_BACKS) }, () => el("i"));
  return [
    el("span", { class: size <= FEW_CARDS ? "count few" : "count", role: "img", "aria-label": label }, size),
    el("span", { class: "backs" }, backs),
    el("span", { class: "shown", "data-zone": `seat-${number}`, title: t("took") }, chips(shown), more),
  ];
}

/** @type {(stage: Stage, number: number) => HTMLElement} */
function seatElement(stage, number) {
  const { scene, names, rules } = stage;
  const seat = scene.seats[number];
  const moving = scene.phase !== "over" && scene.player === number;
  const laid = scene.phase === "over" ? 0 : seat.laid - seat.penalty; // After the round, the total includes it.
  const progress = shareOfTarget(seat.score, rules);
  const name = names[number].replace(new RegExp(` ${seatSign(number)}$`), ""); // The badge has the sign.
  return el(
    "div",
    { class: `seat seat-${number}${moving ? " moving" : ""}`, "data-seat": number, "--progress": progress },
    el("span", { class: "who", title: names[number] }, badge(number), el("span", { class: "name" }, name)),
    el("span", { class: "score", title: t("sheet.score") }, plain(seat.score)),
    el("span", { class: "laid", title: t("sheet.laid") }, laid !== 0 && signed(laid)),
    number > 0 && el("span", { class: "held" }, heldCards(stage, number)),
  );
}

/** @param {Meld & {index: number, names: string[]}} meld */
function meldElement({ cards, owners, index, names }) {
  const label = cards.map((card, i) => `${cardName(card)} (${names[owners[i]]})`).join(", ");
  const laid = cards.map((card, i) => {
    const node = cardElement(card, "span", { title: `${cardName(card)} · ${names[owners[i]]}` });
    node.append(el("span", { class: `owner seat-${owners[i]}` }, seatSign(owners[i])));
    return node;
  });
  const data = { "data-act": "lay", "data-meld": index, "data-key": `meld-${index}`, "data-zone": `meld-${index}` };
  return el("button", { class: "meld", "aria-label": `${t("meld")}: ${label}`, ...data }, laid);
}

/**
 * What a tap on the card at this depth asks for. The server says whether it is allowed.
 * @param {number} depth
 * @param {Rules} rules
 */
function sourceAt(depth, { pile_draw: mode }) {
  if (mode === "all") return "pile";
  if (depth === 1) return "top";
  return mode === "deep" ? String(depth) : "pile";
}

/** @param {number} count */
function stockElement(count) {
  const data = { "data-act": "draw", "data-source": "stock", "data-key": "stock" };
  return el(
    "button",
    { ...data, class: !count && "empty", "aria-label": `${t("stock")}: ${t("cards", { count })}` },
    cardBack(),
    el("span", { class: "left" }, count),
  );
}

/** @param {Stage} stage */
function drawSupply({ scene, rules }) {
  refresh($("#stock"), [scene.stock], stockElement);
  const cards = scene.pile.map((card, place) => ({ card, key: `pile-${place}` }));
  refresh($("#pile .fan"), cards, ({ card, key }) =>
    cardElement(card, "button", { "data-act": "pile", "data-key": key }),
  );
  $("#pile .fan").dataset.empty = t("pile");
  for (const [place, node] of all("#pile .card").entries()) node.dataset.source = sourceAt(cards.length - place, rules);
}

/** @param {Stage} stage */
function roundText({ scene, rules, practice }) {
  const values = { round: scene.round, most: rules.max_rounds, target: rules.target };
  if (practice) return t("practice.round", values);
  return t(rules.max_rounds - scene.round < FEW_ROUNDS ? "round_of_most" : "round_of", values);
}

/** @param {Stage} stage */
export function drawBoard(stage) {
  const { scene, names } = stage;
  const [own, ...others] = scene.seats.map((_, number) => seatElement(stage, number));
  const melds = scene.melds.map((meld, index) => ({ ...meld, index, names }));
  $("#round").textContent = roundText(stage);
  $("#seats").dataset.count = String(others.length);
  fill($("#seats"), others);
  fill($("#me"), own);
  refresh($("#melds"), melds, meldElement);
  drawSupply(stage);
  drawHand(scene.hand, stage.handKey);
  markPickedUp(stage.pickedUp ?? []);
  $("#hand").classList.toggle("crowded", scene.hand.length >= CROWDED_HAND);
  fitBoard();
}
