// Preferences, and what else this browser remembers.

const STORAGE_KEY = "rummy500";
const HANDS_KEPT = 20;

/** @type {Record<string, number>} Milliseconds a computer's move. */
const PAUSES = { slow: 1600, normal: 900, fast: 400, instant: 0 };

export const CHOICES = {
  language: ["da", "sv", "en"],
  pace: Object.keys(PAUSES),
  sort: ["suit", "rank", "own"],
  adviser: ["champion", "svaer"],
  colours: ["two", "four"],
};

/**
 * @typedef {keyof typeof CHOICES} Setting
 * @typedef {object} Memory
 * @property {number} [overruled] The start of the server whose `--language` the person has overruled.
 * @property {Record<string, Card[]>} [hands] The person's own order of their latest hands.
 * @property {{version: number, choice?: {opponent: string, rules: Rules}, position?: object}} [ownGame]
 * @typedef {Partial<Record<Setting, string>> & Memory} Stored
 */

export const SETTINGS = /** @type {Setting[]} */ (Object.keys(CHOICES));

/** @returns {Stored} */
export function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** @param {Stored} values */
export function store(values) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ ...stored(), ...values }));
  } catch {
    // Without storage, a choice lasts until the page is closed.
  }
}

function ownLanguage() {
  const spoken = navigator.languages.map((tag) => tag.slice(0, 2));
  return spoken.find((language) => CHOICES.language.includes(language)) ?? "en";
}

/** @type {(name: Setting, usual: string) => string} */
const chosen = (name, usual) => CHOICES[name].find((value) => value === stored()[name]) ?? usual;

/** @type {Record<Setting, string>} */
export const settings = {
  language: chosen("language", ownLanguage()),
  pace: chosen("pace", "normal"),
  sort: chosen("sort", "suit"),
  adviser: chosen("adviser", "champion"),
  colours: chosen("colours", "two"),
};

export const pause = () => PAUSES[settings.pace];

let serverStarted = 0;

/**
 * `--language` holds until the person chooses another in the menu.
 * @param {Lobby} lobby
 */
export function followCommandLine({ asked, started }) {
  serverStarted = started;
  if (asked.language && stored().overruled !== started) settings.language = asked.language;
}

/** @type {(name: Setting, value: string) => void} */
export function change(name, value) {
  settings[name] = value;
  store({ [name]: value });
  if (name === "language") store({ overruled: serverStarted });
}

/** @param {string} key */
export const storedOrder = (key) => stored().hands?.[key] ?? [];

/** @type {(key: string, cards: Card[]) => void} */
export function storeOrder(key, cards) {
  const others = Object.entries(stored().hands ?? {}).filter(([other]) => other !== key);
  store({ hands: { ...Object.fromEntries(others.slice(-HANDS_KEPT)), [key]: cards } });
}
