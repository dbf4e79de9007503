// A meeting's events as a conversation.

import { avatar, colour, count, hint, html, pill, spaced } from "./dom.js";
import { link } from "./api.js";
import { briefPlan } from "./plan.js";
import { marks } from "./ratings.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {{header: HTMLElement, body: HTMLElement, steps?: HTMLDetailsElement, isOwn: boolean}} Turn */

/** @type {Record<string, string>} */
const DEEDS = { propose: "proposes", satisfied: "is satisfied", accept: "accepts", reject: "rejects" };
/** @type {Record<string, string>} */
const ENDINGS = {
  consensus: "Consensus",
  adopted: "Ended on adopting a plan",
  max_turns: "No consensus: the turn limit is reached",
  max_rounds: "No consensus: the round limit is reached",
  time_limit: "No consensus: the time limit is reached",
  stalled: "No consensus: the meeting has stalled",
  arbitrated: "No consensus: settled by arbitration",
  stopped: "No consensus: the meeting was stopped",
  no_discussion: "There was no discussion",
};

/** @type {Record<string, string>} */
const RATERS = { utility: "rule-based", human: "their own rating", remote: "a remote program" };

/** @type {(message: string) => Child} */
const words = (message) => message && html("p", { class: "words" }, message);

export class Chat {
  /** @type {Map<string, Turn>} */
  #turns = new Map();

  /**
   * @param {HTMLElement} list
   * @param {import("./table.js").Table} table
   */
  constructor(list, table) {
    this.list = list;
    this.table = table;
    const { global_goals, constraints, turn_rule, voting_rule, places_note } = table.meeting;
    const facts = [...constraints, `${spaced(turn_rule)} turns`, `${spaced(voting_rule)} voting`];
    this.#place(0, "opening", words(global_goals), hint(facts.join(" · ")), places_note && hint(places_note));
  }

