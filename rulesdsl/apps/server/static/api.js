// Talks to the server, and remembers this browser's games and preferences.

/** Throws an Error with the server's words. Its `status` is missing if there was no answer. */
export async function call(name, body = {}, signal = undefined) {
  let response, text;
  try {
    const headers = { "Content-Type": "application/json" };
    const request = { method: "POST", headers, body: JSON.stringify(body), signal };
    response = await fetch(`api/${name}`, request);
    text = await response.text();
  } catch {
    throw new Error("The server does not answer.");
  }
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const answer = isJson ? JSON.parse(text) : { error: text };
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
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
