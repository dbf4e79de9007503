// What there is to know before anyone speaks: the people, and a decision's options.

import { hint, html } from "./dom.js";

/** @type {(table: import("./table.js").Table) => import("./dom.js").Child} */
function people({ meeting, seat }) {
  const described = meeting.participants.filter(({ about }) => about.length);
  const lines = (/** @type {Person} */ { about }) => about.map((line) => html("p", { class: "words" }, line));
  if (!described.length) return undefined;
  if (seat) {
    const [own] = described;
    return html(
      "section",
      { class: "card" },
      html("h2", {}, `You are ${own.name}`),
      ...lines(own),
      hint("The other seats know only what you tell them."),
    );
  }
  const folds = described.map((person) =>
    html("details", {}, html("summary", {}, person.name), ...lines(person)),
  );
  return html("section", { class: "card" }, html("h2", {}, "The people"), ...folds);
}

/** @type {(meeting: Meeting) => import("./dom.js").Child} */
function options({ issues }) {
  const ofIssue = (/** @type {Meeting["issues"][0]} */ { name, options, facts }) => {
    const items = options.map((option, at) =>
      html("li", {}, option, " ", html("span", { class: "hint" }, facts[at].join(" · "))),
    );
    return html("div", {}, html("h3", {}, name), html("ul", {}, ...items));
  };
  return (
    issues.length > 0 &&
    html("section", { class: "card" }, html("h2", {}, "The options"), ...issues.map(ofIssue))
  );
}

/** @type {(table: import("./table.js").Table) => import("./dom.js").Child[]} */
export const about = (table) => [people(table), options(table.meeting)];
