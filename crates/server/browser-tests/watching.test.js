import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FRIENDS, goAlong, visit } from "./site.js";

const transcript = (page) => page.locator("#chat").textContent();

test("a reload in mid-meeting and a restart of the server miss nothing", async (t) => {
  const { site, page, press, sees } = await visit(t);
  await page.goto(await site.hold(FRIENDS));
  await goAlong(page, /Your vote/);
  const before = await transcript(page);
  await page.reload();
  await sees("Your vote");
  assert.equal(await transcript(page), before);

  await page.getByLabel("Your words").fill("Typed before the crash.");
  await site.kill();
  await sees("The connection is lost");
  await site.start();
  await press("Resume");
  await press("Accept");
  await sees("Typed before the crash.", page.locator("#chat"));
  await goAlong(page, /How satisfied/);
  const followed = await transcript(page);
  await page.reload();
  await sees("How satisfied");
  assert.equal(await transcript(page), followed);
});

test("an observer advises, pauses, stops and forks", async (t) => {
  const { site, page, press, sees } = await visit(t);
  const address = await site.hold(FRIENDS);
  await page.goto(`${address}?seat=0`);
  await sees("Waiting for Ana");
  await press("Advise…");
  await page.keyboard.type("Take an umbrella.");
  await press("Send");
  await sees("Take an umbrella.", page.locator("#chat"));
  await press("Pause");
  await sees("paused");
  await press("Stop…");
  await press("Stop it");
  await sees("the meeting was stopped");
  await press("Fork…");
  await page.getByLabel("Changes").fill("participants.Ana.agent=rules\nparticipants.Ana.profile.economy=1");
  await page.evaluate(() => localStorage.setItem("pace", "0"));
  await press("Fork");
  await sees("Forked here");
  await sees("The final plan");
});

test("the dashboard finds the command line's runs, charts them and takes a rating", async (t) => {
  const { site, page, press, sees } = await visit(t);
  const study =
    "scenarios = { generate = 14, conflict = 'aligned' }\nfactors.voting_rule = ['majority', 'unanimous']";
  writeFileSync(join(site.folder, "rules.toml"), study);
  site.run("demo");
  site.run("run", "rules.toml");
  await page.goto(site.url);
  await page.getByRole("link", { name: "Older" }).click();
  await sees("Page 2 of 2");
  assert.equal(await page.locator(".listing li").count(), 4);
  await page.getByRole("searchbox").fill("bruno");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Three friends, one day in Lisbon" }).click();
  for (const label of ["In character", "Plausible", "Fair"])
    await page.getByLabel(label, { exact: true }).selectOption("7");
  await page.getByLabel("Your name").fill("R1");
  await press("Save my rating");
  await sees("Saved the rating by R1.");
  await page.getByRole("link", { name: "Charts and tables" }).click();
  await sees("People's transcript ratings");

  await page.goto(site.url);
  await page.getByRole("link", { name: "Report", exact: true }).click();
  await sees("voting_rule=unanimous");
  assert.ok((await page.locator("figure svg").count()) >= 5);
  const [saved] = await Promise.all([page.waitForEvent("download"), page.getByLabel("votes as CSV").click()]);
  assert.equal(saved.suggestedFilename(), "rules-votes.csv");
});

test("a key is typed in and forgotten", async (t) => {
  const { site, page, press } = await visit(t);
  await page.goto(`${site.url}keys`);
  const row = page.getByRole("listitem").filter({ hasText: "OPENAI_API_KEY" });
  await row.getByLabel("OPENAI_API_KEY").fill("sk-test-0123456789");
  await press("Use", row);
  await row.getByText("set", { exact: true }).waitFor();
  await press("Forget", row);
  await row.getByText("not set").waitFor();
});
