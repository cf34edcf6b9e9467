import { path, post } from "./api.js";
import { go } from "./route.js";

/** A new key for each job. Only a page that came over HTTPS or from localhost has randomUUID. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Sends the events, and shows their job. With the same key, a repeat after a lost answer does no harm.
 * @param {string} id empty to have one made
 * @param {object[]} events
 * @param {string} key
 */
export async function startJob(id, events, key) {
  const job = await post("/jobs", { id: id || undefined, events }, { headers: { "Idempotency-Key": key } });
  go(path`/jobs/${job.id}`);
}

/**
 * A recipe as an event's `extract`. Throws if it has a mistake.
 * @param {string} yaml
 */
export async function queryOf(yaml) {
  /** @type {Edited} */
  const { query, error } = await post("/editor/edits", { recipe: yaml });
  if (error) {
    throw new Error(`Line ${error.line} of the recipe: ${error.message}`);
  }
  return query;
}
