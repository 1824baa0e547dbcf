// Sizes that depend on how many cards there are.

import { $, all, find } from "../base/dom.js";
import { t } from "../base/words.js";

const FULL_FACE_WIDTH = 92; // As in cards.css.
const SMALLEST_MELD_CARD = 30;
const SHRINK = 0.94;

// Steps from one card to the next, as shares of a card's width. The tightest are the least that show its index.
const TIGHTEST = { full: 0.3, bold: 0.42 };
const LOOSEST_HAND = 0.74;
const LOOSEST_PILE = 0.5;

/** @param {string} area */
const cardWidth = (area) => find(`${area} .card`)?.offsetWidth ?? 0;

/** @param {HTMLElement} node */
const overflows = (node) => node.scrollHeight > node.clientHeight || node.scrollWidth > node.clientWidth;

/**
 * Overlap a fan's cards to fill its width, in as few rows of equal length as will do.
 * @param {string} selector
 * @param {number} loosest
 */
function fitFan(selector, loosest) {
  const fan = $(selector);
  const count = fan.children.length;
  if (!count) return;
  const width = cardWidth(selector);
  const room = fan.clientWidth - width;
  const tightest = width * TIGHTEST[width >= FULL_FACE_WIDTH ? "full" : "bold"];
  const rows = Math.ceil(count / Math.max(1, Math.floor(room / tightest) + 1));
  const columns = Math.ceil(count / rows);
  fan.style.setProperty("--columns", String(columns));
  fan.style.setProperty("--step", `${Math.min(width * loosest, room / Math.max(columns - 1, 1))}px`);
}

/** Shrink the melds until all are in sight, but not past the smallest readable size. */
function fitMelds() {
  const area = $("#melds");
  area.style.removeProperty("--card");
  let width = cardWidth("#melds");
  while (overflows(area) && width > SMALLEST_MELD_CARD) {
    width = Math.max(Math.floor(width * SHRINK), SMALLEST_MELD_CARD);
    area.style.setProperty("--card", `${width}px`);
  }
}

function fitCards() {
  fitFan("#hand", LOOSEST_HAND);
  fitFan("#pile .fan", LOOSEST_PILE);
  fitMelds();
}

/**
 * Leave out the known cards that a seat's box has no room for, behind a button that says how many they are.
 * @param {HTMLElement} box
 */
function foldKnownCards(box) {
  const more = /** @type {HTMLElement} */ (box.lastElementChild);
  const chips = [...box.querySelectorAll(".chip")];
  for (let count = 1; overflows(box) && count <= chips.length; count++) {
    chips[chips.length - count].classList.add("left-out");
    more.hidden = false;
    more.textContent = `+${count}`;
    more.ariaLabel = t("known.more", { count });
  }
}

function unfoldKnownCards() {
  for (const chip of all("#seats .left-out")) chip.classList.remove("left-out");
  for (const more of all("#seats .more")) more.hidden = true;
}

/**
 * If the melds find no room, all cards are cut down to their upper part, and next the known cards are folded away.
 * Only after that do the melds scroll.
 */
export function fitBoard() {
  const isFull = () => all("#melds:not(:empty), #table, body").some(overflows);
  $("#table").classList.remove("tight", "folded");
  unfoldKnownCards();
  fitCards();
  if (!isFull()) return;
  $("#table").classList.add("tight");
  fitCards();
  if (!isFull()) return;
  $("#table").classList.add("folded");
  all("#seats .shown").forEach(foldKnownCards);
  fitCards();
}
