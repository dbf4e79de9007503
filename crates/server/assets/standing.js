// Where the meeting stands: its progress, the plan, and every proposal.

import { hint, html, pill, refill } from "./dom.js";
import { difference, fullPlan } from "./plan.js";
import { utilities } from "./utilities.js";

const RESULTS = {
  voting: "being voted on",
  adopted: "adopted",
  rejected: "not adopted",
  unfinished: "vote unfinished",
};

export class Standing {
  /** @type {Proposal | undefined} */
  #chosen;
  /** @type {Proposal | undefined} */
  #latest;
  #drawn = "";

  /**
   * @param {HTMLElement} element
   * @param {import("./table.js").Table} table
   */
  constructor(element, table) {
    this.element = element;
    this.table = table;
  }

  show() {
    const { proposals, state, current } = this.table;
    const last = proposals.at(-1);
    const gist = String([
      last?.number,
      last?.result,
      last?.ballots.size,
      current?.number,
      this.#chosen?.number,
      state.end_reason,
      state.satisfied,
    ]);
    if (last?.result === "voting" && last !== this.#latest) this.#chosen = undefined;
    this.#latest = last;
    if (gist === this.#drawn) return;
    this.#drawn = gist;
    const scrolled = this.element.querySelector(".proposals")?.scrollTop;
    refill(this.element, [this.#progress(), this.#plan(), utilities(this.table), this.#list()]);
    this.element.querySelector(".proposals")?.scrollTo(0, scrolled ?? 0);
  }

  /** @param {Proposal} proposal */
  #ballots({ voters, ballots, result }) {
    const ballot = (/** @type {number} */ seat) => {
      const cast = ballots.get(seat) ?? (result === "voting" ? "…" : "no vote");
      return pill(Number(cast) ? "score" : cast, `${this.table.name(seat)}: ${cast}`);
    };
    return html("span", { class: "ballots" }, ...voters.map(ballot));
  }

  #progress() {
    const { proposals, state, meeting, current, name } = this.table;
    const last = proposals.at(-1);
    if (state.end_reason || !last) return undefined;
    const [agreed, everyone] = [state.satisfied.length, meeting.participants.length];
    const isVote = last.result === "voting" || meeting.ends_on_adoption || !current;
    const [title, value, max, what] = isVote
      ? [`Vote on proposal ${last.number}`, last.ballots.size, last.voters.length, "cast"]
      : ["Towards consensus", agreed, everyone, "satisfied"];
    return html(
      "section",
      { class: "card" },
      html("div", { class: "spread" }, html("h2", {}, title), hint(`${value} of ${max} ${what}`)),
      html("progress", { value, max, "aria-label": title }),
      isVote
        ? this.#ballots(last)
        : agreed > 0 &&
            html(
              "span",
              { class: "ballots" },
              ...state.satisfied.map((seat) => pill("satisfied", name(seat))),
            ),
    );
  }

  #plan() {
    const { proposals, state, current, name } = this.table;
    const onVote = proposals.find((proposal) => proposal.result === "voting");
    const shown = this.#chosen ?? onVote ?? current ?? (state.end_reason ? undefined : proposals.at(-1));
    if (!shown) {
      const why = state.end_reason ? "No plan was adopted." : "Nobody has proposed one yet.";
      return html("section", { class: "card", id: "plan" }, html("h2", {}, "The plan"), hint(why));
    }
    const title =
      shown !== current
        ? `Proposal ${shown.number}`
        : state.end_reason
          ? "The final plan"
          : "The current plan";
    const about = shown === current ? `proposal ${shown.number}` : RESULTS[shown.result];
    const heading = html(
      "div",
      { class: "spread" },
      html("h2", {}, title),
      hint(`${about}, by ${name(shown.proposer)}`),
    );
    return html("section", { class: "card", id: "plan" }, heading, ...fullPlan(shown.plan));
  }

  #list() {
    const item = (/** @type {Proposal} */ proposal) => {
      const { number, proposer, result, plan } = proposal;
      const click = () => {
        this.#chosen = this.#chosen === proposal ? undefined : proposal;
        this.show();
        this.element.querySelector("#plan")?.scrollIntoView({ block: "nearest" });
      };
      const choose = html(
        "button",
        { click, "aria-pressed": String(this.#chosen === proposal), "data-focus": `proposal ${number}.` },
        html(
          "span",
          { class: "spread" },
          html("b", {}, `${number}. ${this.table.name(proposer)}`),
          pill(result, RESULTS[result]),
        ),
        html("span", { class: "hint" }, difference(plan)),
        this.#ballots(proposal),
      );
      return html("li", {}, choose);
    };
    const items = this.table.proposals.map(item).reverse();
    return (
      items.length > 0 &&
      html(
        "section",
        { class: "card" },
        html("h2", {}, "Proposals"),
        html("ol", { class: "proposals" }, ...items),
      )
    );
  }
}
