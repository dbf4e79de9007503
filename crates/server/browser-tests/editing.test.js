import assert from "node:assert/strict";
import { test } from "node:test";
import { FRIENDS, control, mockModel, visit } from "./site.js";

test("the editor opens on the very plan that stands, and keeps one copy of what is typed", async (t) => {
  const { site, page, press, sees } = await visit(t);
  const participants = [FRIENDS.participants[0], { name: "Ben", agent: "human" }];
  const address = await site.hold({ ...FRIENDS, participants });
  const preview = page.getByRole("region", { name: "Preview" });
  await page.goto(`${address}?seat=1`);
  await press("Propose a plan…");
  await sees("It appears once the form is filled in.");
  assert.equal(await page.locator("dialog .problem:not(:empty)").count(), 0);
  await page.getByLabel("What you say with it").fill("Old words");
  await page.getByLabel("Place", { exact: true }).fill("National Tile Museum");
  await press("Add a stop");
  await page.keyboard.type("Time Out Market");
  await page.getByText("Journey and notes").last().click();
  const own = {
    cost: "22 EUR",
    transport_mode: "taxi",
    transport_cost: "7 EUR",
    travel_time_from_previous: "9",
  };
  for (const [key, value] of Object.entries({ ...own, description: "Go early" }))
    await control(page, `stops[1].${key}`).fill(value);
  await sees("Go early", preview);
  const written = await preview.innerText();
  await press("Close");
  await page.getByLabel("Your words").fill("New words");
  await page.reload();
  assert.equal(await page.getByLabel("Your words").inputValue(), "New words");
  await press("Propose a plan…");
  await press("Propose");
  await sees("New words", page.locator("#chat"));

  await page.goto(`${address}?seat=2`);
  await press("Accept");
  await press("Propose a plan…");
  await sees("1 problem");
  await sees(/current plan/, preview);
  const shown = await preview.innerText();
  for (const line of written.split("\n")) assert.ok(shown.includes(line), `${line} is not in ${shown}`);
});

test("a stop that is added while the model writes is kept, and a slow draft can be cancelled", async (t) => {
  let finish;
  const env = await mockModel(t, () => new Promise((answer) => (finish = answer)));
  const { site, page, press, sees } = await visit(t, env);
  const preview = page.getByRole("region", { name: "Preview" });
  const generate = async () => {
    finish = undefined;
    await press("Generate with AI");
    while (!finish) await page.waitForTimeout(20);
  };
  await page.goto(await site.hold(FRIENDS));
  await press("Propose a plan…");
  await page.getByLabel("Model", { exact: true }).fill("openai/m");
  await generate();
  await press("Cancel");
  await sees("It was cancelled");
  await generate();
  await page.getByLabel("Place", { exact: true }).fill("Belém Tower");
  finish({
    stops: [{ name: "National Tile Museum", stay_duration: 50, cost: "17 EUR", not_before: "10:00" }],
  });
  for (const text of ["National Tile Museum", "17 EUR", "Belém Tower"]) await sees(text, preview);
});
