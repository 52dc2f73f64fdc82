// The page of one game: it holds the table, the question, the log and the tools together.

import { Bar } from "./bar.js";
import { Choices } from "./choices.js";
import { showInvitations, showSource } from "./dialogs.js";
import { buttons, Dock } from "./dock.js";
import { all, button, complain, h, input, paragraphs, put, toast } from "./dom.js";
import { fit } from "./fit.js";
import { watchPointers } from "./gestures.js";
import { teachOnce } from "./guide.js";
import { Log } from "./log.js";
import { forgetGame, rememberGame } from "./memory.js";
import { Narrator } from "./narrator.js";
import { drawParts } from "./parts.js";
import { Reader } from "./reader.js";
import { markChanges, pointAt, redraw, snapshot } from "./redraw.js";
import { Session } from "./session.js";
import { rememberSetup } from "./setup.js";
import { disc, subjects, useArt } from "./things.js";

/** @import {Refused} from "./api.js" */
/** @import {Drawing, Move, Source, Update} from "./types" */

const FINAL = "Among several players, this may be beyond taking back.";
const NEWS_LINES = 4; // With more than these since one's own move, the hidden log is marked.
const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
/** @param {number} seat */
const nameOf = (seat) => `Player ${seat + 1}`;

export class Play {
  #isBusy = false;
  #isCovered = false;
  #playsOpenly = false;
  /** The move that the slider is at, unless that is the last. @type {number | null} */
  #rewound = null;
  /** The table as it was before this screen's last move. @type {Map<string, string>} */
  #before = new Map();

  /** @param {string} pass @param {(error: Error) => void} fail Leaves the table for good. */
  constructor(pass, fail) {
    this.fail = fail;
    this.session = new Session(
      pass,
      (before) => this.#updated(before),
      (error) => this.#contact(error),
    );
    this.narrator = new Narrator(
      (index) => this.#showLine(index),
      () => this.#rewound === null && this.#present(),
    );
    const make = (/** @type {Move} */ move) => this.#act("move", { move: move.id });
    const source = (/** @type {Source} */ place) => showSource(this.session, place).catch(complain);
    this.page = h(".play", {
      onpointerdown: () => this.page.classList.remove("keyed"),
      onclick: (/** @type {Event} */ event) => this.#clicked(/** @type {Element} */ (event.target)),
    });
    this.choices = new Choices(this.page);
    this.reader = new Reader(make, source);
    this.dock = new Dock(this.choices, {
      make,
      propose: (move) => this.#propose(move),
      read: (node) => this.#read(node),
    });
    this.log = new Log(source);
    this.bar = new Bar(this.session, this.narrator, {
      undo: () => this.#act("undo"),
      hint: () => this.#advise().catch(complain),
      log: () => this.#toggleLog(),
    });
    this.banner = h("p.banner", { role: "status" });
    this.problem = h("pre.problem", { role: "alert", tabindex: 0 });
    this.goal = h(".goal");
    this.board = h("main.board.column", { tabindex: 0, "aria-label": "The table" });
    this.slider = input({ type: "range", min: 0, oninput: () => this.#rewind().catch(complain) });
    const story = h(
      "aside",
      { "aria-label": "The game so far" },
      this.goal,
      this.log.node,
      h("label.replay", null, "Replay", this.slider),
    );
    put(
      this.page,
      this.bar.node,
      h(".alerts", null, this.banner, this.problem),
      this.dock.node,
      this.reader.node,
      this.board,
      story,
    );
  }

  /** @param {HTMLElement} root */
  async enter(root) {
    const { session } = this;
    const { signal } = session.leaving;
    put(root, this.page);
    await session.send("look");
    const refit = () => {
      fit(this.board, true);
      this.dock.fit();
    };
    addEventListener("resize", refit, { signal });
    addEventListener("keydown", (event) => this.#pressed(event), { signal });
    watchPointers((target) => this.#held(target), signal);
    session.listen();
    if (Object.keys(session.now.invitations).length) showInvitations(session);
    await teachOnce(session);
  }

  leave() {
    this.narrator.skip();
    this.session.leaving.abort();
  }

  /** @param {"move" | "undo"} name @param {object} [body] */
  async #act(name, body = {}) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.page.ariaBusy = "true";
    this.reader.close();
    this.narrator.hurry();
    this.#before = snapshot(this.board);
    await this.session.send(name, { version: this.session.now.version, ...body }).catch(complain);
    this.#isBusy = false;
    this.page.ariaBusy = null;
  }

  async #advise() {
    this.bar.hint.disabled = true;
    try {
      const { move, version } = await this.session.ask("hint");
      if (version !== this.session.now.version) return;
      this.choices.hinted = move;
      this.dock.fit();
      this.dock.focus();
    } finally {
      this.bar.hint.disabled = !this.choices.moves.length;
    }
  }

  /** @param {Refused | null} error */
  #contact(error) {
    if (error?.status === 404) {
      forgetGame(this.session.pass);
      this.fail(error);
    } else put(this.banner, error && `${error.message} Trying again; every move so far is saved.`);
  }

  /** @param {number} seat */
  #isHere(seat) {
    const { now, game } = this.session;
    return now.mine.includes(seat) && ["here", "link"].includes(game.seats[seat].role);
  }

