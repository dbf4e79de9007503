// Requests to the server.

import { html } from "./dom.js";

const SETTLING_MS = 250;
const USUAL_PACE_MS = "700";

class Refusal extends Error {
  /** @param {{error: string, problems: Fault[]}} body */
  constructor({ error, problems }) {
    super(error[0].toUpperCase() + error.slice(1));
    this.problems = problems;
  }
}

/** @type {(path: string, method: string, body?: unknown) => Promise<Response>} */
async function request(path, method, body) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Refusal({ error: "the server does not answer; is `tourmeet serve` running?", problems: [] });
  });
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/** @type {(path: string) => Promise<any>} */
export const get = async (path) => (await request(path, "GET")).json();

/** @type {(path: string, body?: unknown, method?: string) => Promise<any>} */
export async function send(path, body, method = "POST") {
  const response = await request(path, method, body);
  return response.status === 204 ? undefined : response.json();
}

/** @type {(path: string, body?: unknown) => Promise<void>} */
export async function download(path, body) {
  const response = await request(path, body ? "POST" : "GET", body);
  const name = response.headers.get("content-disposition")?.split('"')[1];
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @type {(error: unknown) => Fault[]} */
export function faultsOf(error) {
  if (!(error instanceof Refusal)) throw error;
  return error.problems.length ? error.problems : [{ key: "", message: error.message }];
}

/**
 * Runs `work`, and says in `place` why the server refused it.
 * @type {(place: Element, work: () => Promise<unknown>) => Promise<void>}
 */
export async function attempt(place, work) {
  place.textContent = "";
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    place.textContent = error.message;
  }
}

/**
 * Asks once typing has paused, and drops an answer that a later question has overtaken.
 * @template T
 * @param {() => Promise<T>} ask
 * @param {(answer: T) => void} show
 */
export function whenSettled(ask, show) {
  let latest = 0;
  return () => {
    const own = ++latest;
    setTimeout(async () => {
      if (own !== latest) return;
      const answer = await ask();
      if (own === latest) show(answer);
    }, SETTLING_MS);
  };
}

/** How long rule-based seats wait before they speak, as last chosen. */
export const pace = () => localStorage.getItem("pace") ?? USUAL_PACE_MS;
