// The page's one way to its tables, which may be on a server or in a worker.

/** @import {Answers, Transport} from "./types" */

/** The table's own words. Without an answer, `status` is 0. */
export class Refused extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @type {Transport} */
let transport;

/** @param {Transport} given */
export function useTransport(given) {
  transport = given;
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name @param {object} [body] @param {AbortSignal} [signal]
 */
export async function call(name, body = {}, signal = undefined) {
  const answer = await transport(name, body, signal).catch(() => {
    throw new Refused("The server does not answer.", 0);
  });
  if (answer.status === 200) return /** @type {Answers[Name]} */ (answer.body);
  throw new Refused(/** @type {{error: string}} */ (answer.body).error, answer.status);
}
