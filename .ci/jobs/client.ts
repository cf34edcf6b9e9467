// Does a whole job through a generated client. Arguments: the API's address, its token, and a site.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { Configuration, DefaultApi, Job, ResponseError } from "./weir";

const [basePath, accessToken, site] = process.argv.slice(2);
const api = new DefaultApi(new Configuration({ basePath, accessToken }));
const id = "a job/1";

async function done(): Promise<Job> {
  for (;;) {
    const job = await api.getJob({ id });
    if (job.state === "done") {
      return job;
    }
    await setTimeout(50);
  }
}

async function main() {
  assert.equal((await api.scrape({ event: { url: `${site}/0`, extract: "//h1" } })).value, "Page 0");
  await assert.rejects(api.getJob({ id }), (fault: ResponseError) => fault.response.status === 404);

  await api.pauseHost({ host: "127.0.0.1" });
  const newJob = { id, events: [{ url: `${site}/`, extract: { css: "a", each: true, follow: "//h1" } }] };
  await api.submitJob({ newJob, idempotencyKey: "first" });
  await api.submitJob({ newJob, idempotencyKey: "first" });
  assert.equal((await api.pauseJob({ id })).state, "paused");
  await api.resumeHost({ host: "127.0.0.1" });
  await api.resumeJob({ id });

  assert.deepEqual((await done()).reasons, { http_status: 1 });
  assert.deepEqual((await api.listFailures({ id })).items.map((failure) => failure.url), [`${site}/4`]);
  await api.retryJob({ id, reason: "http_status" });
  assert.equal((await done()).failures, 0);

  const values: string[] = [];
  let after: string | undefined;
  do {
    const page = await api.listResults({ id, after, limit: 2 });
    values.push(...page.items.map((result) => result.value));
    after = page.next ?? undefined;
  } while (after);
  assert.deepEqual(values.sort(), ["Page 0", "Page 1", "Page 2", "Page 3", "Page 4"]);

  assert.deepEqual((await api.listJobs()).map((job) => [job.id, job.events]), [[id, 1]]);
  assert.equal((await api.getStatus()).instances, 1);
  assert.deepEqual([await api.listWatches(), await api.listRecipes()], [[], []]);
  console.log("The generated client has done its job.");
}

void main();
