import assert from "node:assert/strict";
import { test } from "node:test";
import { FRIENDS, PHONE, control, file, goAlong, mockModel, visit } from "./site.js";

const TOKEN = "0123456789abcdef-host";
const PAIR = {
  ...FRIENDS,
  settings: { private_reflection: true },
  participants: [
    { name: "Ana", agent: "human", personal_goals: "A surprise for Ben" },
    { name: "Ben", agent: "human", personal_goals: "A long lunch" },
  ],
};

async function propose({ page, press }, place) {
  await press("Propose a plan…");
  await page.getByLabel("Place", { exact: true }).fill(place);
  await press("Propose");
}

async function say({ page, press }, words, action) {
  await page.getByLabel("Your words").fill(words);
  await press(action);
}

test("two people in two browsers each have their own seat, and nothing of the other's", async (t) => {
  const host = await visit(t, { TOURMEET_TOKEN: TOKEN });
  const address = await host.site.hold(PAIR);
  await host.page.goto(`${address}?token=${TOKEN}`);
  await host.sees("Who are you?");
  const [ana, ben] = [await host.newVisitor(), await host.newVisitor(PHONE)];
  await ana.page.goto(await host.page.getByLabel("Ana's link").inputValue());
  await ben.page.goto(await host.page.getByLabel("Ben's link").inputValue());
  await ben.press("Plan");
  await ben.sees("A long lunch");
  await say(ana, "He must not know.", "Reflect");
  await ana.sees("He must not know.", ana.page.locator("#chat"));
  await say(ana, "Hello.", "Speak, and end my turn");
  await ben.sees("your turn", ben.page.locator("#panes"));
  assert.match(await ben.page.title(), /^Your turn/);
  await ben.page.getByRole("button", { name: "Chat" }).click();
  for (const person of [ben, ana, ben, ana, ben]) await say(person, "Hmm.", "Speak, and end my turn");

  await propose(ana, "National Tile Museum");
  await say(ben, "No lunch?", "Reject");
  await propose(ben, "Oceanário");
  await ana.sees("Your vote on proposal 2");
  await ana.sees("Oceanário", ana.page.locator("#standing"));
  await Promise.all([ana, ben].map(({ page }) => goAlong(page, /How satisfied/)));
  await ana.press("Skip");
  await ben.page.getByLabel("Score", { exact: true }).selectOption("9");
  await ben.press("Rate it");
  await ben.sees("Ben: satisfaction 9 of 10");

  await ben.press("Plan");
  const told = (await ben.page.content()) + (await ben.download("Transcript")).text;
  assert.match(told, /No lunch/);
  assert.doesNotMatch(told, /surprise|must not know|Fork|Invite…/);
  assert.match((await ben.download("Page to share")).text, /Oceanário/);
  for (const other of [address, host.site.url]) assert.equal((await ben.page.goto(other)).status(), 401);

  await host.page.getByRole("link", { name: "Observe" }).click();
  await host.press("Fork…");
  await host.page.getByLabel("Last turn to keep").fill("1");
  await host.press("Fork");
  await host.sees("Who are you?");
});

test("a trip is planned from plain answers, with a stand-in that a model drafts", async (t) => {
  const prose = { background: "A chef.", personality: "Calm.", preferences: "Markets." };
  const env = await mockModel(t, (keys) =>
    keys.background
      ? { name: "Zoë", ...prose, personal_goals: "Eat well.", speaking_style: "Brief." }
      : {
          economy: 3,
          comfort: 5,
          risk_aversion: 1,
          loves: ["food"],
          likes: [],
          dislikes: [],
          vetoes: ["museum"],
        },
  );
  const { site, page, press, sees } = await visit(t, env);
  await page.goto(`${site.url}trip`);
  await page.getByLabel("City").selectOption("rome");
  await page.getByLabel("How many days").fill("2");
  await control(page, "participants[1].name").fill("Zoë");
  await page.getByLabel("Can spend").last().fill("lots");
  await sees(/"lots" is not an amount/, page.locator("[data-path='participants[1].limits.budget']"));
  await page.getByLabel("Can spend").last().fill("400");
  await press("Describe them to a model…");
  await page.getByLabel("What are they like?").fill("A retired chef.");
  await page.getByRole("dialog").getByLabel("Model").fill("openai/m");
  await press("Draft the stand-in");
  await sees("A chef. Calm.");
  assert.ok(await page.getByRole("group", { name: "Rules out" }).last().getByLabel("museum").isChecked());
  assert.doesNotMatch(await page.locator("main").innerText(), /weight|strategy|threshold/i);
  await press("Start planning");
  await sees("Your turn, Me");
  await sees("rule-based", page.locator("#seats"));
  await press("Speak, and end my turn");
  await goAlong(page, /Your vote/);
  await sees("Day 2", page.locator("#standing"));
});

test("stand-ins heed what a person ticked, and the planner writes that person a first draft", async (t) => {
  const { site, page, press, sees } = await visit(t);
  const tick = (group, at, tag) => page.getByRole("group", { name: group }).nth(at).getByLabel(tag).check();
  await page.goto(`${site.url}trip`);
  await tick("Rules out", 0, "museum");
  await tick("Likes", 1, "museum");
  await page.getByLabel("Most wants to see").first().fill("Lisbon Zoo");
  await page.getByLabel("Can spend").first().fill("$50");
  await sees("Give it in EUR", page.locator("[data-path='participants[0].limits.budget']"));
  await page.getByLabel("Can spend").first().fill("5");
  await sees(/meals/, page.locator("[data-path='participants[0].limits.budget']"));
  await page.getByLabel("Can spend").first().clear();
  await page.getByLabel("A model speaks for them").check();
  await sees("Fill this in", page.locator("[data-path='model']"));
  await page.getByLabel("A model speaks for them").uncheck();
  await press("Start planning");
  await press("Propose a plan…");
  await press("Suggest a plan");
  await sees("Lisbon Zoo", page.getByRole("region", { name: "Preview" }));
  await sees("Keeps every constraint");
  await press("Close");
  await press("Speak, and end my turn");
  await sees("What I rule out: museum.", page.locator("#chat"));
  await goAlong(page, /Your vote/);
  await press("Reject");
  await goAlong(page, /Your vote on proposal 2/);
  await sees("I have put in Lisbon Zoo for Me.");
  assert.equal(await page.getByLabel(/^ ?Add “/).isChecked(), false);
});

test("places and options come from the user's own files", async (t) => {
  const { site, page, press, sees } = await visit(t);
  await page.goto(`${site.url}new`);
  await press("A blank tour");
  await page
    .getByLabel("Upload places…")
    .setInputFiles(file("mine.csv", "Name;Price\nPier;2,50 EUR\nFort;4 EUR\n"));
  assert.match(await page.getByLabel("Its CSV text").inputValue(), /Pier,.*2\.50? EUR/);
  await page.getByLabel("A spreadsheet of options…").setInputFiles("../../fixtures/flats.csv");
  await sees("Options: Oak Road");
  await page.getByLabel("Pace").selectOption("At once");
  await press("Start the meeting");
  await sees("Consensus", page.locator(".ending"));
  await sees(/Rent.*1250 EUR/, page.locator("#about"));
});
