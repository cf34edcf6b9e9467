import { h } from "preact";
import { useState } from "preact/hooks";
import { download, path, withQuery } from "../core/api.js";
import { number, sentence } from "../core/format.js";
import { useLive } from "../core/live.js";
import { Action, ForWriters, tell } from "../parts/actions.js";
import { Choices, Empty, loaded, Notice, Panel, table } from "../parts/basics.js";
import { PAGE_ROWS, usePages } from "../parts/pager.js";
import { columnsOf, Value } from "../parts/values.js";
import { steer } from "./steering.js";

/**
 * A job's results or its open failures.
 * @param {{job: Job, failures: boolean, reason: string}} props
 */
export function Answers({ job, failures, reason }) {
  const kind = failures ? "failures" : "results";
  const route = path`/jobs/${job.id}/${kind}`;
  const total = !failures ? job.results : reason ? (job.reasons[reason] ?? 0) : job.failures;
  const [skipLost, setSkipLost] = useState(false);
  const pages = usePages();
  const only = failures ? reason : "";
  // A page that is full stays as it is, unless a retry closes some of its failures.
  const version = `${Math.min(total, pages.skipped + PAGE_ROWS + 1)} ${failures && job.closedFailures}`;
  /** @type {Live<{items: (Result & Failure)[], next: string | null}>} */
  const page = useLive(withQuery(route, { limit: PAGE_ROWS, after: pages.after, reason: only, skipLost }), version);

  /** @param {string} format */
  async function save(format) {
    const file = await download(withQuery(route, { format, reason: only, skipLost }), `${job.id}-${kind}.${format}`);
    if (file.headers.get("Weir-Job-State") !== "done") {
      tell(`The job is not done, so the file has only the ${kind} so far.`);
    }
  }
  const address = path`#/jobs/${job.id}`;
  const choices = [
    { text: `Results (${number(job.results)})`, href: address, current: !failures },
    { text: `Failures (${number(job.failures)})`, href: `${address}?show=failures`, current: failures && !only },
    ...(only ? [{ text: `${only} (${number(total)})`, href: location.hash, current: true }] : []),
  ];
  const actions = total > 0 && [
    only && job.retryable > 0 && h(ForWriters, {}, h(Action, { run: () => steer(job, "retry", only) }, "Retry these")),
    h(Action, { run: () => save("csv") }, "Download CSV"),
    h(Action, { run: () => save("jsonl") }, "Download JSON Lines"),
  ];
  const showRest = h("button", { onClick: () => setSkipLost(true) }, "Show the others");
  return h(
    Panel,
    { title: h(Choices, { label: "Answers", choices }), actions },
    page.error?.status === 410
      ? h(Notice, { tone: "warn", action: showRest }, sentence(page.error.message.split(";")[0]))
      : loaded(page, ({ items, next }) => [
          items.length > 0
            ? table(kind, items, failures ? failureColumns(items) : resultColumns(items))
            : h(Empty, { title: job.pagesWaiting > 0 ? `No ${kind} yet` : `No ${kind} here` }),
          pages.buttons(items.length, pages.skipped + items.length < total ? next : null),
        ]),
  );
}

/** @type {Column<{url?: string | null}>} */
const PAGE = { name: "Page", class: "url", show: (answer) => h(Value, { value: answer.url }) };

/**
 * @param {Result[]} results
 * @returns {Column<Result>[]}
 */
function resultColumns(results) {
  /** @type {Column<Result>} */
  const problems = {
    name: "Problems",
    class: "warn",
    show: (result) =>
      result.problems?.map(({ path, message }) => h("div", null, path ? `${path}: ` : "", `${message}`)),
  };
  return [
    ...columnsOf(results, (result) => result.keep),
    ...columnsOf(results, (result) => result.value),
    ...(results.some((result) => result.problems) ? [problems] : []),
    PAGE,
  ];
}

/**
 * @param {Failure[]} failures
 * @returns {Column<Failure>[]}
 */
function failureColumns(failures) {
  return [
    { name: "Reason", show: (failure) => h("code", null, failure.reason) },
    { name: "Message", show: (failure) => h("bdi", null, failure.message) },
    { name: "Attempts", class: "right", show: (failure) => failure.attempts },
    ...columnsOf(failures, (failure) => failure.keep),
    PAGE,
  ];
}
