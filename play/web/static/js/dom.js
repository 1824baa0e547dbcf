// Builds elements. Text only ever goes in as text.

const SVG = "http://www.w3.org/2000/svg";

export const $ = (selector) => document.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

export const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS(SVG, tag), attributes, children);
export const icon = (name) => svg("svg", { "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));

/** The keyboard's focus returns to the element with the same `data-key`. */
function keepingFocus(node, change) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  change();
  if (key) node.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

export const fill = (node, ...children) => keepingFocus(node, () => node.replaceChildren(...present(children)));

const madeFrom = new WeakMap();

/** Give a node a child for each item, and `make` only those whose item is new. Cards are costly to draw. */
export function refresh(node, items, make) {
  const old = new Map([...node.children].map((child) => [madeFrom.get(child), child]));
  const children = items.map((item) => {
    const source = document.documentElement.lang + JSON.stringify(item);
    const child = old.get(source) ?? make(item);
    madeFrom.set(child, source);
    return child;
  });
  keepingFocus(node, () => {
    for (const child of old.values()) if (!children.includes(child)) child.remove();
    children.forEach((child, i) => node.children[i] === child || node.insertBefore(child, node.children[i] ?? null));
  });
}
