// The page of plain questions about a trip. `answers` is its only state.

import { Refusal, get, send } from "./api.js";
import { ask } from "./dialog.js";
import { avatar, button, byId, capitalised, count, hint, html, spaced } from "./dom.js";
import { card, fields } from "./fields.js";
import { drawForm, rows } from "./rows.js";
import { forServer } from "./shelf.js";
import { checkAndStart } from "./starting.js";
import { asFaultOfAnswer, faultsIn, scenarioOf } from "./trip-scenario.js";
import { notes, placePickers } from "./uploads.js";

/** @typedef {import("./fields.js").Spec} Spec */

const MOST_TAGS = 20;
/** These describe a place, but nobody likes or avoids it for them. */
const NOT_TASTES = ["meal", "lodging", "practical", "notable", "vegetarian", "vegan", "wheelchair"];
/** Ruling these out would leave nowhere to eat. */
const OF_MEALS = ["food", "restaurant"];
const OWN = "own";
const PROSE = ["background", "personality", "preferences", "personal_goals", "speaking_style"];

const form = byId("answers");
/** @type {Vocabulary} */
const { choices } = await get("vocabulary");
/** @type {Keys} */
const answers = JSON.parse(sessionStorage.getItem("answers") ?? "null") ?? {
  places: await get("places/lisbon"),
  start: "09:00",
  end: "18:00",
  participants: [{ name: "Me" }, { name: "A friend", comes: "stand_in" }],
};
const scenario = () => forServer(scenarioOf(answers));
const check = checkAndStart(form, scenario, () => 0, {
  faults: () => faultsIn(answers),
  adapt: (fault) => asFaultOfAnswer(fault, answers),
});

function save() {
  check();
  sessionStorage.setItem("answers", JSON.stringify(answers));
}

/** @param {Places} places */
function goTo(places) {
  answers.places = places;
  const isThere = (/** @type {string} */ name) => places.tags.includes(name) || places.names.includes(name);
  for (const person of answers.participants) {
    for (const key of ["likes", "vetoes"]) person[key] &&= person[key].filter(isThere);
    if (!isThere(person.must_see)) delete person.must_see;
  }
  if (!choices.places.includes(places.places)) answers.ownPlaces = places;
  draw();
}

function where() {
  const { places, ownPlaces } = answers;
  const names = Object.fromEntries(
    choices.places.map((city) => [city, spaced(city).replace(/\b./g, capitalised)]),
  );
  const changed = async (/** @type {string} */ city) =>
    goTo(city === OWN ? ownPlaces : await get(`places/${city}`));
  const city = fields({ city: choices.places.includes(places.places) ? places.places : OWN }, "", [
    {
      key: "city",
      path: "places",
      label: "City",
      kind: "choice",
      choices: [...choices.places, ...(ownPlaces ? [OWN] : [])],
      names: { ...names, [OWN]: `Your own ${count(ownPlaces?.names.length ?? 0, "place")}` },
      required: true,
      changed,
    },
  ]);
  city.append(
    ...fields(answers, "", [{ key: "title", label: "What to call the trip", usual: "Our trip" }]).children,
  );
  return card("places", "Where?", city, placePickers(goTo), ...notes(places.notices));
}

const when = () =>
  card(
    "constraints",
    "When?",
    fields(
      answers,
      "constraints",
      [
        { key: "date", path: "travel_date", label: "First day", kind: "date" },
        { key: "days", label: "How many days", kind: "number", usual: 1 },
        { key: "start", path: "time_window_start", label: "Each day from", kind: "time" },
        { key: "end", path: "time_window_end", label: "Until", kind: "time" },
        { key: "meals", label: "Plan the meals", kind: "flag", usual: true },
      ],
      "narrow",
    ),
  );

/**
 * Has a model turn a sentence into a persona, and ticks what that person would like and rule out.
 * @param {Keys} person
 */
