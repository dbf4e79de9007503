// The person's place at the table: the actions that their cue allows.

import { attempt, faultsOf, get, send } from "./api.js";
import { Desk } from "./desk.js";
import { button, capitalised, fill, html } from "./dom.js";
import { blankDraft } from "./draft.js";
import { openEditor } from "./editor.js";

/** @typedef {import("./dom.js").Child} Child */

const SCORES = Array.from({ length: 10 }, (_, at) => String(at + 1));
/** In the order of their buttons. */
const LABELS = {
  propose: "Propose a plan…",
  accept: "Accept",
  reject: "Reject",
  score: "Score it",
  rate: "Rate it",
  answer: "Answer",
  invite: "Invite",
  pick: "Pick",
  satisfied: "I am satisfied",
  pass: "Speak, and end my turn",
  ask: "Ask",
  search: "Search",
  reflect: "Reflect",
};
/** So that the second half of a double click cannot answer the next cue. */
const SETTLING_MS = 500;
/** The actions whose words the wishes can go with. */
const ALOUD = ["propose", "accept", "reject", "score", "answer", "satisfied", "pass", "ask"];
const LEADING = ["propose", "accept", "score", "rate", "answer", "invite", "pick"];

export class Composer {
  #words = html("textarea", {
    "aria-label": "Your words",
    placeholder: "Your words, question or search",
  });
  #failure = html("p", { class: "problem", role: "alert" });
  #controls = html("fieldset", { class: "cue" });
  /** @type {string | undefined} */
  #shown;
  /** @type {HTMLDialogElement | undefined} */
  #editor;
  #desk;

  /**
   * @param {HTMLElement} element
   * @param {import("./table.js").Table} table
   */
  constructor(element, table) {
    this.element = element;
    this.table = table;
    this.#desk = new Desk(table.path("desk"));
    this.#words.value = this.#desk.words;
    this.#words.oninput = () => this.#say(this.#words.value);
  }

  /** @param {string} words */
  #say(words) {
    this.#desk.words = words;
    this.#desk.save();
    if (this.#words.value !== words) this.#words.value = words;
  }

  /**
   * The editor starts from this turn's draft, or else from the plan that stands.
   * @param {Cue} cue
   */
  async #edit(cue) {
    const desk = this.#desk;
    desk.begin(cue.turn);
    const hasPlan = this.table.proposals.length > 0;
    desk.draft ??= hasPlan
      ? (await get(this.table.path("editable-plan"))).plan
      : blankDraft(this.table.meeting);
    if (this.#editor?.open) return;
    const propose = (/** @type {Keys | undefined} */ plan) =>
      this.#play(cue, { action: "propose", plan, message: desk.words });
    this.#editor = openEditor(this.table, desk, propose);
    this.#editor.addEventListener("close", () => this.#say(desk.words));
  }

  show() {
    const { cue } = this.table;
    if (cue?.id === this.#shown) return;
    this.#shown = cue?.id;
    this.#editor?.close();
    if (!cue) return void fill(this.element);
    const legal = Object.entries(LABELS).filter(([action]) => cue.actions.includes(action));
    const skipRating = () =>
      attempt(this.#failure, () => send(this.table.path(`seats/${cue.seat}/skip-rating`)));
    const skip = cue.task === "rating" && button("Skip", skipRating);
    const buttons = html(
      "fieldset",
      { class: "bar", disabled: true },
      ...legal.map(([action, label]) => this.#control(cue, action, label)),
      skip,
    );
    setTimeout(() => buttons.removeAttribute("disabled"), SETTLING_MS);
    const wishes = cue.actions.some((action) => ALOUD.includes(action)) && this.#wishes();
    fill(
      this.#controls,
      html("h2", {}, this.#heading(cue)),
      this.#words,
      wishes,
      buttons,
      fill(this.#failure),
    );
    fill(this.element, this.#controls);
    if (document.activeElement === document.body) this.#words.focus();
  }

  /** Rule-based seats cannot read a person's words, but they do understand these. */
  #wishes() {
    const { own_wishes } = this.table.meeting;
    const input = (/** @type {any} */ event) => (this.#desk.tellsWishes = event.target.checked);
    const box = html("input", { type: "checkbox", checked: this.#desk.tellsWishes, input });
    return own_wishes && html("label", { class: "hint" }, box, ` Add “${own_wishes}”`);
  }

  /** @param {Cue} cue */
  #heading({ task, phase, asker, question }) {
    const { name, seat, proposals } = this.table;
    if (asker) return `${name(asker)} asks you: ${question}`;
    if (task === "rating") return "How satisfied are you with the result, from 1 to 10?";
    if (task === "invitation") return "Who goes next?";
    if (task === "arbitration") return "Nothing is agreed. Which proposal is to stand?";
    return phase === "voting"
      ? `Your vote on proposal ${proposals.length}, ${name(seat)}`
      : `Your turn, ${name(seat)}`;
  }

  /**
   * What an action needs chosen: its key in a move, its name, and its options with their labels.
   * @type {(cue: Cue, action: string) => [string, string, [string, string][]] | undefined}
   */
  #choice = (cue, action) => {
    const { name, seat, meeting } = this.table;
    const others = meeting.participants.map((person) => person.seat).filter((other) => other !== seat);
    const people = (/** @type {number[]} */ seats) =>
      seats.map((one) => /** @type {[string, string]} */ ([name(one), name(one)]));
    if (action === "ask") return ["target", "Whom to ask", people(others)];
    if (action === "invite") return ["target", "Whom to invite", people(cue.eligible)];
    if (action === "pick")
      return [
        "proposal",
        "Which proposal",
        cue.among.map((number) => [String(number), `proposal ${number}`]),
      ];
    // No score is chosen beforehand, so that none is given by accident.
    if (action === "score" || action === "rate")
      return ["score", "Score", ["", ...SCORES].map((score) => [score, score && `${score} of 10`])];
    return undefined;
  };

  /** @type {(cue: Cue, action: string, label: string) => Child} */
  #control = (cue, action, label) => {
    const [key, name, options] = this.#choice(cue, action) ?? [];
    const select =
      options &&
      html(
        "select",
        { "aria-label": name },
        ...options.map(([value, text]) => html("option", { value }, text || "Choose")),
      );
    const click = async () => {
      if (action === "propose") return attempt(this.#failure, () => this.#edit(cue));
      if (select && !select.value) return void (this.#failure.textContent = "Choose a score first.");
      const chosen = key && select ? { [key]: key === "target" ? select.value : Number(select.value) } : {};
      this.#controls.disabled = true;
      const faults = await this.#play(cue, {
        action,
        ...chosen,
        [action === "search" ? "query" : "message"]: this.#desk.words,
      }).then(() => [], faultsOf);
      this.#controls.disabled = false;
      this.#failure.textContent = faults
        .map((fault) => (fault.key ? `The ${fault.key} ${fault.message}.` : capitalised(fault.message)))
        .join("\n");
      if (document.activeElement === document.body) this.#words.focus();
    };
    const go = button(label, click, { class: LEADING.includes(action) && "primary" });
    return select ? html("span", { class: "joined" }, go, select) : go;
  };

  /**
   * @param {Cue} cue
   * @param {Keys} move
   */
  async #play(cue, move) {
    const tells_wishes = this.#desk.tellsWishes && ALOUD.includes(move.action);
    // The next cue may be drawn before the answer to this move arrives.
    if (tells_wishes) this.#desk.tellsWishes = false;
    try {
      await send(this.table.path(`seats/${cue.seat}/moves`), { cue: cue.id, ...move, tells_wishes });
    } catch (error) {
      this.#desk.tellsWishes ||= tells_wishes;
      throw error;
    }
    this.#say("");
  }
}
