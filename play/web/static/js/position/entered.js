// A position that the person enters card by card.

import { isJoker } from "../board/cards.js";
import { copiesOf } from "../board/keypad.js";

/**
 * A place that cards can be put in. Each card has the seat that `seat` named when it was put there.
 * @typedef {{seat: number, cards: {card: Card, owner: number}[]}} Zone
 * @typedef {object} EnteredSeat
 * @property {number | string} size
 * @property {number | string} score
 * @property {Zone} known
 * @property {boolean} firstTurn
 * @property {boolean | null} opened The person's answer, for when the melds leave it in doubt.
 */

const MOST_SEATS = 8;
const USUAL_HAND = 7;
const REAL_CARDS_TO_OPEN = 2;

/** The keys of a view that the form has no fields for. A correction keeps them. */
const REMEMBERED = ["stock_outs", "penalties", "idle_turns", "discarded", "passed", "unlaid", "last_discard"];

/** @type {(cards?: Card[], seat?: number) => Zone} */
const zoneOf = (cards = [], seat = 0) => ({ seat, cards: cards.map((card) => ({ card, owner: seat })) });

/** @param {Zone} zone */
export const cardsOf = ({ cards }) => cards.map(({ card }) => card);

/**
 * Those of some cards that are among some others, copy for copy.
 * @type {(cards: Card[], others: Card[]) => Card[]}
 */
const within = (cards, others) =>
  cards.filter((card, place) => copiesOf(cards.slice(0, place), card) < copiesOf(others, card));

/**
 * The seats that could have opened a meld.
 * @param {Zone} meld
 */
function openers({ cards }) {
  const owners = cards.filter(({ card }) => !isJoker(card)).map(({ owner }) => owner);
  return [...new Set(owners)].filter((seat) => owners.filter((owner) => owner === seat).length >= REAL_CARDS_TO_OPEN);
}

/**
 * The draws that the rules have. Before the draw, it is `none`.
 * @param {Rules} rules
 */
export function drawsUnder({ pile_draw: mode, top_only: topOnly }) {
  return ["none", "stock", ...(mode === "all" ? [] : ["top"]), ...(topOnly ? [] : ["pile"])];
}

/**
 * If the draw's source is not known, a guess that brings the same duty.
 * @type {(view: SeatView, source?: string) => string}
 */
function drawIn({ phase, duty, top_taken: topTaken, pile, rules }, source) {
  if (phase === "draw") return "none";
  if (source) return ["stock", "top"].includes(source) ? source : "pile";
  if (topTaken.length || (duty?.cards.length && (rules.pile_draw === "top_or_all" || rules.top_only))) return "top";
  if (duty || !pile.length) return rules.top_only ? "top" : "pile";
  return "stock";
}

export class EnteredPosition {
  /** @param {object} [stored] What `toStored` gave. */
  constructor(stored) {
    this.hand = zoneOf();
    this.pile = zoneOf();
    /** @type {Zone[]} */
    this.melds = [];
    /** @type {EnteredSeat[]} */
    this.seats = Array.from({ length: MOST_SEATS }, (_, seat) => ({
      size: USUAL_HAND,
      score: 0,
      known: zoneOf([], seat),
      firstTurn: false,
      opened: null,
    }));
    this.player = 0;
    this.draw = "none";
    /** Whether the mover has since laid what the draw requires. */
    this.settled = false;
    /** @type {Card[]} The cards that the draw's duty or ban is about. */
    this.taken = [];
    /** @type {Record<string, unknown>} */
    this.remembered = {};
    Object.assign(this, stored);
    this.active = this.hand;
  }

  /**
   * @param {SeatView} view
   * @param {string} [source] Of this turn's draw.
   */
  static from(view, source) {
    const position = new EnteredPosition({
      hand: zoneOf(view.hand),
      pile: zoneOf(view.pile),
      melds: view.melds.map(({ cards, owners }) => ({
        seat: owners[0],
        cards: cards.map((card, place) => ({ card, owner: owners[place] })),
      })),
      player: view.player,
      draw: drawIn(view, source),
      settled: view.phase === "play" && !view.duty && !view.top_taken.length,
      taken: view.duty?.cards ?? view.top_taken,
      remembered: Object.fromEntries(REMEMBERED.map((key) => [key, view[key]])),
    });
    for (const [seat, size] of view.hand_sizes.entries()) {
      position.seats[seat] = {
        size,
        score: view.scores[seat],
        known: zoneOf(view.known[seat], seat),
        firstTurn: view.first_turn[seat],
        opened: view.opened[seat],
      };
    }
    return position;
  }

  toStored() {
    return { ...this, active: undefined };
  }

  addMeld() {
    this.active = this.melds.find(({ cards }) => !cards.length) ?? zoneOf();
    if (!this.melds.includes(this.active)) this.melds.push(this.active);
  }

