// "Generate with AI": a conversation with a model that drafts the person's proposal.

import { send } from "./api.js";
import { sendingForm } from "./dialog.js";
import { count, fill, hint, html } from "./dom.js";
import { field } from "./fields.js";

/** @type {(checked: Checked) => string} */
function describe({ plan, problems }) {
  const names = [
    ...(plan?.stops.map((stop) => stop.name) ?? []),
    ...(plan?.choices.map((choice) => choice.option) ?? []),
  ];
  return `The draft now has ${names.join(", ")}.${problems.length ? ` It still has ${count(problems.length, "problem")}.` : ""}`;
}

/** @type {(table: import("./table.js").Table, desk: import("./editor.js").Desk, take: (plan: Plan | null) => void) => HTMLElement} */
export function assistant(table, desk, take) {
  /** @type {Keys} */
  const typed = {
    model: localStorage.getItem("model") ?? table.meeting.participants.find((person) => person.model)?.model,
  };
  const [talk, status] = [html("ol", { "aria-live": "polite" }), hint()];
  const wish = field(typed, "", {
    key: "wishes",
    label: "What would you like?",
    usual: "Fewer museums, and a late lunch",
  });
  const show = () =>
    fill(talk, ...desk.talk.map(({ isOwn, text }) => html("li", { class: isOwn && "own" }, text)));
  const generate = async () => {
    const asked = [...desk.talk, ...(typed.wishes ? [{ isOwn: true, text: typed.wishes }] : [])];
    const wishes = asked.filter((one) => one.isOwn).map((one) => one.text);
    const brief = { cue: table.cue?.id ?? "", model: typed.model ?? "", wishes, plan: desk.draft };
    status.textContent = "The model is writing…";
    /** @type {Checked} */
    const checked = await send(table.path(`seats/${table.seat}/drafts`), brief).finally(() => fill(status));
    localStorage.setItem("model", brief.model);
    desk.talk = [...asked, { isOwn: false, text: describe(checked) }];
    typed.wishes = /** @type {HTMLInputElement} */ (wish.querySelector("input")).value = "";
    show();
    take(checked.plan);
  };
  show();
  const model = field(typed, "", { key: "model", label: "Model", usual: "ollama/qwen3:8b" });
  const form = sendingForm(
    generate,
    wish,
    html("div", { class: "bar" }, model, html("button", {}, "Generate with AI")),
  );
  return html(
    "section",
    { class: "card assistant", "aria-label": "Drafting with a model" },
    talk,
    form,
    status,
  );
}
