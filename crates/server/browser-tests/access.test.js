import assert from "node:assert/strict";
import { test } from "node:test";
import { FRIENDS, PHONE, visit } from "./site.js";

test("a whole meeting is set up, held and rated by keyboard alone", async (t) => {
  const { site, page, sees } = await visit(t);
  const tabTo = async (target) => {
    await target.and(page.locator(":not(:disabled)")).waitFor();
    for (let presses = 0; !(await target.evaluate((one) => one === document.activeElement)); presses++) {
      assert.ok(presses < 250, `${target} cannot be reached`);
      await page.keyboard.press("Tab");
    }
  };
  const enter = async (name, role = "button") => {
    await tabTo(page.getByRole(role, { name, exact: true }).first());
    await page.keyboard.press("Enter");
  };
  await page.goto(site.url);
  await enter("Plan a trip", "link");
  await sees("Ready");
  await enter("Start planning");
  await sees("Your turn, Me");
  await page.keyboard.type("tiles");
  await enter("Search");
  await sees("Found");
  await enter("Propose a plan…");
  await tabTo(page.getByLabel("Place", { exact: true }));
  await page.keyboard.type("National Tile Museum");
  await enter("Add a stop");
  await page.keyboard.type("Time Out Market");
  await tabTo(page.getByLabel("Not before").last());
  await page.keyboard.type("12:30");
  await enter("Propose");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  for (;;) {
    const asked = await page.locator(".cue:enabled:has(fieldset:enabled) h2").elementHandle();
    if (/How satisfied/.test(await asked.textContent())) break;
    await tabTo(page.getByLabel("Your words"));
    await page.keyboard.type("Fine by me.");
    await enter(/^(Accept|Answer|I am satisfied|Speak)/);
    await asked.waitForElementState("hidden");
  }
  await tabTo(page.getByLabel("Score", { exact: true }));
  await page.keyboard.type("8");
  await enter("Rate it");
  await sees("Me: satisfaction 8 of 10");
});

test("on a narrow screen, even with large text, nothing runs off the side", async (t) => {
  const { site, newVisitor } = await visit(t);
  const { page, press, sees } = await newVisitor(PHONE);
  site.run("demo");
  const meeting = new URL(await site.hold(FRIENDS)).pathname.slice(1);
  for (const path of ["", "trip", "new", "report", meeting, "keys"]) {
    await page.goto(site.url + path);
    if (["trip", "new"].includes(path)) await sees("Ready");
    if (path === meeting) await sees("Your turn");
    for (const size of ["100%", "150%"]) {
      const width = await page.evaluate((size) => {
        document.documentElement.style.fontSize = size;
        return document.documentElement.scrollWidth;
      }, size);
      assert.equal(width, PHONE.viewport.width, `/${path} at ${size}`);
    }
  }
  const row = page.getByRole("listitem").filter({ hasText: "TAVILY_API_KEY" });
  await row.getByLabel("TAVILY_API_KEY").fill("two words");
  await press("Use", row);
  const error = row.getByText("Has a space");
  const { x, y, width } = await error.boundingBox();
  assert.ok(x >= 0 && x + width <= 320 && y >= 0 && y < 640, `the error is at ${x}, ${y}`);
});