  /** @param {Update | null} before */
  #updated(before) {
    const { now, game, pass } = this.session;
    if (now.game) {
      useArt(game.icons, async (name) => (await this.session.ask("source", { file: name })).text);
      document.title = game.title;
      put(this.bar.title, game.title);
      document.body.style.setProperty("--felt", game.felt);
    }
    this.log.extend(now.log, game.seats);
    if (before?.story.split(".")[0] !== now.story.split(".")[0]) {
      this.narrator.skip();
      this.#rewound = null;
      this.#before = new Map();
    } else if (this.#rewound === null && !this.#isCovered && !before.covered) {
      const from = this.log.lines.findLastIndex((line) => line.moves <= before.made) + 1;
      this.narrator.add(this.log.lines, from, (seat) => this.#isHere(seat));
    }
    if (before && now.notice && (now.version !== before.version || now.notice !== before.notice))
      toast(now.notice);
    const who = game.seats.map(({ role }, seat) =>
      this.#isHere(seat) ? "you" : role === "link" || role === "here" ? "a friend" : `${role} bot`,
    );
    rememberGame(pass, {
      title: game.title,
      summary: game.summary,
      who: who.join(", "),
      made: now.made,
      outcome: now.outcome,
    });
    put(this.problem, now.problem);
    put(this.goal, paragraphs(now.goals));
    this.slider.max = `${now.made}`;
    if (this.#rewound === null)
      this.narrator.run(
        () => this.session.now.guarded && this.session.now.to_move !== this.session.now.seat,
      );
  }

  /** @param {number} index */
  async #showLine(index) {
    const { sentence, moves, said } = this.log.lines[index];
    this.#tell(
      h("span.told", null, sentence),
      button("Skip", () => this.narrator.skip()),
    );
    const past = await this.session
      .ask("past", { seat: this.session.now.seat, moves, said })
      .catch(() => null);
    this.log.show(Math.min(index + 1, this.log.lines.length));
    if (!past || this.#rewound !== null) return;
    this.#draw(past, null);
    pointAt(this.board, sentence);
  }

  /** @param {number | null} toMove */
  #seats(toMove) {
    const { game, now } = this.session;
    const isAlone = now.mine.filter((seat) => this.#isHere(seat)).length === 1;
    /** @param {number} seat */
    const roleOf = (seat) => {
      const { role } = game.seats[seat];
      if (role !== "here" && role !== "link") return `${role} bot`;
      return this.#isHere(seat) && (isAlone || seat === now.seat) ? "You" : "";
    };
    return { toMove, roleOf };
  }

