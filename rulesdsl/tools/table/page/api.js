// Talks to the server, and remembers this browser's games and preferences.

let transport;
export const useTransport = (given) => (transport = given);

/** Throws an Error with the table's words. Its `status` is missing if there was no answer. */
export async function call(name, body = {}, signal = undefined) {
  const answer = await transport(name, body, signal).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (answer.status !== 200) throw Object.assign(new Error(answer.body.error), { status: answer.status });
  return answer.body;
}

export function recall(name, fallback) {
  try {
    return JSON.parse(localStorage.getItem(name)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    // Without storage, the address bar still holds the pass.
  }
}

export function rememberGame(pass, facts) {
  const others = recall("games", []).filter((game) => game.pass !== pass);
  remember("games", [...(facts ? [{ pass, when: Date.now(), ...facts }] : []), ...others].slice(0, 50));
}
