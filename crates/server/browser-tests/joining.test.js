import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { FRIENDS, goAlong, mockModel, visit } from "./site.js";

test("a person asks, has an invalid plan refused, fixes it and votes", async (t) => {
  const { site, page, press, sees } = await visit(t);
  await page.goto(await site.hold(FRIENDS));
  await page.getByLabel("Your words").fill("What do you fancy?");
  await page.getByLabel("Whom to ask").selectOption("Cy");
  await press("Ask");
  await sees("Cy answers");

  await press("Propose a plan…");
  const editor = page.getByRole("dialog");
  await editor.getByLabel("Place").fill("Oceanário");
  await press("Add a stop");
  await page.keyboard.type("Time Out Market");
  await sees(/over the budget of 40 EUR\. Save/, editor);
  await press("Propose");
  await sees("Refused: 1 problem");
  assert.equal(await page.locator(".tabled").count(), 0);
  await page.reload();
  await press("Propose a plan…");
  await sees(/over the budget of 40 EUR\. Save/, editor);
  await editor.getByLabel("Place").first().fill("National Tile Museum");
  await sees("Keeps every constraint");
  await press("Propose");
  await sees("National Tile Museum", page.locator(".tabled"));

  await goAlong(page, /Your vote/);
  await page.getByLabel("Your words").fill("Too much walking.");
  await press("Reject");
  await sees("Ana: reject");
  await goAlong(page, /How satisfied/);
  await press("Skip");
  await press("Rate the result as Ana");
  await page.getByLabel("Score", { exact: true }).selectOption("8");
  await press("Rate it");
  await sees("Ana: satisfaction 8 of 10");
});

test("a double click casts one vote", async (t) => {
  const { site, page, sees } = await visit(t);
  await page.goto(await site.hold({ ...FRIENDS, settings: { voting_rule: "unanimous" } }));
  await goAlong(page, /Your vote on proposal 1/);
  const accept = page.getByRole("button", { name: "Accept", exact: true });
  await accept.click({ trial: true });
  await accept.evaluate((button) => {
    const again = () => document.querySelector(".cue button")?.click();
    new MutationObserver(again).observe(document.getElementById("composer"), { childList: true });
    button.click();
  });
  await page.locator(".cue h2", { hasNotText: "proposal 1" }).waitFor();
  await page.locator(".cue fieldset:enabled").waitFor();
  await sees("Ana: accept");
  assert.equal(
    await page
      .locator("#chat .turn", { has: page.getByText("you", { exact: true }) })
      .getByText("accepts")
      .count(),
    1,
  );
});

test("a model drafts and refines a plan, and markup from anyone shows as text", async (t) => {
  const markup = (id) => `<img src=x id=${id} onerror="throw 1"></script>`;
  const env = await mockModel(t, (keys, request) => {
    const name = JSON.stringify(request).includes("Cheaper") ? markup("stop") : "Grand Hotel";
    return keys.stops
      ? { stops: [{ name, stay_duration: 60, cost: "5 EUR" }] }
      : { action: "reject", message: markup("reply") };
  });
  const { site, page, press, sees } = await visit(t, env);
  const participants = [FRIENDS.participants[0], { name: markup("name"), model: "openai/m" }];
  await page.goto(
    await site.hold({
      title: markup("title"),
      participants,
      settings: { max_turns: 2, enable_post_eval: false },
    }),
  );
  await press("Propose a plan…");
  for (const [wish, place] of [
    ["Somewhere grand", "Grand Hotel"],
    ["Cheaper", markup("stop")],
  ]) {
    await page.getByLabel("What would you like?").fill(wish);
    await press("Generate with AI");
    await sees(place, page.getByRole("region", { name: "Preview" }));
  }
  await press("Propose");
  for (const id of ["title", "name", "stop", "reply"]) await sees(markup(id));
  await page.locator(".ending").waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);
  for (const path of ["", `?search=${encodeURIComponent('"><img src=x>')}`, "report?by=title"]) {
    await page.goto(site.url + path);
    assert.equal(await page.locator("img[src=x]").count(), 0);
  }
  await page.goto(site.url);
  await sees(markup("title"));
});

test("the example client takes a remote seat", async (t) => {
  const { site, page, sees } = await visit(t);
  const said = execFileSync("python3", ["examples/remote_seat.py", site.url], {
    env: { ...process.env, no_proxy: "*" },
  });
  assert.match(said.toString(), /Ended: consensus/);
  await page.goto(said.toString().match(/http\S+/)[0]);
  await sees("a remote program");
  await sees("Try these.");
});
