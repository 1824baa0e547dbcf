// The parts of the form for a position: the places for cards, the seats' numbers, and the keys that add cards.

import { el, fill, svg } from "../base/dom.js";
import { seatSign, t } from "../base/words.js";
import { RANKS, cardName, chip } from "../board/cards.js";
import { picker } from "../dialogs/dialog.js";

/** @import { EnteredPosition, Zone } from "./entered.js" */
/** @typedef {{position: EnteredPosition, players: number, redraw: () => void}} Form */

const SUITS = ["C", "D", "H", "S"];

/** @param {number} seat */
const seatName = (seat) => (seat ? t("player", { sign: seatSign(seat) }) : t("you"));

/**
 * A tap on its name sends the keys' cards here, and a tap on a card takes that away.
 * @type {(form: Form, zone: Zone, key: string, label: string, more?: Child) => HTMLElement}
 */
function zoneField({ position, redraw }, zone, key, label, more) {
  const activate = () => {
    position.active = zone;
    redraw();
  };
  const cards = zone.cards.map(({ card, owner }, place) => {
    const remove = () => zone.cards.splice(place, 1);
    const name = t("own.remove", { card: cardName(card) });
    return el("button", { class: `entered seat-${owner}`, "aria-label": name, onclick: remove }, chip(card));
  });
  const pressed = String(position.active === zone);
  const name = el("button", { class: "name", "data-key": key, "aria-pressed": pressed }, label);
  return el("div", { class: "zone", "data-field": key, onclick: activate }, name, more, cards);
}

/** @type {(label: string, value: number, onChange: (value: number) => unknown) => HTMLElement} */
function numberField(label, value, onChange) {
  const input = el("input", { type: "number", value });
  input.addEventListener("input", () => onChange(input.valueAsNumber));
  return el("label", {}, label, input);
}

/** @type {(form: Form, meld: Zone, index: number) => HTMLElement} */
function meldField(form, meld, index) {
  const seats = Array.from({ length: form.players }, (_, seat) =>
    el("option", { selected: seat === meld.seat }, seatName(seat)),
  );
  const owner = el("select", { "aria-label": t("own.laid_by"), "data-key": `owner-${index}` }, seats);
  owner.addEventListener("click", (event) => event.stopPropagation()); // Redrawing would close it.
  owner.addEventListener("change", () => {
    meld.seat = owner.selectedIndex;
    form.position.active = meld;
    form.redraw();
  });
  return zoneField(form, meld, `meld-${index}`, t("own.laid_by"), owner);
}

/** @type {(form: Form, number: number) => Child} */
function seatFields(form, number) {
  const seat = form.position.seats[number];
  const size = number > 0 && numberField(t("own.cards"), seat.size, (value) => (seat.size = value));
  const score = numberField(t("sheet.score"), seat.score, (value) => (seat.score = value));
  return [
    el("div", { class: `numbers seat-${number}` }, el("b", {}, seatName(number)), size, score),
    number > 0 && zoneField(form, seat.known, `known-${number}`, t("own.known")),
  ];
}

/** @type {(form: Form) => Child} */
function turnFields({ position }) {
  const first = el("input", { type: "checkbox", checked: position.firstTurn });
  first.addEventListener("change", () => (position.firstTurn = first.checked));
  const phase = picker({
    name: "phase",
    legend: t("own.turn"),
    values: ["draw", "play"],
    label: (value) => t(`own.phase.${value}`),
    chosen: position.phase,
    onPick: (value) => (position.phase = value),
  });
  return [phase, el("label", { class: "switch" }, first, t("own.first_turn"))];
}

/** @type {(form: Form) => Child} */
export function positionFields(form) {
  const { position, players, redraw } = form;
  const addMeld = () => {
    position.addMeld();
    redraw();
  };
  return [
    el("small", {}, t("own.how")),
    zoneField(form, position.hand, "hand", t("hand")),
    zoneField(form, position.pile, "pile", t("own.pile")),
    position.melds.length > 0 && el("small", {}, t("own.how_meld")),
    position.melds.map((meld, index) => meldField(form, meld, index)),
    el("button", { class: "button", "data-key": "add-meld", onclick: addMeld }, t("own.add_meld")),
    turnFields(form),
    Array.from({ length: players }, (_, number) => seatFields(form, number)),
  ];
}

/**
 * One suit at a time, so that each key is large enough for a finger.
 * @param {(card: Card) => void} onCard
 */
export function cardKeys(onCard) {
  const keys = el("div", { class: "keys" });
  /** @param {string} shown */
  function showSuit(shown) {
    const suits = SUITS.map((suit) => {
      const state = { "aria-label": t(`suit.${suit}`), "aria-pressed": String(suit === shown), "data-key": suit };
      const symbol = el("span", { class: `chip suit-${suit}` }, svg("svg", {}, svg("use", { href: `#${suit}` })));
      return el("button", { ...state, onclick: () => showSuit(suit) }, symbol);
    });
    const cards = [...Array.from(RANKS, (rank) => rank + shown), "*"];
    const cardButtons = cards.map((card) => el("button", { onclick: () => onCard(card) }, chip(card)));
    fill(keys, el("div", { class: "suits" }, suits), el("div", { class: "ranks" }, cardButtons));
  }
  showSuit(SUITS[0]);
  return keys;
}
