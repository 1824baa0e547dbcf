// What this browser keeps of the forms for a real game, so that closing one or reloading the page loses nothing.

import { store, stored } from "../base/settings.js";
import { EnteredPosition } from "./entered.js";

/** @import { Choice } from "../dialogs/setup.js" */

const VERSION = 1;

function kept() {
  const { ownGame } = stored();
  return ownGame?.version === VERSION ? ownGame : { version: VERSION };
}

/** @param {Choice} choice */
export const keepChoice = (choice) => store({ ownGame: { ...kept(), choice } });

/** @param {EnteredPosition} position */
export const keepPosition = (position) => store({ ownGame: { ...kept(), position: position.toStored() } });

export const keptPosition = () => new EnteredPosition(kept().position);

/**
 * The players and rules of the person's own table outrank those of the command line.
 * @type {(lobby: Lobby) => Lobby}
 */
export function withKeptChoice(lobby) {
  const { choice } = kept();
  if (!choice) return lobby;
  const opponent = lobby.opponents.includes(choice.opponent) ? choice.opponent : lobby.asked.opponent;
  return { ...lobby, asked: { ...lobby.asked, rules: choice.rules, opponent } };
}
