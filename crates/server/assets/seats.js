// The row of seats, and the line that says who is speaking or awaited.

import { avatar, byId, colour, fill, html } from "./dom.js";

/** @type {Record<string, string>} */
const DOING = {
  proposal: "writing a plan",
  answer: "answering",
  invitation: "choosing who is next",
  arbitration: "picking a proposal",
  rating: "rating the result",
};

/** @param {import("./table.js").Table} table */
export function showSeats(table) {
  const { thinking, cues } = table.state;
  const busy = [...thinking, ...cues].map((one) => one.seat);
  const seat = (/** @type {Person} */ { seat, name, role }) => {
    const label = [role === "facilitator" && role, table.player(seat)].filter(Boolean).join(", ");
    return html(
      "li",
      { class: `${colour(seat)} ${busy.includes(seat) ? "busy" : ""}` },
      avatar(seat, name),
      html("span", {}, html("b", {}, name), html("small", { class: "hint" }, label)),
    );
  };
  if (byId("seats").dataset.busy !== String(busy))
    fill(byId("seats"), ...table.meeting.participants.map(seat));
  byId("seats").dataset.busy = String(busy);
  const doings = thinking
    .filter(({ speech }) => !speech)
    .map(({ seat, task }) => `${table.name(seat)} is ${DOING[task] ?? "thinking"}…`);
  const speeches = thinking.map(
    ({ seat, speech }) =>
      speech &&
      html(
        "span",
        { class: "partial words", "aria-hidden": "true" },
        html("b", {}, `${table.name(seat)}: `),
        speech,
      ),
  );
  const awaited = cues
    .filter((cue) => cue.seat !== table.seat)
    .map(({ seat }) => `Waiting for ${table.name(seat)}.`);
  fill(byId("thinking"), ...speeches, [...doings, ...awaited].join(" "));
}
