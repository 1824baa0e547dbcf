// What the table shows has an address, so that reloading, Back and links work: #match/3, #review/3, #follow/3
// or #record.

import * as api from "./base/api.js";
import { closeDialog, complain } from "./dialogs/dialog.js";
import { showSetup } from "./dialogs/setup.js";
import * as follow from "./follow/follow.js";
import { askToRemove, showFollowSetup } from "./follow/start.js";
import { offerFirstMatch } from "./match/controls.js";
import * as game from "./match/game.js";
import { isPlaying } from "./playing.js";
import { showAdviceForm } from "./position/advice.js";
import { leaveReplay, openReplay, shownReview } from "./review/replay.js";
import { retryTask } from "./review/retry.js";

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

/** @type {(state: MatchState, task?: Task) => void} */
function showMatch(state, task) {
  leaveReplay();
  follow.leave();
  game.open(state, task);
  arrive(`#match/${state.id}`);
}

/** @param {FollowedState} state */
function showFollowed(state) {
  leaveReplay();
  game.leave();
  follow.open(state);
  arrive(`#follow/${state.id}`);
}

/** @type {(source: Source, address: string) => Promise<void>} */
async function showReplay(source, address) {
  const stillWanted = depart();
  const recording = await api.replay(source.file);
  if (!stillWanted()) return;
  game.leave();
  follow.leave();
  openReplay(recording, source);
  arrive(address);
}

/** @param {number} id */
export async function goToMatch(id) {
  const stillWanted = depart();
  const state = await api.match(id);
  if (stillWanted()) showMatch(state);
}

/** @param {number} id */
export async function goToFollowed(id) {
  const stillWanted = depart();
  const state = await api.followed(id);
  if (stillWanted()) showFollowed(state);
}

/** @param {number} id */
export async function goToReview(id) {
  const stillWanted = depart();
  const file = await api.record(id);
  if (stillWanted()) await showReplay({ file, match: id }, `#review/${id}`);
}

/** @param {Blob} file */
export async function goToRecord(file) {
  await showReplay({ file, match: null }, RECORD);
  openedFile = file;
}

let retrying = false; // A second tap must not start a second practice.

/**
 * Try one of a review's errors again. The practice of the try before it, if any, is removed and gives up its address.
 * @param {{file: Blob, errors: TurnError[]}} review
 * @param {number} place
 * @param {number} [earlier] That practice.
 */
async function retry(review, place, earlier) {
  if (retrying) return;
  retrying = true;
  const stillWanted = depart();
  const state = await api.retry(review.file, review.errors[place].move).finally(() => (retrying = false));
  if (!stillWanted()) return discardPractice(state.id);
  const goBack = () => {
    depart();
    game.leave();
    closeDialog();
    history.back();
    return discardPractice(state.id);
  };
  if (earlier) history.replaceState(null, "", `#match/${state.id}`);
  const { errors } = review;
  showMatch(state, retryTask({ errors, place, goBack, goToError: (next) => retry(review, next, state.id) }));
  if (earlier) await discardPractice(earlier);
}

/** @param {number} place Of the error, in the review that is shown. */
export async function goToRetry(place) {
  const review = shownReview();
  if (review) await retry(review, place);
}

/** @param {number} id */
async function discardPractice(id) {
  await api.removePractice(id);
  game.forget(id);
}

/**
 * If the practice lies on the table, the match played before it takes its place.
 * @param {number} id
 */
export async function removePractice(id) {
  await discardPractice(id);
  if (game.openMatch()?.state.id === id) await goHome();
}

export const goToSetup = () => showSetup(game.latestState(), showMatch);
export const goToPosition = () => showAdviceForm({ onPractice: showMatch, onFollow: showFollowed });
export const goToFollowSetup = () => showFollowSetup(showFollowed);

/** @param {number} id */
export const offerToRemoveFollowed = (id) =>
  askToRemove(async () => {
    await api.removeFollowed(id);
    await (follow.shownState()?.id === id ? goHome() : goToFollowSetup());
  });

/** The match played last or the real game followed since, or else the form for a first one. */
async function goHome() {
  const lobby = await api.lobby();
  const [latest] = lobby.matches;
  const [followed] = lobby.followed;
  history.replaceState(null, "", "/");
  if (followed && (!latest || followed.played > latest.played)) return goToFollowed(followed.id);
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
  const [, place, id] = location.hash.match(/^#(match|review|follow)\/(\d{1,15})$/) ?? [];
  try {
    if (place === "match") await goToMatch(Number(id));
    else if (place === "review") await goToReview(Number(id));
    else if (place === "follow") await goToFollowed(Number(id));
    else if (location.hash === RECORD && openedFile) await goToRecord(openedFile);
    else await goHome();
  } catch (error) {
    await goHome().catch(() => isPlaying() || offerFirstMatch());
    complain(error);
  }
}