  /**
   * In a meld, the card after a joker is the one that it stands for. A deck's only copy is taken away if it is there.
   * @param {Card} card
   * @param {Rules} rules
   */
  tap(card, rules) {
    const { cards, seat } = this.active;
    const last = cards.at(-1);
    const place = cards.findIndex((other) => other.card === card);
    if (last?.card === "*" && this.melds.includes(this.active)) last.card += isJoker(card) ? "" : card;
    else if (place >= 0 && rules.decks === 1 && !isJoker(card)) cards.splice(place, 1);
    else cards.push({ card, owner: seat });
  }

  /**
   * Give up what these rules have no room for. The cards of seats that are gone go to the last one that is left.
   * @param {Rules} rules
   */
  fit(rules) {
    const last = rules.players - 1;
    for (const meld of this.melds) {
      meld.seat = Math.min(meld.seat, last);
      for (const laid of meld.cards) laid.owner = Math.min(laid.owner, last);
    }
    if (this.active.seat > last) this.active = this.hand;
    this.player = Math.min(this.player, last);
    if (!drawsUnder(rules).includes(this.draw)) this.draw = "none";
    this.taken = within(this.taken, this.moversCards());
  }

  /** Those that the person can see. */
  moversCards() {
    return cardsOf(this.player ? this.seats[this.player].known : this.hand);
  }

  /**
   * What the draw brings: a duty, named as `duty_kind` names it, a `ban` on discarding the card, or nothing.
   * @param {Rules} rules
   */
  obligation(rules) {
    if (this.draw === "pile") return rules.pile_draw;
    if (this.draw !== "top") return null;
    if (rules.top_must_be_laid) return "top";
    return rules.pile_draw === "deep" ? "ban" : null;
  }

  /**
   * Whether the person must mark the cards that the obligation is about.
   * @param {Rules} rules
   */
  needsTaken(rules) {
    return !this.settled && ![null, "top_or_all"].includes(this.obligation(rules));
  }

  /**
   * Whether a seat has opened a meld, or null if the melds cannot tell: its cards may be lay-offs or swaps.
   * @param {number} seat
   */
  openedByMelds(seat) {
    const possible = this.melds.map(openers).filter((seats) => seats.includes(seat));
    if (!possible.length) return false;
    return possible.some((seats) => seats.length === 1) || null;
  }

  /**
   * @param {number} seat
   * @param {Rules} rules
   */
  mustAskOpened(seat, rules) {
    return Boolean(rules.layoff_needs_meld) && this.openedByMelds(seat) === null;
  }

  /**
   * The key of a text that asks for what is missing, if anything is.
   * @param {Rules} rules
   */
  problem(rules) {
    const seats = this.seats.slice(0, rules.players);
    if (!this.hand.cards.length) return "own.no_hand";
    if (this.draw === "stock" && !this.pile.cards.length) return "own.no_pile";
    if (this.needsTaken(rules) && !this.taken.length) return `own.taken.${this.obligation(rules)}`;
    const unanswered = seats.some(({ opened }, seat) => opened === null && this.mustAskOpened(seat, rules));
    return unanswered ? "own.no_opened" : null;
  }

  /**
   * As `View.from_dict` takes it.
   * @param {Rules} rules
   */
  toView(rules) {
    const seats = this.seats.slice(0, rules.players);
    const melds = this.melds.filter(({ cards }) => cards.length > 0);
    const owed = this.settled ? null : this.obligation(rules);
    const taken = this.needsTaken(rules) ? this.taken : [];
    return {
      ...this.remembered,
      rules,
      hand: cardsOf(this.hand),
      pile: cardsOf(this.pile),
      melds: melds.map((meld) => ({ cards: cardsOf(meld), owners: meld.cards.map(({ owner }) => owner) })),
      hand_sizes: seats.map(({ size }, seat) => (seat ? size : this.hand.cards.length)),
      known: seats.map(({ known }, seat) => (seat ? cardsOf(known) : this.ownKnownCards())),
      scores: seats.map(({ score }) => score),
      first_turn: seats.map(({ firstTurn }) => firstTurn),
      opened: seats.map(({ opened }, seat) => this.openedByMelds(seat) ?? opened ?? true),
      player: this.player,
      phase: this.draw === "none" ? "draw" : "play",
      progressed: this.draw === "stock" || (this.draw !== "none" && this.settled),
      duty: owed && owed !== "ban" ? { cards: taken } : null,
      top_taken: owed === "ban" ? taken : [],
    };
  }

  /** What the others have seen the person take. Only a correction knows of any. */
  ownKnownCards() {
    return within(cardsOf(this.seats[0].known), cardsOf(this.hand));
  }
}
