// The page's text in the chosen language.

import { all } from "./dom.js";
import { settings } from "./settings.js";

let texts = {};

export async function loadWords() {
  texts = await (await fetch(`/static/lang/${settings.language}.json`)).json();
  document.documentElement.lang = settings.language;
  for (const node of all("[data-text]")) node.textContent = t(node.dataset.text);
  for (const node of all("[data-label]")) {
    node.ariaLabel = t(node.dataset.label);
    if (node.matches("button")) node.title = node.ariaLabel;
  }
}

export function t(key, values = {}) {
  const text = (values.count === 1 && texts[`${key}.one`]) || texts[key] || key;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const wordOr = (key, fallback) => texts[key] ?? fallback;
export const opponentName = (label) => wordOr(`level.${label}`, label);
export const errorText = (error) => wordOr(`error.${error.key}`, error.message);
export const signed = (points) => (points > 0 ? `+${points}` : plain(points));
export const plain = (points) => String(points).replace("-", "−");

export function percent(share, digits = 0) {
  return share.toLocaleString(settings.language, { style: "percent", minimumFractionDigits: digits });
}

/** A name for each seat, from the agents' labels. Computers of one kind get their seat's number. */
export function seatNames(labels) {
  return labels.map((label, seat) => {
    if (label === "person" && seat === 0) return t("you");
    const shared = labels.filter((other) => other === label).length > 1;
    return opponentName(label) + (shared ? ` ${seat}` : "");
  });
}
