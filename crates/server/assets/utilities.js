// What each proposal was worth to each person who has a profile.

import { colour, hint, html, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 160, 34, 350, 8, 138];
const MOST_TICKS = 10;

/** @type {(table: import("./table.js").Table) => HTMLElement | undefined} */
export function utilities({ proposals, meeting }) {
  const people = meeting.participants.filter(({ seat }) => proposals[0]?.plan.utilities[seat - 1] != null);
  if (!people.length) return undefined;
  const x = (/** @type {number} */ at) =>
    LEFT + 8 + ((RIGHT - LEFT - 8) * at) / Math.max(1, proposals.length - 1);
  const y = (/** @type {number} */ utility) => BOTTOM - utility * (BOTTOM - TOP);
  const grid = [0, 0.5, 1].flatMap((level) => [
    svg("path", { d: `M${LEFT} ${y(level)}H${RIGHT}` }),
    svg("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, level.toFixed(1)),
  ]);
  const every = Math.ceil(proposals.length / MOST_TICKS);
  const ticks = proposals.map(
    ({ number }, at) =>
      at % every === 0 && svg("text", { x: x(at), y: HEIGHT - 4, "text-anchor": "middle" }, String(number)),
  );
  const line = (/** @type {Person} */ { seat, name }) => {
    const values = proposals.map(({ plan }) => plan.utilities[seat - 1] ?? 0);
    const dot = (/** @type {Proposal} */ { result, number }, /** @type {number} */ at) =>
      (every <= 2 || result === "adopted") &&
      svg(
        "circle",
        { cx: x(at), cy: y(values[at]), r: 3, class: result },
        svg("title", {}, `${name}, proposal ${number}: ${values[at].toFixed(2)}`),
      );
    const points = values.map((value, at) => `${x(at)},${y(value)}`).join(" ");
    return svg("g", { class: colour(seat) }, svg("polyline", { points }), ...proposals.map(dot));
  };
  const attributes = {
    class: "utilities",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": "Utility by proposal",
  };
  return html(
    "section",
    { class: "card" },
    html("h2", {}, "Utility of each proposal"),
    svg("svg", attributes, ...grid, ...ticks, ...people.map(line)),
    html(
      "ul",
      { class: "legend" },
      ...people.map(({ seat, name }) => html("li", { class: colour(seat) }, `● ${name}`)),
    ),
    hint("By each person's profile. Filled dots were adopted."),
  );
}
