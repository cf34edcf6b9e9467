import { h } from "preact";
import { path, post, withQuery } from "../core/api.js";
import { count } from "../core/format.js";
import { Action, ask, tell } from "../parts/actions.js";

/**
 * @param {Job} job
 * @param {string} verb
 * @param {string} [reason]
 */
export async function steer(job, verb, reason) {
  await post(withQuery(path`/jobs/${job.id}/${verb}`, { reason }));
  tell(`Asked to ${verb} ${reason ? `the ${reason} failures` : "the job"}.`);
}

/** @param {{job: Job}} props */
export function Steering({ job }) {
  const paused = job.state === "paused";
  const isOpen = paused || job.state === "running" || job.nextRound !== undefined;
  async function cancel() {
    const text = "Its waiting pages and its schedules end for good. The results that it has stay.";
    if ((await ask({ title: "Cancel this job?", text, verb: "Cancel the job" })) !== null) {
      await steer(job, "cancel");
    }
  }
  return [
    job.retryable > 0 && h(Action, { run: () => steer(job, "retry") }, `Retry ${count(job.retryable, "failure")}`),
    isOpen && h(Action, { run: () => steer(job, paused ? "resume" : "pause") }, paused ? "Resume" : "Pause"),
    isOpen && h(Action, { run: cancel, class: "danger" }, "Cancel"),
  ];
}
