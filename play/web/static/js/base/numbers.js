// Whole numbers as people type them. A browser's own number field reads "1.000" as 1.

import { el } from "./dom.js";

const PLAIN = /^[-+]?\d+$/;
const IN_THOUSANDS = /^[-+]?[1-9]\d{0,2}([.,'\s])\d{3}(\1\d{3})*$/;

/**
 * Any other text comes back as it is, for the server to refuse.
 * @param {string} typed
 */
function wholeNumber(typed) {
  const text = typed.trim().replace("−", "-");
  return PLAIN.test(text) || IN_THOUSANDS.test(text) ? Number(text.replace(/[^-\d]/g, "")) : typed;
}

/** @type {(attributes: Attributes, onChange: (value: number | string) => unknown) => HTMLInputElement} */
export function numberInput(attributes, onChange) {
  const input = el("input", { class: "number", inputmode: "numeric", autocomplete: "off", ...attributes });
  input.addEventListener("input", () => onChange(wholeNumber(input.value)));
  return input;
}
