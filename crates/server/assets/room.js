// The page of one meeting.

import { attempt, download } from "./api.js";
import { Chat } from "./chat.js";
import { Composer } from "./composer.js";
import { showControls } from "./controls.js";
import { avatar, byId, colour, count, fill, html, spaced } from "./dom.js";
import { showRatings } from "./ratings.js";
import { Standing } from "./standing.js";
import { Table } from "./table.js";

const RECONNECT_MS = 1000;
/** @type {Record<string, string>} */
const DOING = {
  proposal: "writing a plan",
  answer: "answering",
  invitation: "choosing who is next",
  arbitration: "picking a proposal",
  rating: "rating the result",
};

const [room, scroll, notice] = ["room", "scroll", "notice"].map(byId);
const table = await Table.open(room.dataset.id ?? "");
const chat = new Chat(byId("chat"), table);
const standing = new Standing(byId("standing"), table);
const composer = new Composer(byId("composer"), table);
const title = document.title;
const seen = new Set();
/** @type {EventSource | undefined} */
let source;
let lastId = "0";
let isFollowing = true;

/** @param {State} state */
function showSeats({ thinking, cues }) {
  const busy = [...thinking, ...cues].map((one) => one.seat);
  const seat = (/** @type {Person} */ { seat, name, role, about }) => {
    const label = [role === "facilitator" && role, table.player(seat)].filter(Boolean).join(", ");
    const attributes = {
      class: `${colour(seat)} ${busy.includes(seat) ? "busy" : ""}`,
      title: about.join("\n"),
    };
    return html(
      "li",
      attributes,
      avatar(seat, name),
      html("span", {}, html("b", {}, name), html("small", { class: "hint" }, label)),
    );
  };
  if (byId("seats").dataset.busy !== String(busy))
    fill(byId("seats"), ...table.meeting.participants.map(seat));
  byId("seats").dataset.busy = String(busy);
  const doings = thinking
    .filter(({ speech }) => !speech)
    .map(({ seat, task }) => `${table.name(seat)} is ${DOING[task] ?? "thinking"}…`);
  const speeches = thinking.map(
    ({ seat, speech }) =>
      speech &&
      html(
        "span",
        { class: "partial words", "aria-hidden": "true" },
        html("b", {}, `${table.name(seat)}: `),
        speech,
      ),
  );
  const awaited = cues
    .filter((cue) => cue.seat !== table.seat)
    .map(({ seat }) => {
      const isHuman = table.person(seat)?.agent === "human";
      return html(
        "span",
        {},
        `Waiting for ${table.name(seat)}. `,
        isHuman && html("a", { href: `?seat=${seat}` }, "Take this seat"),
        " ",
      );
    });
  fill(byId("thinking"), ...speeches, doings.join(" "), ...awaited);
}

/** @param {State} state */
function showState(state) {
  const { activity, end_reason, turns, model_calls, tokens, cost } = state;
  const status = end_reason ?? activity;
  table.state = state;
  byId("activity").className = `pill ${status}`;
  byId("activity").textContent = status === "elsewhere" ? "running in another process" : spaced(status);
  const spent = model_calls
    ? [count(model_calls, "call"), count(tokens, "token"), cost && `$${cost.toFixed(cost < 1 ? 4 : 2)}`]
    : [];
  byId("usage").textContent = [count(turns, "turn"), ...spent].filter(Boolean).join(" · ");
  notice.textContent = state.notice;
  document.title = table.cue ? `Your turn · ${title}` : title;
  showSeats(state);
  showControls(byId("controls"), table, notice);
  composer.show();
  standing.show();
  if (end_reason && byId("ratings").hidden) showRatings(byId("ratings"), table);
  if (activity === "finished") source?.close();
  follow();
}

function follow() {
  if (isFollowing) scroll.scrollTop = scroll.scrollHeight;
}

/** A hidden page lets go of its stream, since a browser keeps only six open to one server. */
function connect() {
  source?.close();
  if (document.hidden) return;
  const own = (source = new EventSource(`/api/${table.path("events")}&after=${lastId}`));
  own.addEventListener("state", (message) => showState(JSON.parse(message.data)));
  own.addEventListener("event", (message) => {
    /** @type {MeetingEvent} */
    const event = JSON.parse(message.data);
    lastId = message.lastEventId || lastId;
    if (seen.has(event.seq)) return;
    seen.add(event.seq);
    table.take(event);
    chat.take(event);
  });
  own.onerror = () => {
    own.close();
    notice.textContent = "The connection is lost. Trying again…";
    setTimeout(connect, RECONNECT_MS);
  };
}

scroll.onscroll = () => (isFollowing = scroll.scrollHeight - scroll.scrollTop - scroll.clientHeight < 80);
new ResizeObserver(follow).observe(scroll);
const panes = [...byId("panes").querySelectorAll("button")];
for (const pane of panes) {
  pane.onclick = () => {
    room.dataset.pane = pane.value;
    for (const other of panes) other.ariaPressed = String(other === pane);
  };
}
for (const button of room.querySelectorAll("[data-format]")) {
  const path = `${table.path("export")}&format=${button.getAttribute("data-format")}`;
  button.toggleAttribute("hidden", /(ics|plan)$/.test(path) && table.meeting.issues.length > 0);
  button.addEventListener("click", () => attempt(notice, () => download(path)));
}
document.onvisibilitychange = connect;
connect();
