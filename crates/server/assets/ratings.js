// The form in which a person rates a transcript.

import { Refusal, get, send } from "./api.js";
import { sendingForm } from "./dialog.js";
import { button, count, fill, hint, html, spaced } from "./dom.js";
import { fields, group } from "./fields.js";

/** @type {Record<string, string>} */
const METRICS = { persona_consistency: "In character", plausibility: "Plausible", fairness: "Fair" };
const SCORES = Array.from({ length: 10 }, (_, at) => String(at + 1));
const CONFLICT = 409;

/** @type {(scores: [string, number][]) => string} */
export const marks = (scores) =>
  scores
    .map(([metric, score]) => `${METRICS[metric]?.toLowerCase() ?? spaced(metric)} ${score} of 10`)
    .join(", ");

/**
 * A form with nothing filled in. `saved` is called with the rater's name.
 * @type {(path: string, saved: (rater: string) => void) => HTMLElement}
 */
function ratingForm(path, saved) {
  /** @type {[Keys, Keys]} */
  const [typed, chosen] = [{}, {}];
  const warning = html("div", { class: "stack", role: "alert" });
  /** @type {string | undefined} The name whose earlier rating the person has agreed to replace. */
  let replaced;
  const submit = async () => {
    const { rater = "", reason } = typed;
    const problems = Object.keys(METRICS)
      .filter((metric) => !chosen[metric])
      .map((metric) => ({ key: `scores.${metric}`, message: "choose one" }));
    if (!rater.trim()) problems.push({ key: "rater", message: "fill this in" });
    if (problems.length) throw new Refusal({ error: "", problems });
    const scores = Object.fromEntries(
      Object.entries(chosen).map(([metric, score]) => [metric, Number(score)]),
    );
    try {
      await send(`${path}&replace=${replaced === rater}`, { rater, reason, scores });
      saved(rater);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== CONFLICT) throw error;
      const replace = () => {
        replaced = rater;
        form.requestSubmit();
      };
      const why = `${error.message}. If that was someone else, use another name.`;
      fill(
        warning,
        html("p", { class: "notice" }, why),
        button("Replace that rating", replace, { class: "add" }),
      );
    }
  };
  const metrics = Object.entries(METRICS).map(
    ([key, label]) => /** @type {const} */ ({ key, label, kind: "choice", choices: SCORES }),
  );
  const form = sendingForm(
    submit,
    group("scores", {}, fields(chosen, "scores", metrics, "tight")),
    fields(typed, "", [
      { key: "reason", label: "Why", kind: "long", wide: false },
      { key: "rater", label: "Your name", changed: () => fill(warning) },
    ]),
    warning,
    html("button", { class: "add" }, "Save my rating"),
  );
  return form;
}

/**
 * The earlier ratings stay folded away, so that they do not sway the next rater.
 * @type {(element: HTMLElement, table: import("./table.js").Table, justRated?: string) => Promise<void>}
 */
export async function showRatings(element, table, justRated) {
  element.hidden = false;
  /** @type {Rating[]} */
  const given = await get(table.path("ratings"));
  const item = (/** @type {Rating} */ { rater, scores, reason }) =>
    html("li", {}, html("b", {}, rater), `: ${marks(Object.entries(scores))}`, hint(reason));
  const earlier = html(
    "details",
    {},
    html("summary", {}, `Show ${count(given.length, "rating")}`),
    html("ul", { class: "stack" }, ...given.map(item)),
  );
  const thanks = html(
    "p",
    { role: "status", tabindex: -1 },
    justRated && `Saved the rating by ${justRated}.`,
  );
  fill(
    element,
    html("h2", {}, "Rate this transcript"),
    hint("From 1 to 10. People's ratings are stored apart from models'."),
    justRated && thanks,
    ratingForm(table.path("ratings"), (rater) => showRatings(element, table, rater)),
    given.length > 0 && earlier,
  );
  if (justRated) thanks.focus();
}
