// What the window's parts share: the site, its store, its Pythons, and the pack that is open.

import { isSame } from "./files.js";
import { PATIENCE, ServerLane, WorkerLane } from "./lanes.js";
import { Pack } from "./pack.js";
import { keepOffline } from "./site.js";
import { browserStore, folderStore } from "./stores.js";

/** @import { Range } from "./edits.js" */
/** @import { Files } from "./files.js" */
/** @import { Json, Lane } from "./lanes.js" */
/** @import { Site } from "./site.js" */

const BETWEEN_LOOKS = 1000;

/**
 * Sends `open` for another pack, `change` and `storage` for those of the pack, and `show` when
 * a file is to be shown.
 */
export class Studio extends EventTarget {
  /** The file that is shown. One of another pack starts with `other:`. */
  path = "";
  /** The place to select in it. @type {Range | null} */
  place = null;
  #opened = 0;

  /** @param {Site} site */
  constructor(site) {
    super();
    this.site = site;
    const ready = site.folder ? undefined : keepOffline();
    /** @type {(name: string, patience?: number) => Lane} */
    const lane = (name, patience) =>
      site.folder ? new ServerLane(name) : new WorkerLane(site.engine, ready, patience);
    /** Typing has a Python of its own, so that it waits for no whole check, compiler or bot. */
    this.lanes = {
      typing: lane("typing"),
      game: lane("game"),
      balance: lane("balance", PATIENCE.withStopButton),
    };
    this.store = site.folder ? folderStore(lane("files")) : browserStore;
    this.pack = new Pack(this.store, "", {}, site.folder);
    this.#lookForChanges();
  }

  /** It differs after any change to what is open. */
  get edition() {
    return `${this.#opened}.${this.pack.edition}`;
  }

  /** @param {keyof Studio["lanes"]} lane @param {string} name @param {Json} [body] */
  call(lane, name, body = {}) {
    return this.lanes[lane].call(name, body, this.pack);
  }

  /** The pack that this tab had open, or else the one that was changed last, or else the starter. */
  async openLast() {
    const ids = await this.store.list().catch(() => /** @type {string[]} */ ([]));
    const last = [history.state?.pack, ids[0]];
    const id = last.find((each) => ids.includes(each));
    await (id ? this.open(id) : this.add(this.site.starter.name, this.site.starter.files));
  }

  async removePack() {
    const { id, queue } = this.pack;
    await queue;
    await this.store.remove?.(id);
    this.pack = new Pack(this.store, "", {}, this.site.folder);
    await this.openLast();
  }

  /** @param {string} id */
  async open(id) {
    const files = await this.store.read(id);
    if (await this.#mayLeave()) this.#take(new Pack(this.store, id, files, this.site.folder));
  }

  /** Opens files as a pack of their own, unless one has just these. @param {string} name @param {Files} files */
  async add(name, files) {
    const known = await Promise.all([this.store.list(), this.store.taken()]).catch(() => [[], []]);
    const [ids, taken] = known.map((names) => names.map((each) => each.toLowerCase()));
    let id = name;
    for (let n = 2; taken.includes(id.toLowerCase()) || id === this.pack.id; n++) {
      if (ids.includes(id) && areSame(await this.store.read(id), files)) return this.open(id);
      id = `${name}-${n}`;
    }
    if (!(await this.#mayLeave())) return;
    const pack = new Pack(this.store, id, {}, this.site.folder);
    pack.change(files);
    this.#take(pack);
  }

  /** @param {string} path @param {Range | null} [place] */
  show(path, place = null) {
    Object.assign(this, { path, place });
    this.dispatchEvent(new Event("show"));
  }

  /** The file that a pack opens on. */
  get firstFile() {
    const paths = [...this.pack.files.keys()].sort();
    const rules = paths.filter((path) => /\.rules$/i.test(path));
    return rules.find((path) => !path.includes("/")) ?? rules[0] ?? paths[0] ?? "";
  }

  async #mayLeave() {
    await this.pack.save();
    return this.pack.isSaved || confirm(`${this.pack.id} is not saved. Leave it all the same?`);
  }

  /** @param {Pack} pack */
  #take(pack) {
    this.pack = pack;
    this.#opened++;
    for (const type of ["change", "storage"]) {
      pack.addEventListener(type, () => pack === this.pack && this.dispatchEvent(new Event(type)));
    }
    const state = history.state?.pack === pack.id ? history.state : { pack: pack.id };
    history.replaceState(state, "", location.pathname + location.search);
    this.path = this.firstFile;
    this.dispatchEvent(new Event("open"));
    this.show(this.path);
  }

  /** Other tabs, and other programs, may change the pack. A save that failed is tried again. */
  #lookForChanges() {
    const look = async () => {
      if (document.hidden || !this.pack.id) return;
      await (this.pack.trouble ? this.pack.save() : this.pack.refresh());
    };
    addEventListener("focus", look);
    document.addEventListener("visibilitychange", look);
    const again = () => look().finally(() => setTimeout(again, BETWEEN_LOOKS));
    again();
    addEventListener("beforeunload", (event) => this.pack.isSaved || event.preventDefault());
  }
}

/** @param {Files} a @param {Files} b */
const areSame = (a, b) => Object.keys({ ...a, ...b }).every((path) => isSame(a[path], b[path]));
