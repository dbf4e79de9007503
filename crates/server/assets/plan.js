// A plan as a timeline or a list of choices, with what it costs.

import { hint, html } from "./dom.js";
import { sketchMap } from "./sketch-map.js";

/** @type {(money: string) => boolean} */
const isFree = (money) => parseFloat(money) === 0;

/**
 * A stop's name, followed by its place if the name does not say which that is.
 * @type {(stop: Stop) => string}
 */
const title = ({ name, place }) => (place && !name.includes(place) ? `${name} (${place})` : name);

/** @type {(stop: Stop) => string} */
function price({ cost, price_unknown, price_is_minimum }) {
  if (price_unknown) return "price unknown";
  if (price_is_minimum) return `at least ${cost}`;
  return isFree(cost) ? "free" : cost;
}

/** @type {(plan: Plan) => string | null} */
const total = ({ total_is_minimum, total_cost }) =>
  total_is_minimum ? `at least ${total_cost}` : total_cost;

/** @type {(stop: Stop) => HTMLElement} */
function leg({ transport_mode, travel_time_from_previous, transport_cost, wait }) {
  const parts = [
    `${travel_time_from_previous} min ${transport_mode}`,
    !isFree(transport_cost) && transport_cost,
    wait && `${wait} min to spare`,
  ];
  return html("li", { class: "leg hint" }, html("span", {}, parts.filter(Boolean).join(" · ")));
}

/** @type {(stop: Stop, at: number) => HTMLElement[]} */
function visit(stop, at) {
  const item = html(
    "li",
    {},
    html("time", {}, stop.start_time),
    html("span", { class: "pin" }, String(at + 1)),
    html(
      "span",
      {},
      html("b", {}, title(stop)),
      " ",
      html(
        "span",
        { class: "hint" },
        `until\u00a0${stop.end_time} ·\u00a0`,
        html("span", { class: !stop.place && "unverified" }, stop.place ? "verified" : "unverified"),
        stop.hours_unknown && " ·\u00a0hours\u00a0unknown",
        ...stop.remarks.map((remark) => ` ·\u00a0${remark}`),
      ),
      stop.description && html("span", { class: "hint note" }, stop.description),
    ),
    html("span", { class: "hint" }, price(stop)),
  );
  return stop.has_journey ? [leg(stop), item] : [item];
}

/** @type {(plan: Plan, day: Day) => Stop[]} */
const stopsOn = (plan, { day }) => plan.stops.filter((stop) => stop.day === day);

/**
 * One day's timeline. On a trip of several days, it also has its heading and its own map.
 * @type {(plan: Plan, day: Day) => import("./dom.js").Child[]}
 */
function timeline(plan, day) {
  const isOneOfSeveral = plan.days.length > 1;
  const stops = stopsOn(plan, day);
  return [
    isOneOfSeveral && html("h3", {}, day.title),
    day.beginning.length > 0 && hint(day.beginning.join(" ")),
    html("ol", { class: "timeline" }, ...stops.flatMap(visit)),
    day.end.length > 0 && hint(day.end.join(" ")),
    isOneOfSeveral && sketchMap(stops),
  ];
}

/** @type {(plan: Plan) => import("./dom.js").Child} */
function budget(plan) {
  const { total_cost, budget, budget_share } = plan;
  const isOver = budget_share !== null && budget_share > 1;
  return (
    total_cost &&
    html(
      "div",
      { class: `budget ${isOver ? "failed" : ""}` },
      html(
        "p",
        { class: "spread" },
        html("b", {}, total(plan)),
        html(
          "span",
          { class: "hint" },
          budget ? `${isOver ? "over" : "of"} the budget of ${budget}` : "in all",
        ),
      ),
      budget_share !== null && html("progress", { value: budget_share, "aria-label": "Share of the budget" }),
      plan.personal_costs && hint(`${plan.personal_costs}.`),
    )
  );
}

/** @type {(plan: Plan) => import("./dom.js").Child[]} */
export function fullPlan(plan) {
  const choices = plan.choices.flatMap(({ issue, option }) => [
    html("dt", { class: "hint" }, issue),
    html("dd", {}, option),
  ]);
  const parts = choices.length
    ? [html("dl", { class: "choices" }, ...choices)]
    : plan.days.flatMap((day) => timeline(plan, day));
  return [...parts, budget(plan), toConfirm(plan), plan.days.length === 1 && sketchMap(plan.stops)];
}

/** @type {(plan: Plan) => HTMLElement | null} */
function toConfirm({ to_confirm }) {
  if (!to_confirm.length) return null;
  const items = to_confirm.map((line) => html("li", {}, line));
  return html(
    "details",
    { open: true },
    html("summary", {}, "Confirm before travelling"),
    html("ul", { class: "hint" }, ...items),
  );
}

/** @type {(plan: Plan) => string} */
export const difference = (plan) =>
  plan.difference ? `Against proposal ${plan.compared_with}, it ${plan.difference}.` : "";

/** @type {(number: number, plan: Plan) => HTMLElement} */
export function briefPlan(number, plan) {
  /** @type {(stop: Stop) => string} */
  const withPeople = (stop) => {
    const marks = [stop.who.length > 0 && `only ${stop.who.join(", ")}`, !stop.place && "unverified"].filter(
      Boolean,
    );
    return marks.length ? `${title(stop)} (${marks.join("; ")})` : title(stop);
  };
  const tour =
    plan.days.length > 1
      ? plan.days.map((day) => [`Day\u00a0${day.day}`, stopsOn(plan, day).map(withPeople).join(" → ")])
      : plan.stops.map((stop) => [stop.start_time, withPeople(stop)]);
  const lines = [...tour, ...plan.choices.map(({ issue, option }) => [issue, option])];
  return html(
    "div",
    { class: "tabled" },
    html(
      "p",
      { class: "spread" },
      html("b", {}, `Proposal ${number}`),
      html("span", { class: "hint" }, total(plan)),
    ),
    html(
      "ol",
      {},
      ...lines.map(([label, name]) => html("li", {}, html("span", { class: "hint" }, label), name)),
    ),
    plan.difference && hint(difference(plan)),
  );
}
