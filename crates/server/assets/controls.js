// Pausing, resuming, stopping, forking and advising a meeting, and choosing a seat.

import { attempt, pace, send } from "./api.js";
import { ask } from "./dialog.js";
import { button, hint, html, refill } from "./dom.js";
import { fields } from "./fields.js";
import { humansIn, invite } from "./seat-choice.js";

/** @typedef {import("./table.js").Table} Table */

/** @type {(table: Table, route: string, body?: unknown) => Promise<any>} */
const order = (table, route, body) => send(`${table.path(route)}&pace_ms=${pace()}`, body);

/** @param {Table} table */
function fork(table) {
  /** @type {Keys} */
  const changes = { at_turn: Math.max(0, table.state.turns - 1) };
  const submit = async () => {
    const set = changes.set?.split("\n").filter((/** @type {string} */ line) => line.trim());
    location.assign(`/meetings/${(await order(table, "fork", { ...changes, set })).meeting_id}`);
  };
  const form = fields(changes, "", [
    { key: "at_turn", label: "Last turn to keep", kind: "number" },
    { key: "seed", label: "Seed", kind: "number", usual: "the same luck" },
    { key: "model", label: "Model", usual: "the same ones", wide: true },
    {
      key: "set",
      // A fault in a change is reported under the key that it changes.
      path: "",
      label: "Changes, one on each line",
      kind: "long",
      usual: "settings.voting_rule=least_misery\nparticipants.0.agent=human",
    },
  ]);
  ask(
    "Fork this meeting",
    "Fork",
    submit,
    hint("A new meeting goes on from that turn. This one stays as it is."),
    form,
  );
}

/** @param {Table} table */
function advise(table) {
  const advice = { from: "Observer", message: "" };
  const form = fields(advice, "", [
    { key: "message", label: "Advice", kind: "long" },
    { key: "from", label: "From" },
  ]);
  const submit = () => order(table, "advice", { from: advice.from ?? "", message: advice.message ?? "" });
  ask(
    "Advise the table",
    "Send",
    submit,
    hint("Every seat is told. Rule-based personas take no notice of words."),
    form,
  );
}

/** @param {Table} table */
function stop(table) {
  const warning = html(
    "p",
    {},
    "It ends for good, with the plan that stands now. To carry on later, pause it instead.",
  );
  ask("Stop this meeting?", "Stop it", () => order(table, "stop"), warning);
}

/** @type {(table: Table, notice: HTMLElement) => import("./dom.js").Child[]} */
function seats(table, notice) {
  const humans = humansIn(table.meeting);
  const { activity, unrated } = table.state;
  const link = (/** @type {number | string} */ seat, /** @type {string} */ label) =>
    html("a", { class: "button", href: `?seat=${seat}` }, label);
  const owing = humans.filter(({ seat }) => activity === "finished" && unrated.includes(seat));
  const rater =
    owing.find(({ seat }) => seat === table.seat) ?? (owing.length === 1 && humans.length === 1 && owing[0]);
  const resumeAs = (/** @type {number | string} */ seat) => () =>
    attempt(notice, () => order(table, "resume").then(() => location.assign(`?seat=${seat}`)));
  const change = () => {
    if (humans.length > 1) return link("choose", table.seat ? "Change seat" : "Take a seat");
    return table.seat
      ? link(0, "Observe")
      : activity !== "finished" && link(humans[0].seat, `Sit as ${humans[0].name}`);
  };
  if (!humans.length) return [];
  return [
    rater
      ? button(`Rate the result as ${rater.name}`, resumeAs(rater.seat), { class: "primary" })
      : owing.length > 0 && button("Ask for the missing ratings", resumeAs("choose")),
    change(),
    button("Invite…", () => attempt(notice, () => invite(table.meeting)), { "data-focus": "invite" }),
  ];
}

/** @type {(element: HTMLElement, table: Table, notice: HTMLElement) => void} */
export function showControls(element, table, notice) {
  const { activity, end_reason } = table.state;
  if (element.dataset.drawn === `${activity} ${end_reason}`) return;
  element.dataset.drawn = `${activity} ${end_reason}`;
  const isIdle = activity === "paused" || activity === "failed";
  const isHere = !end_reason && (activity === "running" || activity === "pausing");
  const route = isIdle ? "resume" : "pause";
  const toggle = () => attempt(notice, () => order(table, route));
  refill(element, [
    ...seats(table, notice),
    isHere && !table.seat && button("Advise…", () => advise(table)),
    (isIdle || isHere) &&
      button(isIdle ? "Resume" : "Pause", toggle, { class: isIdle && "primary", "data-focus": "toggle" }),
    (isIdle || isHere) && button("Stop…", () => stop(table), { "data-focus": "stop" }),
    button("Fork…", () => fork(table), { "data-focus": "fork" }),
  ]);
}
