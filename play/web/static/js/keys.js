// Keyboard play. A letter presses the button that does the same.

import { $, all } from "./dom.js";

export const SHORTCUTS = {
  d: ["do.stock", '#stock [data-source="stock"]'],
  t: ["button.top", '#controls [data-source="top"]'],
  p: ["button.pile", '#controls [data-source="pile"]'],
  m: ["button.meld", '#controls [data-act="meld"]'],
  l: ["keys.lay", "#melds .inviting"],
  x: ["button.discard", '#controls [data-act="discard"]'],
  u: ["button.undo", '#controls [data-act="undo"]'],
  h: ["button.tip", '#controls [data-act="tip"]'],
  s: ["sort", '[data-act="sort"]'],
  f: ["fullscreen", '[data-act="fullscreen"]'],
};
const ROWS = ["#melds .meld", "#supply button", "#hand .card"];
const SIDEWAYS = { ArrowLeft: -1, ArrowRight: 1 };
const UPRIGHT = { ArrowUp: -1, ArrowDown: 1 };

function moveFocus(key) {
  const rows = ROWS.map((selector) => all(selector)).filter((nodes) => nodes.length);
  const row = rows.findIndex((nodes) => nodes.includes(document.activeElement));
  if (row < 0) return rows.at(-1)?.[0].focus();
  const nodes = rows[row];
  if (key in UPRIGHT) return rows[row + UPRIGHT[key]]?.[0].focus();
  nodes.at((nodes.indexOf(document.activeElement) + SIDEWAYS[key]) % nodes.length).focus();
}

function pressShortcut(selector) {
  const [first, second] = all(selector);
  // With two melds to choose from, the person picks one.
  if (second) first.focus();
  else first?.click();
}

export function listenToKeys({ escape, help, step }) {
  addEventListener("keydown", (event) => {
    const { key } = event;
    if ($("#dialog").open || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
    if (key in SIDEWAYS && document.body.dataset.turn === "replay") step(SIDEWAYS[key]);
    else if (key in SIDEWAYS || key in UPRIGHT) moveFocus(key);
    else if (key === "Escape") escape();
    else if (key === "?") help();
    else if (SHORTCUTS[key.toLowerCase()] && !event.repeat) pressShortcut(SHORTCUTS[key.toLowerCase()][1]);
    else return;
    event.preventDefault();
  });
}
