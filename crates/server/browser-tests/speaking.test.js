import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { FRIENDS, visit } from "./site.js";

/** A model that writes half of an answer, and the rest once `finish` is called. */
async function slowModel(t) {
  const model = { streamed: [] };
  const server = createServer(async (request, response) => {
    const send = (content) =>
      response.write(`data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`);
    model.streamed.push((await json(request)).stream);
    send('{"goal_check": "a secret", "message": "I would <b>like</b> the ');
    model.finish = () => {
      send('harbour."}');
      response.end("data: [DONE]\n\n");
    };
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  model.env = { VLLM_BASE_URL: `http://127.0.0.1:${server.address().port}/v1` };
  return model;
}

test("a speech is shown as text while it is written, and then joins the chat", async (t) => {
  const model = await slowModel(t);
  const { site, page, sees } = await visit(t, model.env);
  const participants = [FRIENDS.participants[0], { name: "Ben", model: "vllm/m" }];
  const address = await site.hold({ ...FRIENDS, participants });
  await page.goto(address);
  await page.getByLabel("Your words").waitFor();
  const meeting = address.replace("/meetings/", "/api/meetings/");
  const { cues } = await (await fetch(`${meeting}/state`)).json();
  await fetch(`${meeting}/seats/1/moves`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ cue: cues[0].id, action: "ask", target: "Ben", message: "Where to?" }),
  });
  await sees("Ben: I would <b>like</b> the", page.locator("#thinking"));
  assert.doesNotMatch(await page.locator("body").textContent(), /a secret|harbour/);
  model.finish();
  await sees("the harbour.", page.locator("#chat"));
  await page.locator(".partial").waitFor({ state: "detached" });
  assert.deepEqual(model.streamed, [true]);
});
