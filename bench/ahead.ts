// `npm run bench:ahead`: how long a simulated user, who taps once a second, waits for each next question
// when the service is 300 ms away.
import { deepStrictEqual } from "node:assert";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { phones } from "../examples/phones.ts";
import { createClient, type Question } from "../lib/client/index.ts";
import { seededRandom } from "../lib/math/random.ts";
import { startService } from "./service.ts";

const DELAY_MILLISECONDS = 300;
const TAP_MILLISECONDS = 1000;
const TAPS = 15;

const service = await startService();
const proxy = createServer(async (incoming, outgoing) => {
  await sleep(DELAY_MILLISECONDS);
  const { method, headers, url = "" } = incoming;
  const onward = request(new URL(url, service.url()), { method, headers }, (reply) =>
    reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
  );
  incoming.pipe(onward.on("error", () => outgoing.destroy()));
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;

/** Questions are seeded by the user's id, so each run has the same user, erased after it. */
async function interview(ahead: boolean): Promise<Question["options"][]> {
  const token = async (about: object): Promise<string> =>
    (await service.send<{ token: string }>("POST", "/v1/tokens", about)).token;
  const user = createClient({ url, token }).user("phones", "tapper", { ahead });
  const random = seededRandom("taps");
  const asked: Question["options"][] = [];
  const waits: number[] = [];
  const answers: Promise<unknown>[] = [];
  let question = await user.nextQuestion();
  while (question && asked.length < TAPS) {
    const { options } = question;
    asked.push(options);
    await sleep(TAP_MILLISECONDS);
    const tap = performance.now();
    answers.push(
      user.answer({ type: "choice", options, chosen: Math.floor(random() * options.length) }),
    );
    question = await user.nextQuestion();
    waits.push(performance.now() - tap);
  }
  await Promise.all(answers);
  await user.erase();
  waits.sort((left, right) => left - right);
  const [median, longest] = [waits[waits.length >> 1], waits[waits.length - 1]].map((wait) =>
    wait.toFixed(2),
  );
  console.log(
    `ahead: ${ahead}. Over ${waits.length} taps, the median wait is ${median} ms and the longest ${longest} ms.`,
  );
  return asked;
}

try {
  await service.send("PUT", "/v1/models/phones", phones.model);
  await service.send("POST", "/v1/models/phones/items", phones.items);
  deepStrictEqual(await interview(true), await interview(false));
  console.log("Both runs asked the same questions.");
} finally {
  proxy.close();
  await service.stop();
}
