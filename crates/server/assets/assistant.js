// "Generate with AI": a conversation with a model that drafts the person's proposal.

import { faultsOf, send } from "./api.js";
import { sendingForm } from "./dialog.js";
import { button, count, fill, hint, html } from "./dom.js";
import { toSend, withOwnChanges } from "./draft.js";
import { field } from "./fields.js";

/** @type {(checked: Checked) => string} */
function describe({ plan, problems }) {
  const names = [
    ...(plan?.stops.map((stop) => stop.name) ?? []),
    ...(plan?.choices.map((choice) => choice.option) ?? []),
  ];
  return `The draft now has ${names.join(", ")}.${problems.length ? ` It still has ${count(problems.length, "problem")}.` : ""}`;
}

/**
 * `redraw` is called when the desk has a new draft. A draft that is still being written when `closing` is
 * aborted is cancelled.
 * @type {(table: import("./table.js").Table, desk: import("./desk.js").Desk, redraw: () => void, closing: AbortSignal) => HTMLElement}
 */
export function assistant(table, desk, redraw, closing) {
  const route = table.path(`seats/${table.seat}/drafts`);
  /** @type {Keys} */
  const typed = {
    model: localStorage.getItem("model") ?? table.meeting.participants.find((person) => person.model)?.model,
  };
  /** @type {AbortController | undefined} */
  let writing;
  const cancel = () => {
    if (!writing) return;
    writing.abort();
    // The meeting may have ended meanwhile, which cancels the draft too.
    send(route, undefined, { method: "DELETE" }).catch(faultsOf);
  };
  closing.onabort = cancel;
  const talk = html("ol", { "aria-live": "polite" });
  const status = html(
    "div",
    { class: "bar", hidden: true },
    hint("The model is writing…"),
    button("Cancel", cancel),
  );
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
    const before = structuredClone(desk.draft ?? {});
    const brief = { cue: table.cue?.id ?? "", model: typed.model ?? "", wishes, plan: toSend(before).plan };
    [writing, status.hidden] = [new AbortController(), false];
    /** @type {Checked} */
    const checked = await send(route, brief, { signal: writing.signal }).finally(() => {
      [writing, status.hidden] = [undefined, true];
    });
    localStorage.setItem("model", brief.model);
    desk.talk = [...asked, { isOwn: false, text: describe(checked) }];
    desk.draft = withOwnChanges(checked.editable ?? before, before, desk.draft ?? before);
    typed.wishes = /** @type {HTMLInputElement} */ (wish.querySelector("input")).value = "";
    show();
    redraw();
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