  /** @param {MeetingEvent} event */
  take(event) {
    const { turn } = event;
    const { name } = this.table;
    switch (event.kind) {
      case "acted":
        return this.#act(turn, event);
      case "searched": {
        const found = event.results.map(({ title, text, source }) =>
          hint(html("b", {}, title), `: ${text} (${source})`),
        );
        const outage = event.outage && hint(`The web search failed (${event.outage}).`);
        return this.#step(turn, event.seat, `Found ${count(found.length, "result")}`, "", ...found, outage);
      }
      case "called": {
        const { seat, deliberation } = event.call;
        return deliberation && this.#step(turn, seat, "Notes, in private", deliberation.join("\n"));
      }
      case "noted": {
        if (!event.left_out) return undefined;
        const rest = event.left_out.length ? `It leaves out ${event.left_out.join(", ")}.` : "";
        return this.#step(turn, event.seat, "The planner lays out a plan", rest);
      }
      case "answered":
        return this.#step(turn, event.asker, `${name(event.seat)} answers`, event.message);
      case "refused":
        if (event.task === "action" || event.task === "proposal") {
          return this.#step(turn, event.seat, `The ${event.task} is refused`, event.fault.message);
        }
        return undefined;
      case "failed": {
        const abstains = event.task === "action" && event.phase === "voting" ? ", and so abstains" : "";
        return this.#aside(turn, `${name(event.seat)} gave no valid ${event.task}${abstains}.`);
      }
      case "overridden":
        return this.#step(
          turn,
          event.seat,
          `The profile overrides the model (${spaced(event.breach)})`,
          event.correction,
        );
      case "invited": {
        const invitation = `${name(event.by)} invites ${name(event.chosen)}. ${event.message}`;
        return this.#aside(
          turn,
          event.fallback ? `${name(event.chosen)} goes next, having waited longest.` : invitation,
        );
      }
      case "deadlock":
        return this.#say(this.#turn(turn, 0), pill("voting", "steps in"), event.message);
      case "change_offered":
        return this.#say(this.#turn(turn, 0), pill("voting", "offers a change"), event.message);
      case "advised":
        return this.#say(
          this.#speaker(turn, 0, event.from, "adviser, with no vote"),
          undefined,
          event.message,
        );
      case "vote_opened": {
        const { number, proposer } = event.tabled;
        this.#turn(turn, proposer).body.append(briefPlan(number, event.plan));
        return this.#place(turn, "marker", `Voting on proposal ${number}`);
      }
      case "vote_closed": {
        const result = `Proposal ${event.number} is ${event.adopted ? "adopted" : "not adopted"}: ${event.tally}`;
        return this.#place(turn, `marker ${event.adopted ? "adopted" : "reject"}`, result);
      }
      case "arbitrated":
        return this.#aside(
          turn,
          `${event.by ? name(event.by) : "Arbitration"} picks proposal ${event.number}. ${event.message}`,
        );
      case "forked":
        return this.#place(
          turn,
          "marker",
          html(
            link ? "span" : "a",
            { href: `/meetings/${event.parent}` },
            "Forked here from another meeting",
          ),
        );
      case "halted":
        return this.#place(turn, "marker failed", `Halted: ${event.reason}`);
      case "ended":
        return this.#place(turn, `marker ending ${event.reason}`, ENDINGS[event.reason] ?? "Ended");
      case "rated": {
        const scores = marks(event.scores);
        const by = event.model ? `model-labelled by ${event.model}` : RATERS[event.source];
        return this.#aside(
          Infinity,
          html("b", {}, `${name(event.seat)}: ${scores}`),
          ` (${by}). ${event.reason}`,
        );
      }
      case "sealed":
        return this.#step(turn, event.seat, "Writes a plan, in private", "");
      case "recommended":
        return event.fault && this.#aside(turn, `The recommended plan is invalid: ${event.fault.message}`);
      case "private_ballot": {
        const vote = typeof event.ballot === "string" ? event.ballot : event.ballot.score;
        return this.#aside(turn - 1, `${name(event.seat)}'s private ballot: ${vote}.`);
      }
      case "questioned":
        return this.#aside(
          Infinity,
          html("b", {}, `${name(event.seat)}, on ${event.question.id}: ${event.answer ?? "no valid answer"}`),
          event.reason && `. ${event.reason}`,
        );
      default:
        return undefined;
    }
  }

  /**
   * @param {number} turn
   * @param {Acted} event
   */
  #act(turn, { seat, action, message, query, target, score, private: isPrivate }) {
    if (action === "search") return this.#step(turn, seat, `Searches for “${query}”`, message);
    if (action === "ask") return this.#step(turn, seat, `Asks ${this.table.name(target)}`, message);
    if (action === "reflect")
      return this.#step(turn, seat, isPrivate ? "Reflects, in private" : "Reflects", message);
    const deed = action === "score" ? `scores ${score} of 10` : (DEEDS[action] ?? (message ? "" : "passes"));
    return this.#say(this.#turn(turn, seat), pill(action, deed), message);
  }

  /**
   * Parallel ballots arrive in any order, and stand in that of their turns.
   * @type {(turn: number, style: string, ...children: Child[]) => void}
   */
  #place = (turn, style, ...children) => {
    let before = /** @type {HTMLElement | null} */ (this.list.lastElementChild);
    while (before && Number(before.dataset.turn) > turn)
      before = /** @type {HTMLElement | null} */ (before.previousElementSibling);
    this.list.insertBefore(
      html("li", { class: style, "data-turn": turn }, ...children),
      before?.nextSibling ?? null,
    );
  };

  /** @type {(turn: number, ...children: Child[]) => void} */
  #aside = (turn, ...children) => this.#place(turn, "aside hint", ...children);

  /** @type {(turn: number, seat: number, name: string, player: string) => Turn} */
  #speaker = (turn, seat, name, player) => {
    const number = seat > 0 && html("span", { class: "hint number" }, `turn ${turn}`);
    const header = html("header", {}, html("b", {}, name), html("span", { class: "hint" }, player), number);
    const body = html("div", {}, header);
    this.#place(turn, `turn ${colour(seat)}`, avatar(seat, name), body);
    return { header, body, isOwn: seat > 0 && seat === this.table.seat };
  };

  /** @type {(turn: number, seat: number) => Turn} */
  #turn = (turn, seat) => {
    const key = `${turn} ${seat}`;
    const found =
      this.#turns.get(key) ?? this.#speaker(turn, seat, this.table.name(seat), this.table.player(seat));
    this.#turns.set(key, found);
    return found;
  };

  /** @type {(turn: Turn, deed: Child, message: string) => void} */
  #say = ({ header, body, steps, isOwn }, deed, message) => {
    header.append(deed || "");
    body.append(words(message) || "");
    if (steps && !isOwn) steps.open = false;
  };

  /** @type {(turn: number, seat: number, what: string, message: string, ...more: Child[]) => void} */
  #step = (turn, seat, what, message, ...more) => {
    const own = this.#turn(turn, seat);
    own.steps ??= own.body.appendChild(
      html("details", { class: "steps", open: true }, html("summary"), html("ol")),
    );
    const [summary, list] = own.steps.children;
    list.append(html("li", {}, html("b", {}, what), words(message), ...more));
    const first = list.querySelector("b")?.textContent;
    summary.textContent =
      list.children.length > 1 ? `${first}, and ${count(list.children.length - 1, "more step")}` : "1 step";
  };
}
