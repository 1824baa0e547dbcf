// Draws a `stage`: the `scene`, with the match's `rules`, seat `names`, `rounds` and `log`.

import { cardBack, cardElement, cardName, chips } from "./cards.js";
import { $, all, el, fill } from "./dom.js";
import { fitFan, fitMelds } from "./fit.js";
import { drawHand } from "./hand.js";
import { plain, signed, t } from "./words.js";

const LOOSEST_HAND = 0.74;
const LOOSEST_PILE = 0.5;
const CROWDED_HAND = 19;
const FEW_CARDS = 2;
const MOST_BACKS = 8;

/** A seat's colour with its sign, so that the colour is never the only clue. */
export const badge = (seat) => el("span", { class: `badge seat-${seat}`, "aria-hidden": "true" }, seat || "★");

function seatElement({ scene, names, rules }, number) {
  const seat = scene.seats[number];
  const moving = scene.phase !== "over" && scene.player === number;
  const progress = Math.min(Math.max(seat.score / rules.target, 0), 1);
  return el("div", { class: `seat seat-${number}${moving ? " moving" : ""}`, "data-seat": number, "--progress": progress },
    badge(number),
    el("span", { class: "name" }, names[number]),
    el("span", { class: "score", title: t("sheet.score") }, plain(seat.score)),
    el("span", { class: "laid", title: t("sheet.laid") }, signed(seat.laid - seat.penalty || "")),
    number > 0 && el("span", { class: "held" },
      el("span", { class: `count${seat.size <= FEW_CARDS ? " few" : ""}`, role: "img", "aria-label": t("cards", { count: seat.size }) },
        seat.size),
      el("span", { class: "backs" }, Array.from({ length: Math.min(seat.size - 1, MOST_BACKS) }, () => el("i"))),
      el("span", { class: "shown", "data-zone": `seat-${number}`, title: t("took") }, chips(seat.shown))));
}

function meldElement({ cards, owners }, index, names) {
  const label = cards.map((card, i) => `${cardName(card)} (${names[owners[i]]})`).join(", ");
  const laid = cards.map((card, i) => {
    const node = cardElement(card, "span", { title: `${cardName(card)} · ${names[owners[i]]}` });
    node.append(el("span", { class: `owner seat-${owners[i]}` }, owners[i] || "★"));
    return node;
  });
  const data = { "data-act": "lay", "data-meld": index, "data-key": `meld-${index}`, "data-zone": `meld-${index}` };
  return el("button", { class: "meld", "aria-label": `${t("meld")}: ${label}`, ...data }, laid);
}

/** What a tap on the card at this depth asks for. The server says whether it is allowed. */
function sourceAt(depth, mode) {
  if (mode === "all") return "pile";
  if (depth === 1) return "top";
  return mode === "deep" ? String(depth) : "pile";
}

function drawSupply({ scene, rules }) {
  const stock = { "data-act": "draw", "data-source": "stock", "data-key": "stock", class: scene.stock ? "" : "empty" };
  fill($("#stock"), el("button", { ...stock, "aria-label": `${t("stock")}: ${t("cards", { count: scene.stock })}` },
    cardBack(), el("span", { class: "left" }, scene.stock)));
  const cards = scene.pile.map((card, place) => {
    const source = sourceAt(scene.pile.length - place, rules.pile_draw);
    return cardElement(card, "button", { "data-act": "pile", "data-source": source, "data-key": `pile-${place}` });
  });
  fill($("#pile"), el("div", { class: "fan", "data-zone": "pile", "data-act": "pile", "data-empty": t("pile") }, cards));
}

export function fitBoard() {
  fitFan($("#hand"), LOOSEST_HAND);
  for (const fan of all("#pile .fan")) fitFan(fan, LOOSEST_PILE);
  fitMelds($("#melds"));
}

export function drawBoard(stage) {
  const { scene, rules, names } = stage;
  $("#round").textContent = t("round_of", { round: scene.round, target: rules.target });
  $("#seats").dataset.count = rules.players - 1;
  fill($("#seats"), scene.seats.map((_, number) => number > 0 && seatElement(stage, number)));
  fill($("#me"), seatElement(stage, 0));
  fill($("#melds"), scene.melds.map((meld, index) => meldElement(meld, index, names)));
  drawSupply(stage);
  drawHand(scene.hand);
  $("#hand").classList.toggle("crowded", scene.hand.length >= CROWDED_HAND);
  fitBoard();
}
