// The page of one game: the table, the question, the log, and what others did, step by step.

import { recall, remember, rememberGame } from "./api.js";
import { Choosing } from "./choosing.js";
import { save, saveScenario, showInvitations, showPile, showSource, showThing } from "./dialogs.js";
import { button, complain, h, put, sleep, toast } from "./dom.js";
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
    this.log.scrollTop = this.log.scrollHeight;
    addEventListener("keydown", (event) => this.pressed(event), { signal: this.session.leaving.signal });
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
    this.log = h("ol.log");
    this.slider = h("input", { type: "range", min: 0, "aria-label": "Replay", oninput: guarded(() => this.rewind()) });
    const tools = h("nav", null, this.invite, this.scenario, this.hint, this.undo, button("Save", guarded(() => save(pass))));
    const pace = h("select", { "aria-label": "Pace", title: "How fast others' moves are shown", onchange }, paces);
    this.page = h(
      ".play",
      {
        onpointerdown: () => (this.usesKeys = false),
        onclick: (event) => event.detail < 2 && this.clicked(event.target),
        oncontextmenu: (event) => this.inspect(event.target) && event.preventDefault(),
      },
      h("header", null, h("a", { href: "#", "aria-label": "All games", title: "All games" }, "←"), this.title, tools),
      h(".alerts", null, this.banner, this.problem),
      h("section.dock", { "aria-label": "Your move" }, this.prompt, this.offered, this.list),
      this.board,
      h("aside", { "aria-label": "Log" }, h(".replay", null, this.slider, pace), this.log),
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
    const { now, game, lines, pass } = this.session;
    if (now.game) {
      useIcons(game.icons);
      document.title = this.title.textContent = game.title;
      document.body.style.setProperty("--felt", game.felt);
    }
    const isSameCourse = before?.story.split(".")[0] === now.story.split(".")[0];
    if (!isSameCourse) Object.assign(this, { steps: [], rewound: null });
    else if (this.pace && this.rewound === null && !this.isCovered) {
      const fresh = lines.filter((line) => line.moves > before.made && line.seat === null);
      const said = (line) => fresh.filter((other) => other.moves === line.moves).indexOf(line) + 1;
      this.steps.push(...fresh.map((line) => ({ line, said: said(line) })));
    }
    if (before && now.notice && now.version !== before.version) toast(now.notice);
    const { invitation } = recall("games", []).find((known) => known.pass === pass) ?? {};
    rememberGame(pass, { title: game.title, made: now.made, over: Boolean(now.result), invitation });
    put(this.problem, now.problem);
    this.invite.hidden = !Object.keys(now.invitations).length;
    this.scenario.hidden = !now.author;
    this.undo.disabled = !now.can_undo;
    this.slider.max = now.made;
    this.extendLog();
    if (this.rewound === null && !this.isNarrating) this.narrate();
  }

  extendLog() {
    const { now, game, pass } = this.session;
    const item = ({ text, seat, source }) => {
      const who = seat !== null && h("span.token", { ...painted(game.seats[seat].color), title: `Player ${seat + 1}` }, seat + 1);
      const show = () => showSource(pass, source).catch(complain);
      return h(seat === null ? "li" : "li.made", null, button([who, text], show, { title: "Show the rule" }));
    };
    while (this.log.children.length > now.log.from) this.log.lastChild.remove();
    for (const line of now.log.lines) this.log.append(item(line));
    requestAnimationFrame(() => (this.log.scrollTop = this.log.scrollHeight));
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
      this.ask(h("span.told", null, line.text), [], button("Skip", () => (this.steps = [])));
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
    redraw(this.board, drawParts(scene, { toMove, roleOf }), this.pace > 0 && !isCalm());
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
    const { now, game, lines } = this.session;
    this.slider.value = now.made;
    this.page.dataset.made = now.made;
    const name = (seat) => `Player ${seat + 1}`;
    const mover = now.to_move !== null && h("span.token", painted(game.seats[now.to_move].color), now.to_move + 1);
    // The cover stays until it is lifted, even if an undo gives the turn back.
    this.isCovered = now.guarded && (this.isCovered || now.to_move !== now.seat);
    this.page.classList.toggle("covered", this.isCovered);
    if (this.isCovered) return this.cover(mover, name(now.to_move));
    this.draw(now.scene, now.to_move);
    const last = h("small", null, lines.findLast((line) => line.seat === null)?.text);
    if (now.result) {
      const { winners, drawn, reason, scores } = now.result;
      const who = winners.length === game.seats.length ? "Everyone wins" : `${winners.map(name).join(" and ")} ${winners.length > 1 ? "win" : "wins"}`;
      const outcome = h("b.result", null, drawn ? "A draw" : winners.length ? who : "Everyone loses", reason && `: ${reason}`);
      const points = scores.some(Boolean) && h("span", null, scores.map((score, seat) => `${name(seat)}: ${score}`).join(" · "));
      this.ask([outcome, points], [], h("a.primary", { href: "#" }, "Another game"));
    } else if (now.moves.length) {
      this.ask([mover, h("b", null, now.prompt || "Your move."), last], now.moves);
      this.choosing.bringIntoView();
      if (this.usesKeys && !document.querySelector("dialog")) this.list.querySelector("button")?.focus({ preventScroll: true });
    } else this.ask([mover, h("span", null, `Waiting for ${name(now.to_move)}…`), last], []);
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
    const { now, lines } = this.session;
    const moves = Number(this.slider.value);
    this.steps = [];
    this.rewound = moves < now.made ? moves : null;
    if (this.rewound === null) return this.present();
    const back = () => {
      this.rewound = null;
      this.present();
    };
    const told = lines.findLast((line) => line.moves <= moves)?.text;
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
    this.usesKeys = true;
    if (event.repeat && (key === "Enter" || key === " " || key.length === 1)) return event.preventDefault();
    if ((key === "Enter" || key === " ") && target.role === "button") {
      event.preventDefault();
      this.clicked(target);
    } else if (key === "Escape") {
      this.steps = [];
      if (this.choosing.picked.length) this.choosing.cancel();
    } else if (target.tagName === "SELECT") return;
    else if (/^[1-9]$/.test(key)) this.list.querySelectorAll(".move")[key - 1]?.click();
    else if (key === "u") this.undo.click();
    else if (key === "h") this.hint.click();
    else if (key === "i") this.inspect(target);
  }
}
