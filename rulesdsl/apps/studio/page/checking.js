// Checks the pack as it is typed: the open file at once, and the whole pack after a pause.

import { debounced } from "./parts.js";

/** @import { Range } from "./edits.js" */
/** @import { Studio } from "./studio.js" */

/**
 * @typedef {object} Problem
 * @property {string} file
 * @property {Range} range
 * @property {string} message
 * @property {boolean} isError
 * @property {{title: string, text: string} | null} fix
 */

const GATHERING = 50;
const PAUSE = 800;

/** Sends `news` when `problems` or `isCurrent` change, and `sound` when a check finds no error. */
export class Checking extends EventTarget {
  /** @type {Problem[]} */
  problems = [];
  /** Why the last check did not end. */
  failure = "";
  /** What the last check without errors said of the pack. @type {Record<string, any> | null} */
  facts = null;
  hasAnswered = false;
  #checked = "";
  #marked = "";

  /** @param {Studio} studio */
  constructor(studio) {
    super();
    this.studio = studio;
    const quick = debounced(GATHERING, () => this.#checkFile());
    const whole = debounced(PAUSE, () => this.#checkPack());
    this.again = () => whole({ now: true });
    studio.addEventListener("change", () => {
      quick();
      whole();
      this.#tell();
    });
    studio.addEventListener("open", () => {
      Object.assign(this, { problems: [], failure: "", facts: null });
      this.#checked = this.#marked = "";
      // Typing's Python gets ready after the first check, so as not to slow that down.
      this.passes().then(() => quick({ now: true }));
      whole({ now: true });
      this.#tell();
    });
  }

  /** Whether the whole pack has been checked as it is now. */
  get isCurrent() {
    return this.#checked === this.studio.edition;
  }

  /** Whether the problems' places are those of the text as it is now. */
  get isPlaced() {
    return this.#marked === this.studio.edition;
  }

  get isSound() {
    return this.isCurrent && !this.failure && !this.problems.some(({ isError }) => isError);
  }

  /** Waits for the check of the text as it is. */
  async passes() {
    while (!this.isCurrent) {
      await new Promise((done) => this.addEventListener("news", done, { once: true }));
    }
    return this.isSound;
  }

  async #checkFile() {
    const { edition, path: file, pack } = this.studio;
    const text = pack.files.get(file);
    if (typeof text !== "string" || !/\.rules$/i.test(file)) return;
    const found = await this.studio.call("typing", "errors", { file, text }).catch(() => null);
    if (!found || edition !== this.studio.edition || this.isCurrent) return;
    this.problems = [...found.problems, ...this.problems.filter((other) => other.file !== file)];
    this.#marked = edition;
    this.#tell();
  }

  async #checkPack() {
    const { edition } = this.studio;
    const found = await this.studio.call("game", "check").catch((error) => ({ error }));
    if (edition !== this.studio.edition) return;
    this.hasAnswered = true;
    this.failure = found.error?.message ?? "";
    this.problems = "problems" in found ? found.problems : [];
    this.#checked = this.#marked = edition;
    if (this.isSound) this.facts = found;
    this.#tell();
    if (this.isSound) this.dispatchEvent(new Event("sound"));
  }

  #tell() {
    this.dispatchEvent(new Event("news"));
  }
}
