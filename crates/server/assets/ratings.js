// The form in which a person rates a transcript.

import { get, send } from "./api.js";
import { sendingForm } from "./dialog.js";
import { fill, hint, html, spaced } from "./dom.js";
import { fields, group } from "./fields.js";

const METRICS = { persona_consistency: "In character", plausibility: "Plausible", fairness: "Fair" };
const SCORES = Array.from({ length: 10 }, (_, at) => String(at + 1));

/** @type {(element: HTMLElement, table: import("./table.js").Table) => Promise<void>} */
export async function showRatings(element, table) {
  const given = html("ul", { class: "stack", "aria-live": "polite" });
  const item = (/** @type {Rating} */ { rater, scores, reason }) => {
    const marks = Object.entries(scores).map(([metric, score]) => `${spaced(metric)} ${score}`);
    return html("li", {}, html("b", {}, rater), `: ${marks.join(", ")}`, hint(reason));
  };
  const refresh = async () => fill(given, ...(await get(table.path("ratings"))).map(item));
  /** @type {[Keys, Keys]} */
  const [typed, chosen] = [{}, {}];
  const submit = async () => {
    const scores = Object.fromEntries(
      Object.entries(chosen).map(([metric, score]) => [metric, Number(score)]),
    );
    await send(table.path("ratings"), { rater: "", ...typed, scores });
    await refresh();
  };
  const metrics = Object.entries(METRICS).map(
    ([key, label]) => /** @type {const} */ ({ key, label, kind: "choice", choices: SCORES }),
  );
  const form = sendingForm(
    submit,
    group("scores", {}, fields(chosen, "scores", metrics, "tight")),
    fields(typed, "", [
      { key: "reason", label: "Why", kind: "long", wide: false },
      { key: "rater", label: "Your name" },
    ]),
    html("button", { class: "add" }, "Save my rating"),
  );
  element.hidden = false;
  fill(
    element,
    html("h2", {}, "Rate this transcript"),
    hint("From 1 to 10. People's ratings are stored apart from models'."),
    form,
    given,
  );
  await refresh();
}
