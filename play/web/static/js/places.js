// What the table shows has an address, so that reloading, Back and links work: #match/3, #review/3 or #record.

import * as api from "./base/api.js";
import { complain } from "./dialogs/dialog.js";
import { showSetup } from "./dialogs/setup.js";
import { offerFirstMatch } from "./match/controls.js";
import * as game from "./match/game.js";
import { showPositionForm } from "./position/advice.js";
import { leaveReplay, openReplay } from "./review/replay.js";

const RECORD = "#record";

/** @type {Blob | null} The file that was opened last. It lasts until the page is reloaded. */
let openedFile = null;
let journeys = 0;

/** Begin to go somewhere. The result says whether that is still the latest place asked for. */
function depart() {
  const journey = ++journeys;
  return () => journey === journeys;
}

/** @param {string} address */
function arrive(address) {
  if (location.hash === address) return;
  if (location.hash) history.pushState(null, "", address);
  else history.replaceState(null, "", address);
}

/** @param {MatchState} state */
function showMatch(state) {
  leaveReplay();
  game.open(state);
  arrive(`#match/${state.id}`);
}

/** @type {(file: Blob, address: string, download: string | null) => Promise<void>} */
async function showReplay(file, address, download) {
  const stillWanted = depart();
  const recording = await api.replay(file);
  if (!stillWanted()) return;
  game.leave();
  openReplay(recording, file, download);
  arrive(address);
}

/** @param {number} id */
export async function goToMatch(id) {
  const stillWanted = depart();
  const state = await api.match(id);
  if (stillWanted()) showMatch(state);
}

/** @param {number} id */
export async function goToReview(id) {
  const stillWanted = depart();
  const file = await api.record(id);
  if (stillWanted()) await showReplay(file, `#review/${id}`, api.recordLink(id));
}

/** @param {Blob} file */
export async function goToRecord(file) {
  await showReplay(file, RECORD, null);
  openedFile = file;
}

export const goToSetup = () => showSetup(game.latestState(), showMatch);
export const goToPosition = () => showPositionForm(game.latestState(), showMatch);

/** The match played last, or else the form for a first one. */
async function goHome() {
  const [latest] = (await api.lobby()).matches;
  history.replaceState(null, "", "/");
  if (latest) return goToMatch(latest.id);
  if (document.body.dataset.turn) return location.reload(); // Clears the table.
  offerFirstMatch();
  return goToSetup();
}

export function goBackToMatch() {
  const state = game.latestState();
  return state ? goToMatch(state.id) : goHome();
}

/** Show what the address names. If that cannot be done, go home and say why. */
export async function followAddress() {
  const [, place, id] = location.hash.match(/^#(match|review)\/(\d{1,15})$/) ?? [];
  try {
    if (place === "match") await goToMatch(Number(id));
    else if (place === "review") await goToReview(Number(id));
    else if (location.hash === RECORD && openedFile) await goToRecord(openedFile);
    else await goHome();
  } catch (error) {
    await goHome().catch(() => game.openMatch() || offerFirstMatch());
    complain(error);
  }
}
