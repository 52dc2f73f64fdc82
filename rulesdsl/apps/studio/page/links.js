// A link carries a whole pack after its `#`, which a browser sends to no server.

import { SITE } from "./database.js";
import { bytesOf, isPlainPath, toBase64 } from "./files.js";

/** @import { Files } from "./files.js" */

const MARK = "#pack=";
const LONGEST_LINK = 64_000;
const MOST_BYTES = 2_000_000;
const MOST_FILES = 200;

/** Null if the pack is too large for a link. @param {string} name @param {Files} files */
export async function linkTo(name, files) {
  const json = new Blob([JSON.stringify({ version: 1, name, files })]);
  if (json.size > MOST_BYTES || Object.keys(files).length > MOST_FILES) return null;
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const base64 = toBase64(new Uint8Array(await packed.arrayBuffer()));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  // A last letter, since chat programs leave a last `-` or `_` out of a link.
  return code.length < LONGEST_LINK ? `${SITE}${MARK}${code}Z` : null;
}

/** @param {string} hash */
export const holdsPack = (hash) => hash.startsWith(MARK);

/** Throws an Error for the user. @param {string} hash @returns {Promise<{name: string, files: Files}>} */
export async function packIn(hash) {
  const tooLarge = new Error("The pack in this link is too large. Ask for it as a zip.");
  const damaged = new Error("This link is cut short or damaged. Ask for it again, or for a zip.");
  const code = hash.slice(MARK.length).replace(/Z\W*$/, "");
  if (code.length >= LONGEST_LINK) throw tooLarge;
  let size = 0;
  const counted = new TransformStream({
    transform(chunk, next) {
      size += chunk.length;
      if (size > MOST_BYTES) next.error(tooLarge);
      else next.enqueue(chunk);
    },
  });
  let found;
  try {
    const packed = new Blob([bytesOf({ base64: code.replaceAll("-", "+").replaceAll("_", "/") })]);
    const json = packed.stream().pipeThrough(new DecompressionStream("deflate"));
    found = await new Response(json.pipeThrough(counted)).json();
  } catch {
    throw size > MOST_BYTES ? tooLarge : damaged;
  }
  if (found?.version > 1) throw new Error("This link was made by a newer studio than this one.");
  const { name, files } = found ?? {};
  if (typeof name !== "string" || typeof files?.["pack.yaml"] !== "string") throw damaged;
  const paths = Object.keys(files);
  if (paths.length > MOST_FILES) throw tooLarge;
  const isFile = (/** @type {string} */ path) =>
    isPlainPath(path) &&
    isContent(files[path]) &&
    !paths.some((other) => other.startsWith(`${path}/`));
  if (!isPlainPath(name) || name.includes("/") || !paths.every(isFile)) throw damaged;
  return { name, files };
}

/** @param {any} content */
function isContent(content) {
  if (typeof content === "string") return true;
  const base64 = content?.base64;
  return (
    typeof base64 === "string" && base64.length % 4 === 0 && /^[a-z\d+/]*={0,2}$/i.test(base64)
  );
}
