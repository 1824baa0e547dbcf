// Draws a `stage`: the `scene`, with the match's `rules`, seat `names`, `rounds` and `log`.

import { cardBack, cardElement, cardName, chips } from "./cards.js";
import { $, el, fill, refresh } from "./dom.js";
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
  return el(
    "div",
    { class: `seat seat-${number}${moving ? " moving" : ""}`, "data-seat": number, "--progress": progress },
    badge(number),
    el("span", { class: "name" }, names[number]),
    el("span", { class: "score", title: t("sheet.score") }, plain(seat.score)),
    el("span", { class: "laid", title: t("sheet.laid") }, signed(seat.laid - seat.penalty || "")),
    number > 0 &&
      el(
        "span",
        { class: "held" },
        el(
          "span",
          {
            class: `count${seat.size <= FEW_CARDS ? " few" : ""}`,
            role: "img",
            "aria-label": t("cards", { count: seat.size }),
          },
          seat.size,
        ),
        el(
          "span",
          { class: "backs" },
          Array.from({ length: Math.min(seat.size - 1, MOST_BACKS) }, () => el("i")),
        ),
        el("span", { class: "shown", "data-zone": `seat-${number}`, title: t("took") }, chips(seat.shown)),
      ),
  );
}

function meldElement({ cards, owners, index, names }) {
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

function stockElement(count) {
  const data = { "data-act": "draw", "data-source": "stock", "data-key": "stock" };
  return el(
    "button",
    { ...data, class: !count && "empty", "aria-label": `${t("stock")}: ${t("cards", { count })}` },
    cardBack(),
    el("span", { class: "left" }, count),
  );
}

function drawSupply({ scene, rules }) {
  refresh($("#stock"), [scene.stock], stockElement);
  const pile = $("#pile .fan");
  const cards = scene.pile.map((card, place) => [card, place]);
  refresh(pile, cards, ([card, place]) =>
    cardElement(card, "button", { "data-act": "pile", "data-key": `pile-${place}` }),
  );
  pile.dataset.empty = t("pile");
  for (const [, place] of cards) pile.children[place].dataset.source = sourceAt(cards.length - place, rules.pile_draw);
}

export function fitBoard() {
  fitFan($("#hand"), LOOSEST_HAND);
  fitFan($("#pile .fan"), LOOSEST_PILE);
  fitMelds($("#melds"));
}

export function drawBoard(stage) {
  const { scene, rules, names } = stage;
  $("#round").textContent = t("round_of", { round: scene.round, target: rules.target });
  $("#seats").dataset.count = rules.players - 1;
  fill(
    $("#seats"),
    scene.seats.map((_, number) => number > 0 && seatElement(stage, number)),
  );
  fill($("#me"), seatElement(stage, 0));
  refresh(
    $("#melds"),
    scene.melds.map((meld, index) => ({ ...meld, index, names })),
    meldElement,
  );
  drawSupply(stage);
  drawHand(scene.hand);
  $("#hand").classList.toggle("crowded", scene.hand.length >= CROWDED_HAND);
  fitBoard();
}
