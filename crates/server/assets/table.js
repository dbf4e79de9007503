// What the page knows of a meeting, and whose seat it shows it from.

/** @type {Record<string, string>} */
const PLAYERS = { rules: "rule-based", human: "a person", remote: "a remote program" };

/** The number that stands for a recommender, which has no seat. */
const RECOMMENDER = 2 ** 32 - 2;

export class Table {
  /** @type {Proposal[]} */
  proposals = [];
  /** @type {Proposal | undefined} */
  current;

  /**
   * @param {Meeting} meeting
   * @param {State} state
   * @param {number} seat 0 for an observer.
   */
  constructor(meeting, state, seat) {
    this.meeting = meeting;
    this.state = state;
    this.seat = seat;
  }

  /** @param {string} route */
  path(route) {
    return `meetings/${this.meeting.meeting_id}/${route}?${this.seat ? `seat=${this.seat}` : ""}`;
  }

  get cue() {
    return this.state.cues.find((cue) => cue.seat === this.seat);
  }

  /** @type {(seat: number) => Person | undefined} */
  person = (seat) => this.meeting.participants[seat - 1];

  /** @type {(seat: number) => string} */
  name = (seat) =>
    this.person(seat)?.name ??
    (seat === RECOMMENDER ? "The recommender" : seat ? "The judge" : "The mediator");

  /** @param {number} seat */
  player(seat) {
    if (seat === RECOMMENDER) return "no seat or vote";
    const { agent, model } = this.person(seat) ?? { agent: "rules" };
    if (seat && seat === this.seat) return "you";
    return PLAYERS[agent] ?? (agent === "hybrid" ? `hybrid, ${model}` : `${model}`);
  }

  /** @param {MeetingEvent} event */
  take(event) {
    const open = this.proposals.findLast((proposal) => proposal.result === "voting");
    if (event.kind === "vote_opened") {
      this.proposals.push({
        ...event.tabled,
        plan: event.plan,
        voters: event.voters,
        ballots: new Map(),
        result: "voting",
      });
    } else if (event.kind === "arbitrated") {
      this.current = this.proposals[event.number - 1];
    } else if (!open) {
      return;
    } else if (event.kind === "acted" && ["accept", "reject", "score"].includes(event.action)) {
      open.ballots.set(event.seat, event.action === "score" ? String(event.score) : event.action);
    } else if (event.kind === "failed" && event.task === "action") {
      open.ballots.set(event.seat, "abstain");
    } else if (event.kind === "vote_closed") {
      open.result = event.adopted ? "adopted" : "rejected";
      if (event.adopted) this.current = open;
    } else if (event.kind === "ended") {
      open.result = "unfinished";
    }
  }
}
