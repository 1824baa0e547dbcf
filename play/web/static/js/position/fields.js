// The parts of the form for a position: the places for cards, the turn so far, and each seat's numbers.

import { el } from "../base/dom.js";
import { numberInput } from "../base/numbers.js";
import { realName, t } from "../base/words.js";
import { cardName, chip } from "../board/cards.js";
import { copiesOf, cycled } from "../board/keypad.js";
import { picker } from "../dialogs/dialog.js";
import { drawsUnder } from "./entered.js";

/** @import { EnteredPosition, Zone } from "./entered.js" */
/** @typedef {{position: EnteredPosition, rules: Rules, redraw: () => void}} Form */

/** @param {Rules} rules */
export const seatsOf = ({ players }) => Array.from({ length: players }, (_, seat) => seat);

/** @type {(card: Card, owner: number, onRemove: () => unknown) => HTMLElement} */
export function enteredCard(card, owner, onRemove) {
  const name = t("own.remove", { card: cardName(card) });
  return el("button", { class: `entered seat-${owner}`, "aria-label": name, onclick: onRemove }, chip(card));
}

/**
 * A tap on its name sends the keys' cards here, and a tap on a card takes that away.
 * @type {(form: Form, zone: Zone, key: string, label: string, more?: Child) => HTMLElement}
 */
function zoneField({ position, redraw }, zone, key, label, more) {
  const activate = () => {
    position.active = zone;
    redraw();
  };
  const cards = zone.cards.map(({ card, owner }, place) => enteredCard(card, owner, () => zone.cards.splice(place, 1)));
  const pressed = String(position.active === zone);
  const name = el("button", { class: "name", "data-key": key, "aria-pressed": pressed }, label);
  return el("div", { class: "zone", "data-field": key, onclick: activate }, name, more, cards);
}

/** @type {(label: string, key: string, checked: boolean, onChange: (checked: boolean) => unknown) => HTMLElement} */
function switchField(label, key, checked, onChange) {
  const box = el("input", { type: "checkbox", "data-key": key, checked });
  box.addEventListener("change", () => onChange(box.checked));
  return el("label", { class: "switch" }, box, label);
}

/** @type {(form: Form, attributes: Attributes, chosen: number, onPick: (seat: number) => void) => HTMLElement} */
function seatMenu({ rules, redraw }, attributes, chosen, onPick) {
  const seats = seatsOf(rules).map((seat) => el("option", { selected: seat === chosen }, realName(seat)));
  const menu = el("select", attributes, seats);
  menu.addEventListener("click", (event) => event.stopPropagation()); // Redrawing would close it.
  menu.addEventListener("change", () => {
    onPick(menu.selectedIndex);
    redraw();
  });
  return menu;
}

/** @type {(form: Form, meld: Zone, index: number) => HTMLElement} */
function meldField(form, meld, index) {
  const owner = seatMenu(form, { "aria-label": t("own.laid_by"), "data-key": `owner-${index}` }, meld.seat, (seat) => {
    meld.seat = seat;
    form.position.active = meld;
  });
  return zoneField(form, meld, `meld-${index}`, t("own.laid_by"), owner);
}

/** @type {(form: Form, number: number) => Child} */
function openedQuestion({ position }, number) {
  const seat = position.seats[number];
  return picker({
    name: `opened-${number}`,
    legend: t("own.opened"),
    values: ["yes", "no"],
    label: t,
    chosen: { true: "yes", false: "no", null: "" }[`${seat.opened}`],
    onPick: (answer) => (seat.opened = answer === "yes"),
  });
}

/** @type {(form: Form, number: number) => Child} */
function seatFields(form, number) {
  const { position, rules } = form;
  const seat = position.seats[number];
  const size = numberInput({ value: seat.size }, (value) => (seat.size = value));
  // A total can be negative, and a phone's keys for digits have no minus.
  const score = numberInput({ value: seat.score, inputmode: "text" }, (value) => (seat.score = value));
  const firstTurn = switchField(t("own.first_turn"), `first-${number}`, seat.firstTurn, (on) => (seat.firstTurn = on));
  return el(
    "div",
    { class: `position seat-${number}`, role: "group", "aria-label": realName(number) },
    el(
      "div",
      { class: "numbers" },
      el("b", {}, realName(number)),
      number > 0 && el("label", {}, t("own.cards"), size),
      el("label", {}, t("sheet.score"), score),
    ),
    number > 0 && zoneField(form, seat.known, `known-${number}`, t("own.known")),
    Boolean(rules.quiet_first_turn) && firstTurn,
    position.mustAskOpened(number, rules) && openedQuestion(form, number),
  );
}

/**
 * The mover's cards, among which the person marks those that the draw's duty or ban is about.
 * @type {(form: Form) => Child}
 */
function takenField({ position, rules, redraw }) {
  const obligation = position.obligation(rules);
  const held = position.moversCards();
  const cards = held.map((card, place) => {
    const onclick = () => {
      const kept = obligation === "all" ? position.taken : position.taken.filter((other) => other === card);
      position.taken = cycled(kept, card, ["all", "ban"].includes(obligation ?? "") ? copiesOf(held, card) : 1);
      redraw();
    };
    const pressed = String(copiesOf(held.slice(0, place), card) < copiesOf(position.taken, card));
    return el(
      "button",
      { class: "entered", "data-key": `taken-${place}`, "aria-pressed": pressed, onclick },
      chip(card),
    );
  });
  return [el("small", {}, t(`own.taken.${obligation}`)), el("div", { class: "taken" }, cards)];
}

/** @type {(form: Form) => Child} */
function turnFields(form) {
  const { position, rules, redraw } = form;
  /** @param {Partial<EnteredPosition>} values */
  const change = (values) => {
    Object.assign(position, values);
    redraw();
  };
  const mover = seatMenu(form, { "data-key": "player" }, position.player, (seat) => (position.player = seat));
  const draw = picker({
    name: "draw",
    legend: t("own.draw"),
    values: drawsUnder(rules),
    label: (value) => t(value === "pile" && rules.pile_draw === "deep" ? "own.draw.deep" : `own.draw.${value}`),
    chosen: position.draw,
    onPick: (value) => change({ draw: value, settled: false, taken: [] }),
  });
  const obligation = position.obligation(rules);
  return [
    el("label", { class: "switch" }, t("own.turn"), mover),
    draw,
    obligation &&
      switchField(t(`own.settled.${obligation}`), "settled", position.settled, (on) => change({ settled: on })),
    position.needsTaken(rules) && takenField(form),
  ];
}

/** @type {(form: Form) => Child} */
export function positionFields(form) {
  const { position, rules, redraw } = form;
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
    seatsOf(rules).map((number) => seatFields(form, number)),
  ];
}