function describe(person) {
  const typed = { sentence: person.sentence, model: answers.model };
  const submit = async (/** @type {AbortSignal} */ signal) => {
    const { sentence = "", model = "" } = typed;
    const blank = Object.entries({ sentence, model }).filter(([, text]) => !text.trim());
    if (blank.length)
      throw new Refusal({ error: "", problems: blank.map(([key]) => ({ key, message: "fill this in" })) });
    const body = { sentence, model, name: person.name ?? "A friend", places: answers.places.places };
    const { profile, ...persona } = (await send("personas", body, { signal })).participant;
    const likes = Object.keys(profile.likes ?? {}).filter((tag) => profile.likes[tag] > 0);
    Object.assign(person, { sentence, likes, vetoes: profile.vetoes ?? [] });
    person.persona = Object.fromEntries(PROSE.map((key) => [key, persona[key]]));
    answers.model = model;
    draw();
  };
  const form = fields(typed, "", [
    { key: "sentence", label: "What are they like?", kind: "long", usual: "A retired chef who hates queues" },
    { key: "model", label: "Model", choices: choices.model_name, usual: "ollama/qwen3:8b", wide: true },
  ]);
  ask(`Describe ${person.name ?? "them"}`, "Draft the stand-in", submit, form);
}

/** @type {(person: Keys, path: string) => import("./dom.js").Child[]} */
function personForm(person, path) {
  /** @type {Places} */
  const { tags, names, currency } = answers.places;
  const tastes = tags
    .filter((tag) => !NOT_TASTES.includes(tag))
    .slice(0, MOST_TAGS)
    .sort();
  const ways = { "": "Joins in person", stand_in: "Gets a stand-in" };
  const isAbsent = person.comes === "stand_in";
  const drafted = isAbsent && person.persona && PROSE.map((key) => person.persona[key]).join(" ");
  return [
    fields(person, path, [
      { key: "name", label: "Name" },
      {
        key: "comes",
        label: "Taking part",
        kind: "choice",
        choices: ["stand_in"],
        names: ways,
        redraws: true,
      },
      // Without prices, there is nothing to hold a budget against.
      ...(currency
        ? [
            {
              key: "budget",
              path: "limits.budget",
              label: "Can spend, in all",
              usual: `Any amount, or 80 ${currency}`,
            },
          ]
        : []),
      { key: "must_see", path: "profile.must_see", label: "Most wants to see", choices: names },
    ]),
    fields(
      person,
      path,
      [
        { key: "likes", path: "profile.likes", label: "Likes", kind: "ticks", choices: tastes, wide: false },
        {
          key: "vetoes",
          path: "profile.vetoes",
          label: "Rules out",
          kind: "ticks",
          choices: tastes.filter((tag) => !OF_MEALS.includes(tag)),
          wide: false,
        },
      ],
      "halves",
    ),
    drafted && hint(html("b", {}, "Written by a model: "), drafted),
    isAbsent &&
      button("Describe them to a model…", () => describe(person), {
        class: "add",
        "data-focus": `describe ${path}`,
      }),
  ];
}

function who() {
  const people = rows(answers.participants, "participants", {
    noun: "person",
    blank: () => ({}),
    body: personForm,
    badge: (person, at) => avatar(at + 1, person.name ?? "?"),
  });
  const note = hint(
    "The whole group is told what each can spend. Likes stay private until someone speaks of them.",
  );
  return card("participants", "Who is coming?", note, people);
}

function standIns() {
  /** @type {Spec[]} */
  const specs = [{ key: "speaks", label: "A model speaks for them", kind: "flag", redraws: true }];
  if (answers.speaks)
    specs.push({ key: "model", label: "Model", choices: choices.model_name, usual: "ollama/qwen3:8b" });
  const note = hint(
    "A stand-in is rule-based: it bargains from what you ticked, and speaks in set phrases. A model can speak for it " +
      "instead, and still never accepts what that person rules out.",
  );
  return card("", "Stand-ins", note, fields(answers, "", specs));
}

/** @param {string} [focus] */
function draw(focus) {
  drawForm(form, [where(), when(), who(), standIns()], focus);
  save();
}

form.addEventListener("redraw", (event) => draw(/** @type {CustomEvent} */ (event).detail ?? undefined));
form.oninput = save;
byId("in-full").onclick = () => {
  sessionStorage.setItem("scenario", JSON.stringify(scenario()));
  location.assign("/new");
};
for (const waiting of document.querySelectorAll("button")) waiting.disabled = false;
draw();
