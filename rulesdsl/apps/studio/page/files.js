// A pack's files, as the page holds them and as they travel in JSON.

/** @typedef {string | {base64: string}} Content Text, or any other file. */
/** @typedef {Record<string, Content>} Files By path inside the pack. */

/** @param {Content | null | undefined} a @param {Content | null | undefined} b */
export function isSame(a, b) {
  if (a == null || b == null) return a == null && b == null;
  return typeof a === "string" || typeof b === "string" ? a === b : a.base64 === b.base64;
}

/** A path that stays inside its pack on every system, and is not hidden. @param {string} path */
export function isPlainPath(path) {
  const isPlain = (/** @type {string} */ name) => /^(?!\.)[^\p{Cc}\\:*?"<>|]{1,120}$/u.test(name);
  return path.length <= 240 && path.split("/").every(isPlain);
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let signs = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    signs += String.fromCharCode(...bytes.subarray(at, at + 8192));
  }
  return btoa(signs);
}

/** @param {Content} content */
export function bytesOf(content) {
  if (typeof content === "string") return new TextEncoder().encode(content);
  const signs = atob(content.base64);
  const bytes = new Uint8Array(signs.length);
  for (let at = 0; at < signs.length; at++) bytes[at] = signs.charCodeAt(at);
  return bytes;
}

/** @param {string} name @param {Content} content */
export function download(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytesOf(content)]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
