// All the cards that the others were seen to take, for when their boxes have no room for them.

import { el } from "../base/dom.js";
import { t } from "../base/words.js";
import { chips } from "../board/cards.js";
import { showDialog } from "./dialog.js";

/** @param {Stage} stage */
export function showKnownCards({ scene, names }) {
  const lines = scene.seats.map(
    ({ shown }, seat) =>
      seat > 0 && shown.length > 0 && el("p", { "data-seat": seat }, el("b", {}, names[seat]), " ", chips(shown)),
  );
  showDialog("known", t("known.title"), lines);
}
