// Checking a scenario while it is typed, and starting its meeting. The page has the buttons `verdict`
// and `start`.

import { faultsOf, pace, send, whenSettled } from "./api.js";
import { byId, count } from "./dom.js";
import { goToFault, showFaults } from "./faults.js";

/**
 * Returns the function to call after every change. `page` has what the page itself finds wrong, and
 * rewrites the server's faults to suit its fields.
 * @type {(form: HTMLElement, scenario: () => Keys, seed: () => number | undefined, page?: {faults: () => Fault[], adapt: (fault: Fault) => Fault}) => () => void}
 */
export function checkAndStart(
  form,
  scenario,
  seed,
  page = { faults: () => [], adapt: (/** @type {Fault} */ fault) => fault },
) {
  const [verdict, start] = [byId("verdict"), byId("start")];
  const show = (/** @type {{problems: Fault[], notices?: Fault[]}} */ { problems: found, notices = [] }) => {
    const adapted = new Map(found.map(page.adapt).map((fault) => [fault.key + fault.message, fault]));
    const problems = page.faults().length ? page.faults() : [...adapted.values()];
    showFaults(form, problems.length ? problems : notices, { areNotices: !problems.length });
    verdict.className = `verdict plain ${problems.length ? "failed" : "finished"}`;
    const ready = notices.length ? `Ready, with ${count(notices.length, "note")}` : "Ready";
    verdict.textContent = problems.length ? `${count(problems.length, "problem")} to fix` : ready;
  };
  verdict.onclick = () => goToFault(form);
  start.onclick = async () => {
    const body = { scenario: scenario(), seed: seed() };
    if (body.seed === undefined) return;
    if (page.faults().length) {
      show({ problems: [] });
      return goToFault(form);
    }
    // It stays disabled while the meeting's page loads, so that a second click starts nothing.
    start.disabled = true;
    try {
      location.assign(`/meetings/${(await send(`meetings?pace_ms=${pace()}`, body)).meeting_id}`);
    } catch (error) {
      start.disabled = false;
      show({ problems: faultsOf(error) });
      goToFault(form);
    }
  };
  addEventListener("pageshow", (event) => event.persisted && (start.disabled = false));
  form.addEventListener("submit", (event) => event.preventDefault());
  const check = () => send("scenarios/check", { scenario: scenario() });
  return whenSettled(() => check().catch((error) => ({ problems: faultsOf(error) })), show);
}
