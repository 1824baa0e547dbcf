// A position that the person enters card by card.

/**
 * A place that cards can be put in. Each card has the seat that `seat` named when it was put there.
 * @typedef {{seat: number, cards: {card: Card, owner: number}[]}} Zone
 */

const MOST_SEATS = 8;
const USUAL_HAND = 7;

/** @type {(seat?: number) => Zone} */
const emptyZone = (seat = 0) => ({ seat, cards: [] });

/** @param {Zone} zone */
const cardsOf = ({ cards }) => cards.map(({ card }) => card);

export class EnteredPosition {
  constructor() {
    this.hand = emptyZone();
    this.pile = emptyZone();
    /** @type {Zone[]} */
    this.melds = [];
    this.seats = Array.from({ length: MOST_SEATS }, (_, seat) => ({
      size: USUAL_HAND,
      score: 0,
      known: emptyZone(seat),
    }));
    this.phase = "draw";
    this.firstTurn = false;
    this.active = this.hand;
  }

  addMeld() {
    this.active = this.melds.find(({ cards }) => !cards.length) ?? emptyZone();
    if (!this.melds.includes(this.active)) this.melds.push(this.active);
  }

  /**
   * In a meld, the card after a joker is the one that it stands for.
   * @param {Card} card
   */
  add(card) {
    const { cards, seat } = this.active;
    const last = cards.at(-1);
    if (last?.card !== "*" || !this.melds.includes(this.active)) cards.push({ card, owner: seat });
    else if (card !== "*") last.card += card;
  }

  /**
   * Hand the cards of seats that are no longer there to the last one that is.
   * @param {number} players
   */
  keepSeats(players) {
    for (const meld of this.melds) {
      meld.seat = Math.min(meld.seat, players - 1);
      for (const laid of meld.cards) laid.owner = Math.min(laid.owner, players - 1);
    }
    if (this.active.seat >= players) this.active = this.hand;
  }

  /**
   * As `View.from_dict` takes it.
   * @param {Rules} rules
   */
  toView(rules) {
    const seats = this.seats.slice(0, rules.players);
    const melds = this.melds.filter(({ cards }) => cards.length > 0);
    return {
      rules,
      hand: cardsOf(this.hand),
      pile: cardsOf(this.pile),
      melds: melds.map((meld) => ({ cards: cardsOf(meld), owners: meld.cards.map(({ owner }) => owner) })),
      hand_sizes: seats.map(({ size }, seat) => (seat ? size : this.hand.cards.length)),
      known: seats.map(({ known }) => cardsOf(known)),
      scores: seats.map(({ score }) => score),
      first_turn: seats.map((_, seat) => this.firstTurn && seat === 0),
      phase: this.phase,
    };
  }
}
