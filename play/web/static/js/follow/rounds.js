// What the person tells between the rounds of a real game: the points left in the hands, and the next deal.

import { el, fill, find } from "../base/dom.js";
import { numberInput } from "../base/numbers.js";
import { realName, t } from "../base/words.js";
import { badge } from "../board/board.js";
import { chips } from "../board/cards.js";
import { JOKER, Keypad, copiesOf } from "../board/keypad.js";
import { clearNotice, notice, picker, showDialog } from "../dialogs/dialog.js";
import { enteredCard, seatsOf } from "../position/fields.js";

const MOST_POINTS = 9999;

/** @type {(state: FollowedState, onCount: (held: number[]) => unknown) => void} */
export function askCount({ scene, uncounted }, onCount) {
  /** @type {(number | string)[]} */
  const typed = uncounted.map(() => "");
  const lines = uncounted.map((seat, place) => {
    const { size, shown } = scene.seats[seat];
    const input = numberInput({ autofocus: place === 0 }, (value) => (typed[place] = value));
    const about = el("small", {}, t("cards", { count: size }), " ", chips(shown));
    return el("label", { class: "numbers" }, badge(seat), el("span", {}, realName(seat), " ", about), input);
  });

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    // People say both "35" and "minus 35" of the same hand.
    const held = typed.map((value) => (typeof value === "number" ? Math.abs(value) : Infinity));
    const wrong = held.findIndex((points) => points > MOST_POINTS);
    if (wrong < 0) return onCount(held);
    notice(t("follow.no_count", { name: realName(uncounted[wrong]) }));
    lines[wrong].focus();
  }

  const form = el("form", { id: "count", class: "position", onsubmit }, el("p", {}, t("follow.ask.count")), lines);
  const submit = el("button", { class: "main", type: "submit", form: "count" }, t("follow.count"));
  showDialog("count", t("sheet.title", { round: scene.round }), form, submit);
}

/** The first cards that are tapped fill the hand, and the next is the one that was turned up. */
class Deal {
  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
    /** @type {Card[]} */
    this.hand = [];
    /** @type {Card[]} */
    this.pile = [];
  }

  get missing() {
    return Number(this.rules.hand_size) - this.hand.length;
  }

  /**
   * A card of which all copies are there already is taken away instead.
   * @param {Card} card
   */
  tap(card) {
    const copies = card === JOKER ? this.rules.jokers : Number(this.rules.decks);
    if (copiesOf([...this.hand, ...this.pile], card) === copies) {
      this.hand = this.hand.filter((other) => other !== card);
      this.pile = this.pile.filter((other) => other !== card);
    } else if (this.missing) this.hand.push(card);
    else this.pile = [card];
  }

  /**
   * As `View.from_dict` takes it.
   * @param {number} player The seat that begins.
   */
  toView(player) {
    const { rules, hand, pile } = this;
    const seats = seatsOf(rules);
    return { rules, hand, pile, player, hand_sizes: seats.map(() => hand.length), first_turn: seats.map(() => true) };
  }
}

/** @type {(rules: Rules, begins: number, onDeal: (view: object) => Promise<unknown>) => void} */
export function askDeal(rules, begins, onDeal) {
  const deal = new Deal(rules);
  const zones = el("div", { class: "position" });
  const question = el("p", { role: "status" });
  const keypad = new Keypad((card) => {
    deal.tap(card);
    redraw();
    find("#dialog .zone.next")?.scrollIntoView({ block: "nearest" });
  });

  /** @type {(key: "hand" | "pile", label: string, isNext: boolean) => HTMLElement} */
  function zone(key, label, isNext) {
    const cards = deal[key].map((card, place) => enteredCard(card, 0, () => deal[key].splice(place, 1)));
    const attributes = { class: isNext ? "zone next" : "zone", "data-field": key, onclick: redraw };
    return el("div", attributes, el("span", { class: "name" }, label), cards);
  }

  function whatIsMissing() {
    if (deal.missing) return t("follow.ask.hand", { count: deal.missing });
    return deal.pile.length ? "" : t("follow.ask.turned_up");
  }

  function redraw() {
    clearNotice();
    fill(question, whatIsMissing() || t("follow.ask.begins"));
    fill(zones, zone("hand", t("hand"), deal.missing > 0), zone("pile", t("follow.turned_up"), !deal.missing));
    keypad.show({ rules, chosen: [...deal.hand, ...deal.pile] });
    begin.classList.toggle("dim", Boolean(whatIsMissing()));
  }

  let player = begins;
  const starter = picker({
    name: "begins",
    legend: t("follow.begins"),
    values: seatsOf(rules),
    label: (seat) => (seat && rules.players > 3 ? String(seat) : realName(seat)),
    chosen: player,
    onPick: (seat) => (player = seat),
  });
  const begin = el("button", { class: "main" }, t("follow.begin"));
  begin.addEventListener("click", async () => {
    if (whatIsMissing()) return notice(whatIsMissing());
    begin.disabled = true;
    await onDeal(deal.toView(player));
    begin.disabled = false;
  });
  redraw();
  showDialog("deal", t("follow.deal"), [question, zones, starter], [keypad.element, begin]);
}
