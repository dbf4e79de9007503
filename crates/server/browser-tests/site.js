// The built program in an empty folder, and a headless Chromium that visits it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { chromium } from "playwright-core";

const PROGRAM = resolve(process.env.TOURMEET ?? "../../target/debug/tourmeet");
const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const FRIENDS = {
  title: "Three friends",
  places: "lisbon",
  constraints: { start: "09:00", end: "18:00", budget: "40 EUR" },
  participants: [
    { name: "Ana", agent: "human" },
    { name: "Ben", profile: { likes: { food: 0.8 } } },
    { name: "Cy", profile: { likes: { water: 0.8 } } },
  ],
};

function launch() {
  const candidates = NAMES.flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(executablePath, "install Chromium, or name it in CHROMIUM");
  return chromium.launch({ executablePath });
}

class Site {
  folder = mkdtempSync(join(tmpdir(), "tourmeet-"));
  env = {};
  port = 0;

  run(...args) {
    return execFileSync(PROGRAM, args, { cwd: this.folder, env: this.env, stdio: "pipe" }).toString();
  }

  async start() {
    this.server = spawn(PROGRAM, ["serve", "--json", `--port=${this.port}`], {
      cwd: this.folder,
      env: this.env,
    });
    this.url = JSON.parse(await once(this.server.stdout, "data")).url;
    this.port = new URL(this.url).port;
  }

  async kill() {
    this.server.kill("SIGKILL");
    await once(this.server, "exit");
  }

  async close() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** Returns the address of the meeting's page. */
  async hold(scenario, pace = 0) {
    const request = {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${this.env.TOURMEET_TOKEN}` },
      body: JSON.stringify({ scenario }),
    };
    const started = await (await fetch(`${this.url}api/meetings?pace_ms=${pace}`, request)).json();
    assert.ok(started.meeting_id, started.error);
    return `${this.url}meetings/${started.meeting_id}`;
  }
}

/** An OpenAI-style server that gives `answer(schema's keys, request)` as each reply. */
export async function mockModel(test, answer) {
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const content = JSON.stringify(
      await answer(body.response_format.json_schema.schema.properties ?? {}, body),
    );
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return {
    OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
    OPENAI_API_KEY: "sk-test-0123456789",
  };
}

/** Fails the test if a script throws, or the page loads or runs what its policy forbids. */
export async function visit(test, env = {}) {
  const site = Object.assign(new Site(), { env });
  await site.start();
  const browser = await launch();
  const faults = [];
  test.after(async () => {
    await browser.close();
    await site.close();
    assert.deepEqual(faults, []);
  });
  /** Opens a window that shares no cookies or storage with any other. */
  const newVisitor = async (options) => {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(30_000);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
    );
    const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
    const sees = (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor();
    /** Presses a button, and returns the name and the text of the file that it gives. */
    const download = async (name) => {
      const [saved] = await Promise.all([page.waitForEvent("download"), press(name)]);
      return { name: saved.suggestedFilename(), text: readFileSync(await saved.path(), "utf8") };
    };
    return { page, press, sees, download };
  };
  return { site, newVisitor, ...(await newVisitor()) };
}

export const PHONE = { viewport: { width: 320, height: 640 } };

/** A file to upload. */
export const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** The control for a key of a form, such as `participants[0].name`. */
export const control = (page, key) => page.locator(`[data-focus^='${key} ']`).last();

/** Agrees to everything, until `heading` is what is asked. */
export async function goAlong(page, heading) {
  for (;;) {
    const cue = page.locator(".cue:enabled:has(fieldset:enabled) h2");
    const asked = await cue.elementHandle();
    if (heading.test(await asked.textContent())) return;
    await page.getByLabel("Your words").fill("Fine by me.");
    await page
      .getByRole("button", { name: /^(Accept|Answer|I am satisfied|Speak)/ })
      .first()
      .click();
    await asked.waitForElementState("hidden");
  }
}
