// The page of one game: the table, the question, the log, and what others did, step by step.

import { recall, remember, rememberGame } from "./api.js";
import { Choosing } from "./choosing.js";
import { save, saveScenario, showInvitations, showPile, showSource, showThing } from "./dialogs.js";
import { button, complain, h, put, sleep, toast } from "./dom.js";
import { fit } from "./fit.js";
import { inFull, Log } from "./log.js";
import { drawParts, piles } from "./parts.js";
import { pointAt, redraw } from "./redraw.js";
import { Session } from "./session.js";
import { faces, painted, thing, useIcons } from "./things.js";

const PACES = { Slow: 1400, Normal: 700, Fast: 250, Instant: 0 };
const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Play {
  constructor(app, pass) {
    this.app = app;
    this.session = new Session(pass, (before) => this.updated(before), (error) => this.contact(error));
    this.pace = recall("pace", PACES.Normal);
    this.steps = []; // Log lines that are still to be shown on the table.
    this.shownAt = -Infinity;
    this.rewound = null; // The move that the slider is at, unless that is the last.
    this.build();
  }

  async enter() {
    await this.session.send("look");
    put(this.app, this.page);
    const { signal } = this.session.leaving;
    const refit = () => fit(this.page, true);
    refit();
    addEventListener("resize", refit, { signal });
    addEventListener("keydown", (event) => this.pressed(event), { signal });
    this.session.listen();
    if (!this.invite.hidden) this.invite.click();
  }

  leave() {
    this.steps = [];
    this.session.leaving.abort();
  }

  build() {
    const { pass } = this.session;
    const guarded = (action) => () => action().catch(complain);
    const paces = Object.entries(PACES).map(([name, value]) => h("option", { value, selected: value === this.pace }, name));
    const onchange = (event) => remember("pace", (this.pace = Number(event.target.value)));
    const invitations = () =>
      Object.entries(this.session.now.invitations).map(([key, seat]) => [`${pass.split(".")[0]}.${key}`, seat]);
    this.title = h("h1");
    this.undo = button("Undo", () => this.act("undo"), { "aria-keyshortcuts": "u" });
    this.hint = button("Hint", guarded(() => this.advise()), { "aria-keyshortcuts": "h" });
    this.invite = button("Invite", () => showInvitations(invitations()));
    this.scenario = button("Save as scenario", () => saveScenario(pass));
    this.banner = h("p.banner", { role: "status" });
    this.problem = h("pre.problem", { role: "alert" });
    this.prompt = h(".prompt", { "aria-live": "polite" });
    this.offered = h(".spread.offered");
    this.list = h(".moves");
    this.board = h("main.board.column");
    this.log = new Log((source) => showSource(pass, source).catch(complain));
    this.slider = h("input", { type: "range", min: 0, "aria-label": "Replay", oninput: guarded(() => this.rewind()) });
    const tools = h("nav", null, this.invite, this.scenario, this.hint, this.undo, button("Save", guarded(() => save(pass))));
    const pace = h("select", { "aria-label": "Pace", title: "How fast others' moves are shown", onchange }, paces);
    this.page = h(
      ".play",
      {
        onpointerdown: () => this.page.classList.remove("keyed"),
        onclick: (event) => event.detail < 2 && this.clicked(event.target),
        oncontextmenu: (event) => this.inspect(event.target) && event.preventDefault(),
      },
      h("header", null, h("a", { href: "#", "aria-label": "All games", title: "All games" }, "←"), this.title, tools),
      h(".alerts", null, this.banner, this.problem),
      h("section.dock", { "aria-label": "Your move" }, this.prompt, this.offered, this.list),
      this.board,
      h("aside", { "aria-label": "Log" }, h(".replay", null, this.slider, pace), this.log.node),
    );
    this.choosing = new Choosing(this.page, this.list, (move) => this.act("move", { move }));
  }

  async act(name, body = {}) {
    if (this.isBusy) return;
    Object.assign(this, { isBusy: true, shownAt: -Infinity });
    this.page.ariaBusy = "true";
    await this.session.send(name, { version: this.session.now.version, ...body }).catch(complain);
    this.isBusy = false;
    this.page.ariaBusy = null;
  }

  async advise() {
    this.hint.disabled = true;
    try {
      const { move, version } = await this.session.ask("hint");
      if (version === this.session.now.version) this.choosing.hint(move);
    } finally {
      this.hint.disabled = !this.choosing.moves.length;
    }
  }

  contact(error) {
    put(this.banner, error && `${error.message} Trying again; every move so far is saved.`);
  }

  updated(before) {
    const { now, game, pass } = this.session;
    if (now.game) {
      useIcons(game.icons);
      document.title = this.title.textContent = game.title;
      document.body.style.setProperty("--felt", game.felt);
    }
    this.log.extend(now.log, game.seats);
    const isSameCourse = before?.story.split(".")[0] === now.story.split(".")[0];
    if (!isSameCourse) Object.assign(this, { steps: [], rewound: null });
    else if (this.pace && this.rewound === null && !this.isCovered) this.steps.push(...this.stepsSince(before.made));
    if (before && now.notice && now.version !== before.version) toast(now.notice);
    const { invitation } = recall("games", []).find((known) => known.pass === pass) ?? {};
    rememberGame(pass, { title: game.title, made: now.made, over: Boolean(now.result), invitation });
    put(this.problem, now.problem);
    this.invite.hidden = !Object.keys(now.invitations).length;
    this.scenario.hidden = !now.author;
    this.undo.disabled = !now.can_undo;
    this.slider.max = now.made;
    if (this.rewound === null && !this.isNarrating) this.narrate();
  }

  /** What the rules said after so many moves, and others' moves that they then left unsaid. */
  stepsSince(made) {
    const { now, game } = this.session;
    const fresh = this.log.since(made);
    const lastSaid = fresh.findLastIndex((line) => line.seat === null);
    const isHere = (seat) => now.mine.includes(seat) && ["here", "link"].includes(game.seats[seat].role);
    const said = (line) => fresh.filter((other) => other.seat === null && other.moves === line.moves).indexOf(line) + 1;
    return fresh
      .filter((line, index) => line.seat === null || (index > lastSaid && !isHere(line.seat)))
      .map((line) => ({ line, said: said(line) }));
  }

  async narrate() {
    const { session } = this;
    this.isNarrating = true;
    while (this.steps.length) {
      const rest = this.shownAt + this.pace - performance.now();
      if (rest > 0) {
        await sleep(Math.min(rest, 30));
        continue;
      }
      const { line, said } = this.steps.shift();
      this.shownAt = performance.now();
      const changesHands = session.now.guarded && session.now.to_move !== session.now.seat;
      if (!this.steps.length && !changesHands) break;
      this.ask(h("span.told", null, inFull(line)), [], button("Skip", () => (this.steps = [])));
      const past = await session.ask("past", { seat: session.now.seat, moves: line.moves, said }).catch(() => null);
      if (past && this.rewound === null) {
        this.draw(past.scene, null);
        pointAt(this.board, line.text);
      }
      if (!this.steps.length && changesHands) await sleep(Math.min(this.pace, PACES.Normal));
    }
    this.isNarrating = false;
    if (this.rewound === null) this.present();
  }

  draw(scene, toMove) {
    const { game, now } = this.session;
    const roleOf = (seat) => {
      const { role } = game.seats[seat];
      if (role !== "here" && role !== "link") return `${role} bot`;
      return now.mine.length === 1 && seat === now.seat ? "you" : "";
    };
    const settle = () => this.page.isConnected && fit(this.page);
    redraw(this.board, drawParts(scene, { toMove, roleOf }), this.pace > 0 && !isCalm(), settle);
  }

  ask(question, moves, ...more) {
    put(this.prompt, question);
    put(this.offered, moves.length > 0 && this.session.now.offered.map((face) => thing(face)));
    this.choosing.offer(moves);
    this.list.append(...more);
    this.hint.disabled = !moves.length;
  }

  /** Shows the game as it is now. */
  present() {
    const { now, game } = this.session;
    this.slider.value = now.made;
    this.page.dataset.made = now.made;
    const name = (seat) => `Player ${seat + 1}`;
    const mover = now.to_move !== null && h("span.token", painted(game.seats[now.to_move].color), now.to_move + 1);
    // The cover stays until it is lifted, even if an undo gives the turn back.
    this.isCovered = now.covered || (now.guarded && (this.isCovered || now.to_move !== now.seat));
    this.page.classList.toggle("covered", this.isCovered);
    if (this.isCovered) return this.cover(mover, name(now.to_move));
    this.draw(now.scene, now.to_move);
    const last = h("small", null, this.log.latest((line) => line.seat !== now.seat));
    if (now.result) {
      const { winners, drawn, reason, scores } = now.result;
      const who = winners.length === game.seats.length ? "Everyone wins" : `${winners.map(name).join(" and ")} ${winners.length > 1 ? "win" : "wins"}`;
      const outcome = h("b.result", null, drawn ? "A draw" : winners.length ? who : "Everyone loses", reason && `: ${reason}`);
      const points = scores.some(Boolean) && h("span", null, scores.map((score, seat) => `${name(seat)}: ${score}`).join(" · "));
      this.ask([outcome, points], [], h("a.primary", { href: "#" }, "Another game"));
    } else if (now.moves.length) {
      this.ask([mover, h("b", null, now.prompt || "Your move."), last], now.moves);
      this.choosing.bringIntoView();
      if (this.page.classList.contains("keyed") && !document.querySelector("dialog")) this.list.querySelector("button")?.focus({ preventScroll: true });
    } else {
      const absent = Object.values(now.invitations).includes(now.to_move) ? " to open their link" : "";
      this.ask([mover, h("span", null, `Waiting for ${name(now.to_move)}${absent}…`), last], []);
    }
  }

  /** Clears the table while a shared screen changes hands. */
  cover(mover, name) {
    const uncover = () => {
      this.isCovered = false;
      this.session.send("look", { seat: this.session.now.to_move }).catch(complain);
    };
    if (this.playsOpenly) return uncover();
    const open = h("input", { type: "checkbox", onchange: (event) => (this.playsOpenly = event.target.checked) });
    const ready = button(`I am ${name}`, uncover, { class: "primary" });
    put(this.board, h(".curtain", null, mover, h("h2", null, `Pass the screen to ${name}`), ready, h("label", null, open, " We play with open hands: do not ask again")));
    this.ask(h("span", null, `Waiting for ${name}…`), []);
    ready.focus({ preventScroll: true });
  }

  async rewind() {
    const { now } = this.session;
    const moves = Number(this.slider.value);
    this.steps = [];
    this.rewound = moves < now.made ? moves : null;
    if (this.rewound === null) return this.present();
    const back = () => {
      this.rewound = null;
      this.present();
    };
    const told = this.log.latest((line) => line.moves <= moves);
    this.ask([h("b", null, `Move ${moves} of ${now.made}`), h("small", null, told)], [], button("Back to the game", back));
    const { scene } = await this.session.ask("past", { seat: now.seat, moves, said: 0 });
    if (this.rewound === moves) this.draw(scene, null);
  }

  clicked(target) {
    return this.choosing.click(target.closest(".legal")) || this.inspect(target);
  }

  inspect(target) {
    const pile = piles.get(target.closest(".pile"));
    const face = faces.get(target.closest(".face"));
    if (pile) showPile(pile);
    else if (face) showThing(this.session.pass, face);
    return Boolean(pile || face);
  }

  pressed(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
    this.page.classList.add("keyed");
    if (event.repeat && (key === "Enter" || key === " " || key.length === 1)) return event.preventDefault();
    if ((key === "Enter" || key === " ") && target.role === "button") {
      event.preventDefault();
      this.clicked(target);
    } else if (key === "Escape") {
      this.steps = [];
      if (this.choosing.picked.length) this.choosing.cancel();
    } else if (target.tagName === "SELECT") return;
    else if (/^[1-9]$/.test(key)) this.list.querySelector(`.move[aria-keyshortcuts="${key}"]`)?.click();
    else if (/^Arrow(Left|Right)$/.test(key) && target !== this.slider) this.choosing.focusNext(key === "ArrowLeft" ? -1 : 1);
    else if (key === "u") this.undo.click();
    else if (key === "h") this.hint.click();
    else if (key === "i") this.inspect(target);
  }
}
