// Preferences, kept in this browser.

const STORAGE_KEY = "rummy500";
const PAUSES = { slow: 1600, normal: 900, fast: 400, instant: 0 }; // Milliseconds a computer's move.

export const CHOICES = {
  language: ["da", "sv", "en"],
  pace: Object.keys(PAUSES),
  sort: ["suit", "rank", "own"],
  adviser: ["champion", "svaer"],
  colours: ["two", "four"],
};

function ownLanguage() {
  const spoken = navigator.languages.map((tag) => tag.slice(0, 2));
  return spoken.find((language) => CHOICES.language.includes(language)) ?? "en";
}

function stored() {
  try {
    const entries = Object.entries(JSON.parse(localStorage.getItem(STORAGE_KEY)));
    return Object.fromEntries(entries.filter(([name, value]) => CHOICES[name]?.includes(value)));
  } catch {
    return {};
  }
}

export const settings = {
  language: ownLanguage(),
  pace: "normal",
  sort: "suit",
  adviser: "champion",
  colours: "two",
  ...stored(),
};

export const pause = () => PAUSES[settings.pace];

export function change(name, value) {
  settings[name] = value;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ ...stored(), [name]: value }));
  } catch {
    // Without storage, the choice lasts until the page is closed.
  }
}
