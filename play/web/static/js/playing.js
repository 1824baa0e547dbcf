// Sends each tap and key to the game on the table: a match against computers, or a real game that is being followed.

import * as follow from "./follow/follow.js";
import * as game from "./match/game.js";

const current = () => (follow.isOpen() ? follow : game);

export const isPlaying = () => follow.isOpen() || game.openMatch() !== null;

/** @param {MoveRequest} move */
export const play = (move) => current().play(move);
export const undo = () => current().undo();
export const tip = () => current().tip();
export const nextRound = () => current().nextRound();
export const openSheet = () => current().openSheet();
export const redraw = () => current().redraw();
export const redrawControls = () => current().redrawControls();
