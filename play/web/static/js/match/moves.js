// What the taps and keys that make a move ask for. None makes a move that is final by accident.

import { closest } from "../base/dom.js";
import { t } from "../base/words.js";
import * as hand from "../board/hand.js";
import { askToEndRound, clearNotice, notice } from "../dialogs/dialog.js";
import { isPlaying, play, redrawControls } from "../playing.js";
import { openMatch } from "./game.js";

const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 30;
const MAKES_A_MOVE = "#controls [data-act], #supply, #melds, #tip .main, .choices, .saved, dialog footer";
const MAY_BE_REPEATED = '[data-act="undo"], .keys button';

/** @param {string} source */
export const draw = (source) => play({ verb: "draw", source });
export const meld = () => play({ verb: "meld", cards: hand.selected() });
export const discard = () => play({ verb: "discard", cards: hand.selected() });

/** @param {number} [index] Of the meld. Without it, any that takes the cards. */
export const layOff = (index) => play({ verb: "lay", cards: hand.selected(), meld: index });

/** @param {HTMLElement} node */
export function selectCard(node) {
  if (!isPlaying()) return;
  hand.toggle(node);
  clearNotice();
  redrawControls();
}

/**
 * A tap on the pile draws from it, and never discards.
 * @param {string} source
 */
export function tapPile(source) {
  if (document.body.dataset.turn === "play") notice(t("error.pile_tapped"));
  else draw(source);
}

/**
 * A lay-off can be taken back, unless it empties the hand.
 * @param {number} index
 */
export function tapMeld(index) {
  const state = openMatch()?.state;
  const cards = hand.selected();
  const fits = cards.some((card) => state?.fits[card]?.includes(index));
  const swaps = cards.some((card) => state?.scene.melds[index].cards.includes(`*${card}`));
  const goesOut = fits && !swaps && cards.length === state?.scene.hand.length;
  if (goesOut) askToEndRound(t("end.going_out"), () => layOff(index));
  else layOff(index);
}

/** The second half of a double tap would land on whatever the first brought up. Phones do not count taps for us. */
export function ignoreSecondTaps() {
  /** @type {MouseEvent | null} */
  let previous = null;
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    if (event.detail === 0) return; // From the keyboard.
    const soon = previous && event.timeStamp - previous.timeStamp < DOUBLE_TAP_MS;
    const near = previous && Math.hypot(event.x - previous.x, event.y - previous.y) < DOUBLE_TAP_PIXELS;
    const repeats = [previous, event].every((each) => closest(each?.target ?? null, MAY_BE_REPEATED));
    previous = event;
    if (!repeats && (event.detail > 1 || (soon && near)) && closest(event.target, MAKES_A_MOVE)) {
      event.stopPropagation();
      event.preventDefault();
    }
  };
  addEventListener("click", onClick, { capture: true });
}
