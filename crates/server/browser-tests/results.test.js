import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { visit } from "./site.js";

const STUDY = `scenarios = { generate = 6, conflict = 'conflicting', people = 5 }
factors.voting_rule = ['majority', 'unanimous']
factors.turn_rule = ['round_robin', 'random']`;

test("a rate leads to its meetings, and a meeting to the same scenario under another condition", async (t) => {
  const { site, page, press, sees, download } = await visit(t);
  writeFileSync(join(site.folder, "rules.toml"), STUDY);
  site.run("run", "rules.toml");
  await page.goto(`${site.url}report?experiment=rules`);
  await page.locator("summary", { hasText: "Group by" }).click();
  for (const factor of ["voting rule", "turn rule"]) await page.getByLabel(factor, { exact: true }).check();
  await press("Show");
  await page.waitForURL(/by=.*by=/);
  await page
    .locator("a[href*='figure=Victim']")
    .filter({ hasText: /^[1-9]/ })
    .first()
    .click();
  await sees("the meetings behind Victim rate");
  const rows = await page.locator(".listing li").allInnerTexts();
  assert.ok(rows.length > 0 && rows.every((row) => /voting_rule=[^]*least\s[1-4]\b/.test(row)), String(rows));
  await page.locator(".listing a").first().click();
  const own = await page.getByText(/^Condition: /).textContent();
  const title = await page.locator("h1").textContent();
  await page.locator(".siblings a").last().click();
  await page
    .getByText(/^Condition: /)
    .filter({ hasNotText: own })
    .waitFor();
  assert.equal(await page.locator("h1").textContent(), title);
  await page.locator(".ending").waitFor();
  const { name, text } = await download("Transcript");
  assert.match(name, /^[a-z]+-.*\.md$/);
  for (const part of ["- Goal:", "- Constraints:", " voting", "## Ratings"])
    assert.ok(text.includes(part), part);

  await page.goto(`${site.url}?experiment=rules`);
  await page.getByLabel("Satisfaction").first().selectOption("victim");
  await page.getByLabel("Sort by").selectOption("lowest_satisfaction");
  await press("Apply");
  await page.waitForURL(/victim/);
  const means = (await page.locator(".listing li").allInnerTexts()).map((row) =>
    Number(/satisfaction (\S+),/.exec(row)[1]),
  );
  assert.ok(means.length >= rows.length && means.length < 24);
  assert.deepEqual(
    means,
    means.toSorted((a, b) => a - b),
  );
});

test("a rater is warned before an earlier rating is replaced, and is not shown it first", async (t) => {
  const { site, page, press, sees } = await visit(t);
  site.run("demo");
  await page.goto(`${site.url}?search=chloe`);
  await page.locator(".listing a").click();
  const rate = async (score) => {
    for (const label of ["In character", "Plausible", "Fair"])
      await page.getByLabel(label, { exact: true }).selectOption(score);
    await page.getByLabel("Why").fill(`Because ${score}.`);
    await page.getByLabel("Your name").fill("R1");
    await press("Save my rating");
  };
  await rate("3");
  await sees("Saved the rating by R1.");
  assert.equal(await page.getByLabel("Why").inputValue(), "");
  assert.doesNotMatch(await page.locator("#ratings").innerText(), /3 of 10/);
  await rate("8");
  await press("Replace that rating");
  await page.getByText("has rated this meeting already").waitFor({ state: "detached" });
  await page.getByText("Show 1 rating").click();
  await sees("fair 8 of 10");
});
