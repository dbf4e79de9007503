import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { visit } from "./site.js";

test("a meeting is built in the forms and watched to its end", async (t) => {
  const { site, page, press, sees } = await visit(t);
  await page.goto(site.url);
  await page.getByRole("link", { name: "Set up a meeting" }).click();
  await press("A blank tour");
  await page.getByLabel("Title").fill("Our Saturday");
  await page.getByLabel("Budget per person").fill("plenty");
  await sees(/"plenty" is not an amount/, page.locator("[data-path='constraints.budget']"));
  await page.getByLabel("Budget per person").fill("60 EUR");
  await press("Add a seat");
  await page.keyboard.type("Chloé");
  const third = page.getByRole("region", { name: "seat 3" });
  await third.getByText("Profile:").click();
  await press("Likes and dislikes: add", third);
  await page.keyboard.type("watr");
  await third.getByLabel("Likes and dislikes: number").fill("0.9");
  await sees(/did you mean `water`/, third);
  await third.getByLabel("Likes and dislikes: name").fill("water");
  await press("Move seat 3 up");
  await page.keyboard.press("Enter");
  await page.getByLabel("Voting rule").selectOption("least_misery");
  await page.getByLabel("Floor").fill("4");
  await page.reload();
  await sees("Ready");
  await page.getByLabel("Pace").selectOption("At once");
  await press("Start the meeting");

  await sees("Consensus", page.locator(".ending"));
  assert.deepEqual(await page.locator("#seats b").allTextContents(), ["Chloé", "Ana", "Ben"]);
  await sees("of the budget of 60 EUR");
  await sees(/scores \d+ of 10/);
  await page.getByRole("img", { name: "A sketch map of the stops" }).waitFor();
  await page.getByRole("img", { name: "Utility by proposal" }).waitFor();
  assert.match(site.run("list"), /consensus .* Our Saturday/);
});

test("a decision is edited, exported, imported, and a generated one takes its place", async (t) => {
  const { site, page, press, sees } = await visit(t);
  await page.goto(`${site.url}new`);
  await press("A car");
  await page.getByText("Options: grey, red, green").click();
  await page.locator("[data-focus^='issues[3].options[1].name']").fill("crimson");
  await page.keyboard.press("Tab");
  await sees("Options: grey, crimson, green");
  const [saved] = await Promise.all([page.waitForEvent("download"), press("Export")]);
  const text = readFileSync(await saved.path(), "utf8");
  assert.match(text, /^crimson = 0/m);

  await press("Generate…");
  await page.getByRole("dialog").getByLabel("People").fill("5");
  await press("Generate");
  await page.getByRole("region", { name: "seat 5" }).waitFor();
  const buffer = Buffer.from(`\ufeff${text}`, "utf16le");
  await page.locator("#file").setInputFiles({ name: "car.toml", mimeType: "text/plain", buffer });
  await sees("Options: grey, crimson, green");
  await sees("Ready");
  await press("Undo");
  await page.getByRole("region", { name: "seat 5" }).waitFor();
});

test("changing a choice back, or swapping two names, loses nothing", async (t) => {
  const { site, page, press } = await visit(t);
  const control = (path) => page.locator(`[data-focus^='${path} ']`).last();
  const scenario = () => page.evaluate(() => JSON.parse(sessionStorage.scenario));
  await page.goto(`${site.url}new`);
  await page.getByText("Profile:").first().click();
  const { participants } = await scenario();
  for (const form of ["None", "Likes and traits"])
    await control("participants[0].profile_form").selectOption(form);
  assert.deepEqual((await scenario()).participants, participants);
  await page.getByLabel("Catalogue of places").selectOption("My own, as CSV");
  await page.getByLabel("Its CSV text").fill("name\nPier");
  for (const city of ["tokyo", "My own, as CSV"])
    await page.getByLabel("Catalogue of places").selectOption(city);
  assert.equal((await scenario()).places, "name\nPier");

  await press("A car");
  await page.getByText("Options: grey").click();
  await control("issues[3].options[0].name").fill("red");
  await control("issues[3].options[1].name").fill("grey");
  await page.keyboard.press("Tab");
  assert.deepEqual((await scenario()).participants[0].profile.values.colour, { red: 1, grey: 0, green: 0.6 });
  assert.equal(await page.locator(":focus").getAttribute("data-focus"), "issues[3].options[1].cost text");
});
