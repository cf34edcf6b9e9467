import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { path, withQuery } from "../core/api.js";
import { number } from "../core/format.js";
import { useLive } from "../core/live.js";
import { replace } from "../core/route.js";
import { ForWriters } from "../parts/actions.js";
import { Badge, Choices, Empty, loaded, Panel, table, View, When } from "../parts/basics.js";

const LISTED = 100;
const STATES = { "": "All", running: "Running", paused: "Paused", done: "Done", cancelled: "Cancelled" };

/** @param {{parameters: URLSearchParams}} props */
export function Jobs({ parameters }) {
  const search = parameters.get("search") ?? "";
  const state = parameters.get("state") ?? "";
  /** @type {Live<Job[]>} */
  const jobs = useLive(withQuery("/jobs", { limit: LISTED, search, state }));
  const [typed, setTyped] = useState(search);
  useEffect(() => setTyped(search), [search]);
  useEffect(() => {
    const timer = setTimeout(() => typed !== search && replace(withQuery("/jobs", { search: typed, state })), 200);
    return () => clearTimeout(timer);
  }, [typed]);
  const choices = Object.entries(STATES).map(([name, text]) => ({
    text,
    href: withQuery("#/jobs", { search, state: name }),
    current: name === state,
  }));
  const box = h("input", {
    type: "search",
    placeholder: "Search by id",
    "aria-label": "Search by id",
    value: typed,
    onInput: (/** @type {Typed} */ event) => setTyped(event.currentTarget.value),
  });
  return h(
    View,
    { title: "Jobs", actions: h(ForWriters, {}, h("a", { class: "button primary", href: "#/new" }, "New job")) },
    h(
      Panel,
      { title: box, actions: h(Choices, { label: "State", choices }) },
      loaded(jobs, (list) => (list.length > 0 ? jobTable(list) : nothing(search !== "" || state !== ""))),
    ),
  );
}

/** @param {boolean} narrowed */
function nothing(narrowed) {
  return narrowed
    ? h(Empty, { title: "No job matches" })
    : h(Empty, { title: "There are no jobs yet" }, "A job is all the events that share an id.");
}

/** @param {Job[]} jobs */
function jobTable(jobs) {
  return [
    table(
      "Jobs",
      jobs,
      [
        { name: "Job", class: "name", show: (job) => h("a", { href: path`#/jobs/${job.id}` }, h("bdi", null, job.id)) },
        { name: "State", show: (job) => h(JobState, { job }) },
        { name: "Results", class: "right", show: (job) => number(job.results) },
        {
          name: "Failures",
          class: "right",
          show: (job) => h("span", { class: job.failures ? "bad" : "muted" }, number(job.failures)),
        },
        { name: "Waiting", class: "right", show: (job) => number(job.pagesWaiting) },
        { name: "Waits for", show: (job) => job.waitingFor[0]?.message ?? nextRound(job) },
        { name: "Last change", show: (job) => h(When, { at: job.updatedAt }) },
      ],
      (job) => job.id,
    ),
    jobs.length === LISTED && h("footer", { class: "muted" }, `These are the latest ${LISTED}. Search to find others.`),
  ];
}

/** @param {Job} job */
function nextRound(job) {
  return job.nextRound && h("span", { class: "muted" }, "Its next round, ", h(When, { at: job.nextRound }));
}

/** @param {{job: Job}} props */
export function JobState({ job }) {
  const tones = /** @type {const} */ ({ running: "busy", paused: "warn", done: "good", cancelled: "" });
  return h(Badge, { tone: tones[job.state] }, STATES[job.state]);
}
