// The page of one meeting.

import { about } from "./about.js";
import { attempt, download, get, link } from "./api.js";
import { Chat } from "./chat.js";
import { Composer } from "./composer.js";
import { showControls } from "./controls.js";
import { byId, count, fill, spaced } from "./dom.js";
import { showRatings } from "./ratings.js";
import { seatFor, showSeatChoice } from "./seat-choice.js";
import { showSeats } from "./seats.js";
import { Standing } from "./standing.js";
import { followMeeting } from "./stream.js";
import { Table } from "./table.js";

const [room, scroll, notice] = ["room", "scroll", "notice"].map(byId);
const panes = [...byId("panes").querySelectorAll("button")];
const title = document.title;
let isFollowing = true;

function scrollToEnd() {
  if (isFollowing) scroll.scrollTop = scroll.scrollHeight;
}

/** @param {Table} table */
function showStatus({ state, cue }) {
  const { activity, end_reason, turns, model_calls, tokens, cost } = state;
  const status = end_reason ?? activity;
  byId("activity").className = `pill ${status}`;
  byId("activity").textContent = status === "elsewhere" ? "running in another process" : spaced(status);
  const spent = model_calls
    ? [count(model_calls, "call"), count(tokens, "token"), cost && `$${cost.toFixed(cost < 1 ? 4 : 2)}`]
    : [];
  byId("usage").textContent = [count(turns, "turn"), ...spent].filter(Boolean).join(" · ");
  const isIdle = activity === "paused" || activity === "failed";
  const why = (state.notice ?? "").replace(/--max-(cost|tokens)/, "cap on $1");
  notice.textContent = link && isIdle ? "The meeting is paused until the host resumes it." : why;
  // The chat may be out of sight, in a hidden tab or behind a phone's other pane.
  document.title = cue ? `Your turn · ${title}` : title;
  byId("due").hidden = !cue;
}

/** @param {Table} table */
function watch(table) {
  const chat = new Chat(byId("chat"), table);
  const standing = new Standing(byId("standing"), table);
  const composer = new Composer(byId("composer"), table);
  fill(byId("about"), ...about(table));
  for (const button of room.querySelectorAll("[data-format]")) {
    const path = `${table.path("export")}&format=${button.getAttribute("data-format")}`;
    button.toggleAttribute(
      "hidden",
      button.hasAttribute("data-of-a-tour") && table.meeting.issues.length > 0,
    );
    const failure = byId("download-failure");
    button.addEventListener("click", async () => {
      await attempt(failure, () => download(path));
      failure.textContent = failure.textContent?.replace(/^Meeting \w+: /, "This meeting ") ?? "";
      if (failure.textContent.includes("adopted no plan")) failure.textContent = "No plan is agreed yet.";
    });
  }
  followMeeting(table, {
    event(event) {
      table.take(event);
      chat.take(event);
    },
    state(state) {
      table.state = state;
      showStatus(table);
      showSeats(table);
      composer.show();
      standing.show();
      if (!link) showControls(byId("controls"), table, notice);
      if (!link && state.end_reason && byId("ratings").hidden) showRatings(byId("ratings"), table);
      scrollToEnd();
    },
    lost: () => (notice.textContent = "The connection is lost. Trying again…"),
  });
}

scroll.onscroll = () => (isFollowing = scroll.scrollHeight - scroll.scrollTop - scroll.clientHeight < 80);
new ResizeObserver(scrollToEnd).observe(scroll);
for (const pane of panes) {
  pane.onclick = () => {
    room.dataset.pane = pane.value;
    for (const other of panes) other.ariaPressed = String(other === pane);
  };
}
const path = `meetings/${room.dataset.id}`;
/** @type {[Meeting, State]} */
const [meeting, state] = await Promise.all([get(path), get(`${path}/state`)]);
const seat = link ? Number(room.dataset.invited) : seatFor(meeting, state);
if (seat === undefined) await showSeatChoice(byId("main"), meeting);
else watch(new Table(seat && !link ? await get(`${path}?seat=${seat}`) : meeting, state, seat));
