// Which seat a page shows a meeting from, and the links that invite people to theirs.

import { get } from "./api.js";
import { openDialog } from "./dialog.js";
import { button, fill, hint, html } from "./dom.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** @type {(meeting: Meeting) => Person[]} */
export const humansIn = (meeting) => meeting.participants.filter((person) => person.agent === "human");

/**
 * The seat that the address names, or else the only one that a person plays. It is 0 for an observer, and
 * none if the visitor must choose.
 * @type {(meeting: Meeting, state: State) => number | undefined}
 */
export function seatFor(meeting, state) {
  const seats = humansIn(meeting).map((person) => person.seat);
  const named = new URLSearchParams(location.search).get("seat");
  if (named !== null)
    return seats.find((seat) => seat === Number(named)) ?? (named === "choose" ? undefined : 0);
  if (state.activity === "finished" || !seats.length) return 0;
  return seats.length === 1 ? seats[0] : undefined;
}

/** @type {(meeting: Meeting) => Promise<import("./dom.js").Child[]>} */
async function invitations(meeting) {
  /** @type {{seat: number, name: string, link: string}[]} */
  const all = await get(`meetings/${meeting.meeting_id}/invitations`);
  const isHuman = (/** @type {{seat: number}} */ { seat }) =>
    meeting.participants[seat - 1].agent === "human";
  const items = all.filter(isHuman).map(({ seat, name, link }) => {
    const address = html("input", { id: `link-${seat}`, readonly: true, value: location.origin + link });
    const copy = async () => {
      address.select();
      // A browser lends its clipboard only to a secure page.
      await navigator.clipboard?.writeText(address.value).then(
        () => (copier.textContent = "Copied"),
        () => {},
      );
    };
    const copier = button("Copy", copy, { "aria-label": `Copy the link for ${name}` });
    return html(
      "li",
      { class: "field" },
      html("label", { for: address.id }, `${name}'s link`),
      html("div", { class: "invitation" }, address, copier),
    );
  });
  const onlyHere =
    "These links work only on this computer. For other devices, start the server with --host 0.0.0.0, and open " +
    "this page by the computer's address on the network.";
  return [
    html("h2", {}, "Invite each person"),
    hint("A link opens one seat. It shows only what that seat may know, and cannot control the meeting."),
    html("ul", { class: "stack" }, ...items),
    LOOPBACK.test(location.hostname) && html("p", { class: "notice" }, onlyHere),
  ];
}

/** @param {Meeting} meeting */
export async function invite(meeting) {
  const done = html(
    "footer",
    { class: "bar" },
    button("Done", () => dialog.close()),
  );
  const dialog = openDialog(
    "Invite each person",
    "",
    html("div", { class: "stack" }, ...(await invitations(meeting)), done),
  );
}

/** @type {(element: HTMLElement, meeting: Meeting) => Promise<void>} */
export async function showSeatChoice(element, meeting) {
  const seats = humansIn(meeting).map(({ seat, name }) =>
    html("a", { class: "button primary", href: `?seat=${seat}` }, `Sit as ${name}`),
  );
  const observe = html("a", { class: "button", href: "?seat=0" }, "Observe");
  fill(
    element,
    html("h1", {}, meeting.title || "Untitled"),
    html(
      "section",
      { class: "card" },
      html("h2", {}, "Who are you?"),
      html("div", { class: "bar" }, ...seats, observe),
      hint("An observer sees everyone's private notes."),
    ),
    html("section", { class: "card" }, ...(await invitations(meeting))),
  );
}
