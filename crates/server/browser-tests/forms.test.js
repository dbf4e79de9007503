import assert from "node:assert/strict";
import { test } from "node:test";
import { control, file, visit } from "./site.js";

const at = (page, key) => page.locator(`[data-path='${key}']`).last();

test("every bundled example starts, and reaches a plan", async (t) => {
  const { site, page, press, sees } = await visit(t);
  await page.goto(`${site.url}new`);
  await page.getByLabel("Pace").selectOption("At once");
  const examples = await page.locator("#examples > button").allTextContents();
  assert.ok(examples.length >= 8);
  for (const example of examples) {
    await page.goto(`${site.url}new`);
    await sees("Ready");
    await press(example);
    await page.waitForLoadState("networkidle");
    await press("Start the meeting");
    await sees(/^The final plan/, page.locator("#standing"));
  }
});

test("what is renamed is followed everywhere, and the exported file can be imported", async (t) => {
  const { site, page, press, sees, download } = await visit(t);
  const scenario = {
    issues: { food: ["pizza", "sushi"], film: ["comedy", "horror"] },
    constraints: { forbidden: [["sushi", "film: horror"]] },
    settings: { voting_rule: "single_decider", single_decider: "Ana" },
    participants: [
      { name: "Ana", model: "vllm/m", system_prompt: "Be brief.", profile: { likes: { sushi: 1 } } },
      { name: "Ben", agent: "rules", temperature: 0.3, profile: { vetoes: ["horror"] } },
    ],
  };
  await page.goto(`${site.url}new`);
  await sees("Ready");
  await page.locator("#file").setInputFiles(file("evening.json", JSON.stringify(scenario)));
  await page.getByText("Options: pizza").click();
  await page.getByText("Options: comedy").click();
  await control(page, "issues[0].options[1].name").fill("");
  await page.reload();
  await page.getByText("Options: pizza").click();
  await page.getByText("Options: comedy").click();
  const names = {
    "issues[0].options[1]": "ramen",
    "issues[1]": "show",
    "issues[1].options[1]": "thriller",
    "participants[0]": "Anna",
  };
  for (const [key, name] of Object.entries(names)) {
    await control(page, `${key}.name`).clear();
    await page.keyboard.type(name);
  }
  const { text } = await download("Export");
  assert.doesNotMatch(text, /sushi|horror|film|"Ana"/);
  for (const kept of [/ramen" = 1/, /single_decider = "Anna"/, /vetoes = .*thriller/, /temperature = 0.3/])
    assert.match(text, kept);
  await press("A car");
  await sees("Options: grey");
  await page.locator("#file").setInputFiles(file("evening.toml", text));
  await sees("Options: pizza, ramen");
  const lines = (file) => file.split("\n").sort();
  assert.deepEqual(lines((await download("Export")).text), lines(text));
  await press("Add a seat");
  const longer = (await download("Export")).text;
  for (const own of ["vllm/m", "Be brief."]) assert.equal(longer.split(own).length, 2, longer);
  assert.doesNotMatch(longer.split("[settings]")[1].split("\n[")[0], /vllm|brief/);
});

test("Undo brings back the seat that was removed, and Redo removes it again", async (t) => {
  const { site, page, press, sees } = await visit(t);
  await page.goto(`${site.url}new`);
  await press("A car");
  await sees("Options: grey");
  await page.getByLabel("Title").fill("Our own");
  const name = await control(page, "participants[1].name").inputValue();
  await press("Remove seat 2");
  await press("Undo");
  assert.equal(await control(page, "participants[1].name").inputValue(), name);
  assert.equal(await page.getByLabel("Title").inputValue(), "Our own");
  await press("Redo");
  assert.equal(
    await page
      .locator("[data-focus$='.name text']")
      .evaluateAll((all, name) => all.some((one) => one.value === name), name),
    false,
  );
});

test("a fault is shown at its field, in the words of the page", async (t) => {
  const { site, page, press, sees } = await visit(t);
  await page.goto(`${site.url}new`);
  await press("A blank tour");
  await control(page, "participants[1].name").clear();
  await sees("Fill this in", at(page, "participants[1].name"));
  await control(page, "participants[1].name").fill("Ben");
  await page.getByLabel("Catalogue of places").selectOption("My own, as CSV");
  const csv = page.getByLabel("Its CSV text");
  assert.equal(await csv.inputValue(), "");
  // The lower of two headers is heeded, so the price is read.
  await csv.fill("name,tags\nname,price,tags\nPier,dear,water\n");
  await sees(/"dear"/, at(page, "places").locator(".problem"));
  await csv.fill("name,price\nPier,lots\n");
  await sees(/"lots"/, at(page, "places").locator(".problem"));
  await page.getByLabel("Seed", { exact: true }).last().fill("7");
  await page.getByLabel("Pace").selectOption("Slow");
  await page.reload();
  assert.equal(await csv.inputValue(), "name,price\nPier,lots\n");
  assert.deepEqual(
    [await page.locator("#seed").inputValue(), await page.locator("#pace").inputValue()],
    ["7", "2000"],
  );
  await press("Generate…");
  await page.getByRole("dialog").getByLabel("People").fill("many");
  await press("Generate");
  await sees("Must be a whole number", at(page, "people"));
});

test("on a slow connection, a closed Generate changes nothing and a second Start starts nothing", async (t) => {
  const { site, page, press, sees } = await visit(t);
  const held = [];
  await page.route(/api\/(scenarios\/generate|meetings\?)/, (route) => held.push(route));
  await page.goto(`${site.url}new`);
  await press("Generate…");
  await press("Generate");
  await page.keyboard.press("Escape");
  await page.getByLabel("Title").fill("Typed meanwhile");
  await held.pop().continue();
  await page.getByRole("button", { name: "Start the meeting" }).dblclick();
  assert.equal(held.length, 1);
  await held.pop().continue();
  await sees("Typed meanwhile", page.locator("h1"));
});
