// Requests to the server.

import { capitalised, html } from "./dom.js";

const SETTLING_MS = 250;
const USUAL_PACE_MS = "700";

export class Refusal extends Error {
  /** @param {{error: string, problems: Fault[], status?: number}} body */
  constructor({ error, problems, status }) {
    super(capitalised(error));
    this.problems = problems;
    this.status = status;
  }
}

/** The key of the seat's link through which this page was opened, if it was. */
export const link = new URLSearchParams(location.search).get("link");

/** @type {(error: string) => Refusal} */
const refusal = (error) => new Refusal({ error, problems: [] });

/** @type {(path: string, method: string, body?: unknown, signal?: AbortSignal) => Promise<Response>} */
async function request(path, method, body, signal) {
  const isFile = body instanceof File;
  const headers = {
    "content-type": isFile ? "application/octet-stream" : "application/json",
    ...(link && { authorization: `Bearer ${link}` }),
  };
  const options = { method, headers, signal, body: isFile ? body : JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw refusal(
      signal?.aborted ? "it was cancelled" : "the server does not answer; check that it is running",
    );
  });
  if (!response.ok) throw new Refusal({ ...(await response.json()), status: response.status });
  return response;
}

/** @type {(path: string) => Promise<any>} */
export const get = async (path) => (await request(path, "GET")).json();

/**
 * Once `signal` is aborted, no answer is given, even if one has arrived.
 * @type {(path: string, body?: unknown, options?: {method?: string, signal?: AbortSignal}) => Promise<any>}
 */
export async function send(path, body, { method = "POST", signal } = {}) {
  const response = await request(path, method, body, signal);
  const answer = response.status === 204 ? undefined : await response.json().catch(() => null);
  if (signal?.aborted) throw refusal("it was cancelled");
  if (answer === null) throw refusal("the server's answer was cut off; try again");
  return answer;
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
    const [only, ...others] = error.problems;
    const isOfOneField = only && !others.length && error.message.toLowerCase().startsWith(`${only.key}:`);
    place.textContent = isOfOneField
      ? only.key === "file"
        ? only.message
        : capitalised(only.message)
      : error.message;
    place.scrollIntoView({ block: "nearest" });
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
