// The page's text in the chosen language.

import { all } from "./dom.js";
import { CHOICES, settings } from "./settings.js";

/** @typedef {Partial<Record<string, string>>} Texts */

/** @type {Record<string, Texts>} */
const languages = {};
/** @type {Texts} */
let texts = {};

/** In every language at once, so that the page can still speak each of them when the server has stopped. */
export async function loadWords() {
  const loads = CHOICES.language.map(async (language) => {
    const file = await fetch(`/static/lang/${language}.json`);
    languages[language] = await file.json();
  });
  await Promise.all(loads);
  applyLanguage();
}

export function applyLanguage() {
  texts = languages[settings.language];
  document.documentElement.lang = settings.language;
  for (const node of all("[data-text]")) node.textContent = t(node.dataset.text ?? "");
  for (const node of all("[data-label]")) {
    node.ariaLabel = t(node.dataset.label ?? "");
    if (node.matches("button")) node.title = node.ariaLabel;
  }
}

/**
 * The text with this key, with its blanks filled in.
 * @param {string} key
 * @param {Record<string, RuleValue>} values
 */
export function t(key, values = {}) {
  const text = (values.count === 1 && texts[`${key}.one`]) || texts[key] || key;
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} key */
export const hasText = (key) => key in texts;

/** @type {(key: string, fallback: string) => string} */
export const wordOr = (key, fallback) => texts[key] ?? fallback;

/**
 * Only an older version has its number in its label.
 * @param {string} label
 */
export function opponentName(label) {
  const [, level, version] = label.match(/^(champion|search)-(v\d+)$/) ?? [];
  return version ? `${t(`level.${level}`)} ${version}` : wordOr(`level.${label}`, label);
}

/** @param {number} points */
export const plain = (points) => String(points).replace("-", "−");

/** @param {number} points */
export const signed = (points) => (points > 0 ? `+${points}` : plain(points));

/** @param {number} share */
export function percent(share, digits = 0) {
  return share.toLocaleString(settings.language, { style: "percent", minimumFractionDigits: digits });
}

/** @param {number} seat */
export const seatSign = (seat) => (seat ? String(seat) : "★");

/**
 * What a seat at a real table is called.
 * @param {number} seat
 */
export const realName = (seat) => (seat ? t("player", { sign: seatSign(seat) }) : t("you"));

/**
 * A name for each seat, from the agents' labels. Computers of one kind get their seat's sign.
 * @param {string[]} labels
 */
export function seatNames(labels) {
  return labels.map((label, seat) => {
    if (label === "person" && seat === 0) return t("you");
    if (label === `Seat ${seat}`) return t("player", { sign: seatSign(seat) }); // A record that gives no name.
    const shared = labels.filter((other) => other === label).length > 1;
    return opponentName(label) + (shared ? ` ${seatSign(seat)}` : "");
  });
}

/** @type {(name: string, value: RuleValue) => string} */
export function ruleValue(name, value) {
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  return typeof value === "string" ? t(`${name}.${value}`) : String(value);
}
