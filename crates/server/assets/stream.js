// Follows a meeting's stream, and takes it up again after a break.

import { link } from "./api.js";

const RECONNECT_MS = 1000;

/**
 * @typedef {object} Listeners
 * @property {(event: MeetingEvent) => void} event Is given each event once.
 * @property {(state: State) => void} state
 * @property {() => void} lost
 */

/** @type {(table: import("./table.js").Table, listeners: Listeners) => void} */
export function followMeeting(table, listeners) {
  const seen = new Set();
  /** @type {EventSource | undefined} */
  let source;
  let lastId = "0";
  const connect = () => {
    source?.close();
    // A browser keeps only six streams open to one server, so a hidden page lets go of its own, unless
    // it has a seat whose turn may come.
    if (document.hidden && !table.seat) return;
    const own = new EventSource(`/api/${table.path("events")}&after=${lastId}${link ? `&link=${link}` : ""}`);
    source = own;
    own.addEventListener("state", (message) => {
      /** @type {State} */
      const state = JSON.parse(message.data);
      listeners.state(state);
      if (state.activity === "finished") own.close();
    });
    own.addEventListener("event", (message) => {
      /** @type {MeetingEvent} */
      const event = JSON.parse(message.data);
      lastId = message.lastEventId || lastId;
      if (!seen.has(event.seq)) listeners.event(event);
      seen.add(event.seq);
    });
    own.onerror = () => {
      own.close();
      listeners.lost();
      setTimeout(connect, RECONNECT_MS);
    };
  };
  document.onvisibilitychange = connect;
  connect();
}
