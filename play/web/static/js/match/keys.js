// Keyboard play. A letter asks for its move whether or not it is allowed, so that the table can say why not.

import { $, all, closest } from "../base/dom.js";
import { KEY_ROWS } from "../board/keypad.js";
import { dialogIsOpen } from "../dialogs/dialog.js";
import { tip, undo } from "../playing.js";
import { discard, draw, layOff, meld } from "./moves.js";

const SHORTCUTS = [
  { key: "D", label: "do.stock", action: () => draw("stock") },
  { key: "T", label: "button.top", action: () => draw("top") },
  { key: "P", label: "button.pile", action: () => draw("pile") },
  { key: "M", label: "button.meld", action: meld },
  { key: "L", label: "keys.lay", action: () => layOff() },
  { key: "X", label: "button.discard", action: discard },
  { key: "U", label: "button.undo", action: undo },
  { key: "H", label: "button.tip", action: tip },
  { key: "S", label: "sort", action: () => $('[data-act="sort"]').click() },
  { key: "F", label: "fullscreen", action: () => $('[data-act="fullscreen"]').click() },
];

/** For the help. */
export const KEYS = [
  { key: "← → ↑ ↓", label: "keys.move" },
  { key: "␣", label: "keys.select" },
  { key: "Esc", label: "keys.clear" },
  ...SHORTCUTS,
];

const KEYPAD_ROWS = KEY_ROWS.map((suit) => `.keypad #keypad [data-row="${suit}"]`);
const ROWS = ["#melds .meld", "#supply button", "body:not(.keypad) #hand .card", ...KEYPAD_ROWS];
/** @type {Record<string, number>} */
const SIDEWAYS = { ArrowLeft: -1, ArrowRight: 1 };
/** @type {Record<string, number>} */
const UPRIGHT = { ArrowUp: -1, ArrowDown: 1 };

/** @param {string} key */
function moveFocus(key) {
  /** @param {HTMLElement} node */
  const hasFocus = (node) => node === document.activeElement;
  const rows = ROWS.map(all).filter((nodes) => nodes.length);
  const row = rows.findIndex((nodes) => nodes.some(hasFocus));
  if (row < 0) return rows.at(-1)?.[0].focus();
  if (key in UPRIGHT) return rows[row + UPRIGHT[key]]?.[0].focus();
  const nodes = rows[row];
  nodes.at((nodes.findIndex(hasFocus) + SIDEWAYS[key]) % nodes.length)?.focus();
}

/** @param {{escape: () => void, help: () => void, step: (by: number) => void}} actions */
export function listenToKeys({ escape, help, step }) {
  addEventListener("keydown", (event) => {
    const { key } = event;
    if (dialogIsOpen() || event.ctrlKey || event.metaKey || event.altKey || closest(event.target, "input")) return;
    const shortcut = SHORTCUTS.find((each) => each.key === key.toUpperCase());
    if (key in SIDEWAYS && document.body.dataset.turn === "replay") step(SIDEWAYS[key]);
    else if (key in SIDEWAYS || key in UPRIGHT) moveFocus(key);
    else if (key === "Escape") escape();
    else if (key === "?") help();
    else if (shortcut && !event.repeat) shortcut.action();
    else return;
    event.preventDefault();
  });
}
