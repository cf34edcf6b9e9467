import { h } from "preact";
import { path, withQuery } from "../core/api.js";
import { count, number, percent } from "../core/format.js";
import { useLive } from "../core/live.js";
import { ForWriters } from "../parts/actions.js";
import { Bar, Empty, Figure, loaded, Notice, Panel, View, When } from "../parts/basics.js";
import { Answers } from "./answers.js";
import { JobState } from "./jobs.js";
import { Steering } from "./steering.js";

/** @param {{id: string, parameters: URLSearchParams}} props */
export function Job({ id, parameters }) {
  /** @type {Live<Job>} */
  const live = useLive(path`/jobs/${id}`);
  const job = live.data;
  const failures = parameters.get("show") === "failures";
  const reason = parameters.get("reason") ?? "";
  return h(
    View,
    {
      title: id,
      parent: ["Jobs", "#/jobs"],
      badge: job && h(JobState, { job }),
      actions: job && h(ForWriters, {}, h(Steering, { job })),
    },
    live.error?.status === 404
      ? h(Empty, { title: "No job has this id" }, "Weir keeps a job's record for 7 days after its last change.")
      : loaded(live, (job) => [
          h(Progress, { job }),
          h("div", { class: "grid" }, h(FillRates, { job }), h(Reasons, { job })),
          h(Answers, { key: `${failures} ${reason}`, job, failures, reason }),
        ]),
  );
}

/** @param {{job: Job}} props */
function Progress({ job }) {
  const answers = job.results + job.failures;
  return h(
    "section",
    { class: "panel" },
    h(
      "div",
      { class: "figures" },
      h(
        Figure,
        { label: "Results", value: number(job.results) },
        job.withProblems > 0 && h("span", { class: "warn" }, `${number(job.withProblems)} with problems`),
      ),
      h(
        Figure,
        { label: "Failures", value: number(job.failures), tone: job.failures ? "bad" : "" },
        job.closedFailures > 0 && `and ${number(job.closedFailures)} closed`,
      ),
      h(Figure, { label: "Pages waiting", value: number(job.pagesWaiting) }),
      h(Figure, { label: "Events", value: number(job.events) }, "the first ", h(When, { at: job.startedAt })),
    ),
    job.pagesWaiting > 0 &&
      h(
        "div",
        { class: "stack padded waits" },
        h(Bar, { share: answers / (answers + job.pagesWaiting), label: "Answers so far" }),
        job.waitingFor.map((wait) =>
          h("p", null, wait.message, " ", wait.pages > 0 && h("span", { class: "muted" }, count(wait.pages, "page"))),
        ),
      ),
    job.nextRound && h("footer", null, "Its next round starts ", h(When, { at: job.nextRound }), "."),
    job.truncated && h(Notice, { tone: "warn" }, "An event has stopped at its page limit, so results are missing."),
    job.cancelledEvents > 0 &&
      h(Notice, { tone: "warn" }, `A cancel has stopped ${count(job.cancelledEvents, "event")}.`),
  );
}

/** @param {{job: Job}} props */
function FillRates({ job }) {
  const rates = Object.entries(job.fillRates);
  return h(
    Panel,
    { title: "Results that have each field" },
    rates.length === 0
      ? h(Empty, { title: "Nothing is counted yet" })
      : h(
          "ul",
          { class: "bars" },
          rates.map(([field, share]) =>
            h(
              "li",
              null,
              h("bdi", null, field),
              h(Bar, { share, label: field, tone: share < 0.9 ? "warn" : "good" }),
              h("span", { class: share === 0 ? "bad" : "" }, percent(share)),
            ),
          ),
        ),
  );
}

/** @param {{job: Job}} props */
function Reasons({ job }) {
  const reasons = Object.entries(job.reasons).sort(([, one], [, other]) => other - one);
  return h(
    Panel,
    { title: "Failures by reason" },
    reasons.length === 0
      ? h(Empty, { title: "No failure is open" })
      : h(
          "ul",
          { class: "bars" },
          reasons.map(([reason, failures]) =>
            h(
              "li",
              null,
              h("a", { href: withQuery(path`#/jobs/${job.id}`, { show: "failures", reason }) }, reason),
              h(Bar, { share: failures / job.failures, label: reason, tone: "bad" }),
              h("span", null, number(failures)),
            ),
          ),
        ),
  );
}
