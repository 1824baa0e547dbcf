// Finds and builds elements. Text only ever goes in as text.

const SVG = "http://www.w3.org/2000/svg";

/** @type {(selector: string) => HTMLElement | null} */
export const find = (selector) => document.querySelector(selector);

/** @type {(selector: string) => HTMLElement[]} */
export const all = (selector) => Array.from(document.querySelectorAll(selector));

/**
 * An element that must be there.
 * @param {string} selector
 */
export function $(selector) {
  const node = find(selector);
  if (!node) throw new Error(`The page has no ${selector}.`);
  return node;
}

/** @type {(target: EventTarget | null, selector: string) => HTMLElement | null} */
export const closest = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @type {(ms: number) => Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @type {(child: Child) => (Node | string)[]} */
function present(child) {
  if (Array.isArray(child)) return child.flatMap(present);
  if (typeof child === "number") return [String(child)];
  return child ? [child] : [];
}

/** @type {<T extends HTMLElement | SVGElement>(node: T, attributes: Attributes, children: Child) => T} */
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") node.addEventListener(name.replace(/^on/, ""), value);
    else if (name.startsWith("--")) node.style.setProperty(name, String(value));
    else node.setAttribute(name, value === true ? "" : String(value));
  }
  node.append(...present(children));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS(SVG, tag), attributes, children);

/** @param {string} name */
export const icon = (name) => svg("svg", { "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));

/**
 * The keyboard's focus returns to the element with the same `data-key`.
 * @param {Element} node
 * @param {() => void} change
 */
function keepingFocus(node, change) {
  const key = node.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  change();
  const successor = key && node.querySelector(`[data-key="${key}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/** @type {(node: Element, ...children: Child[]) => void} */
export const fill = (node, ...children) => keepingFocus(node, () => node.replaceChildren(...present(children)));

/** @type {WeakMap<Element, string>} */
const madeFrom = new WeakMap();

/**
 * Give a node a child for each item, and `make` only those whose item is new. Cards are costly to draw.
 * @template Item
 * @param {Element} node
 * @param {Item[]} items
 * @param {(item: Item) => Element} make
 */
export function refresh(node, items, make) {
  const old = new Map([...node.children].map((child) => [madeFrom.get(child), child]));
  const children = items.map((item) => {
    const source = document.documentElement.lang + JSON.stringify(item);
    const child = old.get(source) ?? make(item);
    madeFrom.set(child, source);
    return child;
  });
  keepingFocus(node, () => {
    for (const child of [...node.children]) if (!children.includes(child)) child.remove();
    for (const [place, child] of children.entries()) {
      if (node.children[place] !== child) node.insertBefore(child, node.children.item(place));
    }
  });
}
