// Remembers this browser's games and preferences.

/** @import {KnownGame, Memory} from "./types" */

const MOST_GAMES = 50;

/** @template {keyof Memory} Name @param {Name} name @param {Memory[Name]} fallback @returns {Memory[Name]} */
export function recall(name, fallback) {
  try {
    return JSON.parse(localStorage.getItem(name) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @template {keyof Memory} Name @param {Name} name @param {Memory[Name]} value */
export function remember(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    // Without storage, the address bar still holds the pass.
  }
  return value;
}

/** @param {string} pass */
export function forgetGame(pass) {
  return remember(
    "games",
    recall("games", []).filter((game) => game.pass !== pass),
  );
}

/** @param {string} pass @param {Omit<KnownGame, "pass" | "when">} facts */
export function rememberGame(pass, facts) {
  const before = recall("games", []).find((game) => game.pass === pass);
  const game = { ...before, ...facts, pass, when: Date.now() };
  remember("games", [game, ...forgetGame(pass)].slice(0, MOST_GAMES));
}

export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
