// The form for a tour's places, and for what makes it a trip.

import { html } from "./dom.js";
import { fields, folded, redraw } from "./fields.js";
import { rows } from "./rows.js";
import { onShelf, shelf } from "./shelf.js";
import * as specs from "./specs.js";
import { notes, placePickers } from "./uploads.js";

/** The choice of a catalogue that is not a bundled city. */
const OWN = "own";

/**
 * The tags and the names of a tour's places. They are not known for a catalogue that was pasted in.
 * @type {(scenario: Keys, vocabulary: Vocabulary) => string[]}
 */
export const likeablePlaces = (scenario, { catalogues }) =>
  Object.hasOwn(catalogues, scenario.places ?? "")
    ? catalogues[scenario.places]
    : (onShelf(scenario).likeable ?? []);

/** @type {(scenario: Keys, cities: string[]) => HTMLElement} */
export function catalogueForm(scenario, cities) {
  const isOwn = onShelf(scenario).hasOwnPlaces ?? Boolean(scenario.places?.includes("\n"));
  const changed = (/** @type {string} */ choice) => {
    if (isOwn) shelf(scenario).places = scenario.places;
    shelf(scenario).hasOwnPlaces = choice === OWN;
    scenario.places = (choice === OWN ? onShelf(scenario).places : choice) || undefined;
  };
  const take = (/** @type {Places} */ { places, tags, names, notices }) => {
    scenario.places = places;
    Object.assign(shelf(scenario), {
      hasOwnPlaces: true,
      likeable: [...tags, ...names],
      placeNotices: notices,
    });
    redraw(document.getElementById("scenario"));
  };
  const choice = fields({ catalogue: isOwn ? OWN : scenario.places }, "", [
    {
      key: "catalogue",
      path: isOwn ? "catalogue" : "places",
      label: "Catalogue of places",
      kind: "choice",
      choices: [...cities, OWN],
      names: { "": "None: any place will do", [OWN]: "My own, as CSV" },
      changed,
      redraws: true,
    },
  ]);
  const text = isOwn
    ? [fields(scenario, "", [specs.OWN_PLACES], "full"), ...notes(onShelf(scenario).placeNotices)]
    : [];
  return html("div", { class: "stack" }, choice, placePickers(take), ...text);
}

/** @type {(constraints: Keys, places: string[]) => HTMLElement} */
export function tripForm(constraints, places) {
  const withPlaces = (/** @type {import("./fields.js").Spec[]} */ list) =>
    list.map((spec) => (spec.choices ? { ...spec, choices: [...spec.choices, ...places] } : spec));
  const bookings = rows((constraints.bookings ??= []), "constraints.bookings", {
    noun: "booking",
    blank: () => ({}),
    body: (booking, path) => [fields(booking, path, withPlaces(specs.BOOKING))],
  });
  const title = "A trip: days, base, meals and bookings";
  return folded("constraints", title, fields(constraints, "constraints", withPlaces(specs.TRIP)), bookings);
}
