// Sizes that depend on how many cards there are.

const FULL_FACE_WIDTH = 92; // As in cards.css.
const TIGHTEST = { full: 0.3, bold: 0.42 }; // Of a card's width: the least that shows its index.
const SMALLEST_MELD_CARD = 33;
const SHRINK = 0.94;

/** Overlap a fan's cards to fill its width, in as few rows of equal length as will do. */
export function fitFan(fan, loosest) {
  const count = fan.children.length;
  if (!count) return;
  const width = fan.firstElementChild.offsetWidth;
  const room = fan.clientWidth - width;
  const tightest = width * TIGHTEST[width >= FULL_FACE_WIDTH ? "full" : "bold"];
  const rows = Math.ceil(count / Math.max(1, Math.floor(room / tightest) + 1));
  const columns = Math.ceil(count / rows);
  fan.style.setProperty("--columns", columns);
  fan.style.setProperty("--step", `${Math.min(width * loosest, room / Math.max(columns - 1, 1))}px`);
}

/** Shrink the melds until all are in sight. Past the smallest readable size, they scroll. */
export function fitMelds(area) {
  area.style.removeProperty("--card");
  let width = area.querySelector(".card")?.offsetWidth ?? 0;
  while (area.scrollHeight > area.clientHeight && width > SMALLEST_MELD_CARD) {
    width = Math.max(Math.floor(width * SHRINK), SMALLEST_MELD_CARD);
    area.style.setProperty("--card", `${width}px`);
  }
}