  /** @param {Drawing} drawing @param {number | null} toMove */
  #draw(drawing, toMove) {
    this.reader.meanings = { ...this.reader.meanings, ...drawing.meanings };
    this.bar.show(drawing);
    redraw(
      this.board,
      drawParts(drawing.scene, this.#seats(toMove)),
      this.narrator.pace > 0 && !isCalm(),
      () => fit(this.board, false),
    );
    if (this.#rewound === null) markChanges(this.board, this.#before);
  }

  /** @param {import("./dom.js").Child} words @param {import("./dom.js").Child} [more] */
  #tell(words, more) {
    this.#withdraw();
    this.dock.tell(words, more);
    this.bar.hint.disabled = true;
    this.bar.undo.disabled = !this.session.now.can_undo || this.#rewound !== null;
  }

  /** Takes away the buttons of a question that has passed. What is only being read stays open. */
  #withdraw() {
    if (this.reader.node.querySelector(".moves")) this.reader.close();
    for (const open of all(document, "dialog.passing")) open.remove();
  }

  /** Shows the game as it is now. */
  #present() {
    const { now, game } = this.session;
    const seat = now.to_move;
    this.slider.value = this.page.dataset.made = `${now.made}`;
    // The cover stays until it is lifted, even if an undo gives the turn back.
    this.#isCovered = now.covered || (now.guarded && (this.#isCovered || seat !== now.seat));
    this.page.classList.toggle("covered", this.#isCovered);
    if (this.#isCovered) return this.#cover();
    const mine = this.log.lines.findLastIndex((line) => line.seat === now.seat);
    this.log.show(this.log.lines.length, now.result ? undefined : this.log.lines[mine]?.moves);
    this.bar.log.classList.toggle("news", this.log.lines.length - mine > NEWS_LINES);
    this.#draw(now, seat);
    const last = h(
      "small",
      null,
      this.log.lines.findLast((line) => line.seat !== now.seat && !line.echoed)?.sentence,
    );
    if (seat === null) this.#end();
    else if (now.moves.length) {
      this.#tell([]);
      this.dock.ask([last, disc(seat, game.seats[seat].color)], now);
      this.bar.hint.disabled = false;
      pointAt(this.board, now.prompt);
      this.choices.bringIntoView(this.board);
    } else {
      const absent = Object.values(now.invitations).includes(seat) ? " to open their link" : "";
      this.#tell([
        last,
        disc(seat, game.seats[seat].color),
        h("span", null, `Waiting for ${nameOf(seat)}${absent}…`),
      ]);
    }
    if (this.page.matches(".keyed") && !document.querySelector("dialog")) this.dock.focus();
  }

  #end() {
    const { now, game } = this.session;
    const scores = now.result?.scores ?? [];
    const points = scores.map((score, seat) =>
      h("span.value", null, h("span", null, `${nameOf(seat)}: ${score}`)),
    );
    const why = now.ending.length
      ? drawParts(now.ending, this.#seats(null))
      : scores.some(Boolean) && h(".values", null, points);
    const { pack } = game;
    const onclick = () =>
      pack &&
      rememberSetup(
        pack,
        game.settings,
        game.seats.map(({ role }) => role),
      );
    const again = h(
      "a.primary",
      { href: pack ? `#again/${encodeURIComponent(pack)}` : "#", onclick },
      "Another game",
    );
    const last = this.log.lines
      .filter((line) => line.moves === now.made && line.kind !== "result" && !line.echoed)
      .slice(-2);
    const story = h(".advice", null, paragraphs(last.map((line) => line.sentence)));
    this.#tell(h("b.result", null, now.outcome), [h(".ending.column", null, story, why), again]);
  }

  /** Clears the table while a shared screen changes hands. */
  #cover() {
    const { now, game } = this.session;
    const seats = now.guarded && now.to_move !== null ? [now.to_move] : now.mine;
    /** @param {number} seat */
    const uncover = (seat) => {
      this.#isCovered = false;
      this.#before = new Map();
      this.session.send("look", { seat }).catch(complain);
    };
    this.reader.close();
    if (this.#playsOpenly) return uncover(seats[0]);
    const open = input({
      type: "checkbox",
      onchange: () => {
        this.#playsOpenly = open.checked;
      },
    });
    const ready = seats.map((seat) =>
      button(`I am ${nameOf(seat)}`, () => uncover(seat), { class: "primary" }),
    );
    const title = now.guarded ? `Pass the screen to ${nameOf(seats[0])}` : "Who is looking?";
    const choice = h("label.option", null, open, " We play with open hands: do not ask again");
    put(
      this.board,
      h(
        ".curtain",
        null,
        now.guarded && disc(seats[0], game.seats[seats[0]].color),
        h("h2", null, title),
        ready,
        choice,
      ),
    );
    this.#tell(h("span", null, `Waiting for ${nameOf(now.to_move ?? 0)}…`));
    ready[0].focus({ preventScroll: true });
  }

  async #rewind() {
    const { now } = this.session;
    const moves = Number(this.slider.value);
    this.narrator.skip();
    this.#rewound = moves < now.made ? moves : null;
    if (this.#rewound === null) return this.#present();
    const back = () => {
      this.#rewound = null;
      this.#present();
    };
    const told = this.log.lines.findLast((line) => line.moves <= moves && !line.echoed)?.sentence;
    this.#tell(
      [h("small", null, told), h("b", null, `Move ${moves} of ${now.made}`)],
      button("Back to the game", back),
    );
    const past = await this.session.ask("past", { seat: now.seat, moves, said: 0 });
    if (this.#rewound === moves) this.#draw(past, null);
  }

  #toggleLog() {
    this.bar.log.ariaExpanded = `${this.page.classList.toggle("logged")}`;
  }

  /** @param {HTMLElement} node */
  #read(node) {
    const subject = subjects.get(node);
    const choices = this.choices.about(node);
    const warning = choices.moves.length && this.session.now.final ? FINAL : "";
    if (subject)
      this.reader.open(node, subject, { ...choices, prompt: this.session.now.prompt, warning });
  }

  /** @param {Move} move */
  #propose(move) {
    const from =
      all(this.dock.list, ".move").find((node) => buttons.get(node) === move) ?? this.dock.node;
    const face = this.choices.faceOf(move);
    const subject = {
      title: face?.title ?? "Make this move?",
      face,
      about: face?.about,
      note: face ? "" : move.note,
    };
    this.reader.open(from, subject, {
      moves: [move],
      closed: [],
      prompt: this.session.now.prompt,
      warning: this.session.now.final ? FINAL : "",
    });
  }

  /** @param {Element} target */
  #clicked(target) {
    const node = /** @type {HTMLElement | null} */ (target.closest(".readable"));
    if (node && !this.reader.isOn(node)) this.#read(node);
    else if (node || target.closest(".board")) this.reader.close();
  }

  /** @param {Element} target */
  #held(target) {
    const node = /** @type {HTMLElement | null} */ (target.closest(".readable, .dock .move"));
    const move = node && buttons.get(node);
    if (move) this.#propose(move);
    else if (node) this.#read(node);
    return node !== null;
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const { key } = event;
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
    this.page.classList.add("keyed");
    if (event.repeat && (key === "Enter" || key.length === 1)) event.preventDefault();
    else if (["Enter", " ", "i"].includes(key) && target.matches(".readable")) {
      event.preventDefault();
      this.#read(target);
    } else if (key === "Escape") {
      this.narrator.skip();
      this.reader.close(true);
    } else if (/^[1-9]$/.test(key)) {
      const [move] = all(this.dock.list, `.move[aria-keyshortcuts="${key}"]`);
      move?.focus();
      move?.click();
    } else if (/^Arrow(Left|Right)$/.test(key) && target !== this.slider) {
      this.reader.close(true);
      this.choices.focusNext(key === "ArrowLeft" ? -1 : 1);
    } else if (key === "u") this.bar.undo.click();
    else if (key === "h") this.bar.hint.click();
  }
}
