import { h } from "preact";
import { useMemo } from "preact/hooks";
import { path, post } from "../core/api.js";
import { duration, number, roughly } from "../core/format.js";
import { useLive } from "../core/live.js";
import { Action, ForWriters, tell } from "../parts/actions.js";
import { Badge, Choices, Empty, Figure, loaded, Panel, table, View, When } from "../parts/basics.js";
import { Chart } from "../parts/chart.js";

const SPANS = new Map([
  [15, "15 min"],
  [60, "1 hour"],
  [360, "6 hours"],
  [1440, "24 hours"],
]);

const FEWEST_POINTS = 30;

/** These are queues of the service's own, and no sites. */
const NO_HOST = ["steps", "recipe"];

/** @param {{parameters: URLSearchParams}} props */
export function Overview({ parameters }) {
  const asked = Number(parameters.get("minutes"));
  const minutes = SPANS.has(asked) ? asked : 15;
  /** @type {Live<Status>} */
  const status = useLive("/status");
  /** @type {Live<Activity>} */
  const activity = useLive(`/activity?minutes=${minutes}`);
  /** @type {Live<Instance[]>} */
  const instances = useLive("/instances");
  const choices = [...SPANS].map(([span, text]) => ({ text, href: `#/?minutes=${span}`, current: span === minutes }));
  return h(
    View,
    { title: "Overview", actions: h(Choices, { label: "Time span", choices }) },
    status.data && h(Figures, { status: status.data }),
    loaded(activity, (data) => h(Charts, { activity: data })),
    h(
      Panel,
      { title: "Busy hosts" },
      loaded(status, ({ hosts }) => hostTable(hosts)),
    ),
    h(Panel, { title: "Instances" }, loaded(instances, instanceTable)),
  );
}

/** @param {{status: Status}} props */
function Figures({ status }) {
  const age = status.oldestAgeSeconds;
  return h(
    "div",
    { class: "panel figures" },
    h(Figure, { label: "Lag", value: number(status.lag) }, "events without an answer"),
    h(
      Figure,
      { label: "Oldest event", value: age === null ? "–" : duration(age) },
      age !== null && "and still waiting",
    ),
    h(Figure, { label: "Pages queued", value: number(status.queued) }, "at all hosts"),
    h(Figure, { label: "Instances", value: number(status.instances), tone: status.instances ? "" : "bad" }, "running"),
  );
}

/** @param {{activity: Activity}} props */
function Charts({ activity }) {
  const charts = useMemo(() => {
    // A service that has just started would otherwise fill only the edge of its charts.
    const first = activity.points.findIndex((point) => point.lag !== undefined);
    const points = activity.points.slice(Math.min(Math.max(0, first), activity.points.length - FEWEST_POINTS));
    const times = points.map((point) => Date.parse(point.at) / 1000);
    return [
      { title: "Lag", tone: "accent", times, values: points.map((point) => point.lag ?? null) },
      { title: "Pages a second", tone: "good", times, values: points.map((point) => point.pagesPerSecond ?? null) },
      { title: "Failures a second", tone: "bad", times, values: points.map((p) => p.failuresPerSecond ?? null) },
    ];
  }, [activity]);
  return h(
    "div",
    { class: "grid" },
    charts.map((chart) => h(Chart, chart)),
  );
}

/** @param {Host[]} hosts */
function hostTable(hosts) {
  if (hosts.length === 0) {
    return h(
      Empty,
      { title: "No host has a queue" },
      "A host shows here while pages wait for it, with what limits it.",
    );
  }
  return table(
    "Busy hosts",
    hosts,
    [
      { name: "Host", show: (host) => h("bdi", null, host.host) },
      { name: "Queued", class: "right", show: (host) => number(host.queued) },
      { name: "Limited by", show: limit },
      { name: "", class: "right", show: (host) => !NO_HOST.includes(host.why) && h(HostSwitch, { host }) },
    ],
    (host) => host.host,
  );
}

/** @param {Host} host */
function limit({ why, limitedBy }) {
  if (why === "host_paused") {
    return h(Badge, { tone: "warn" }, "Paused");
  }
  return limitedBy.startsWith("--") ? ["the service's ", h("code", null, limitedBy)] : limitedBy;
}

/** @param {{host: Host}} props */
function HostSwitch({ host: { host, why } }) {
  const verb = why === "host_paused" ? "Resume" : "Pause";
  async function run() {
    await post(path`/hosts/${host}/${verb.toLowerCase()}`);
    tell(`Asked to ${verb.toLowerCase()} ${host}.`);
  }
  return h(ForWriters, {}, h(Action, { run, label: `${verb} ${host}` }, verb));
}

/** @param {Instance[]} instances */
function instanceTable(instances) {
  if (instances.length === 0) {
    return h(Empty, { title: "No instance has reported in the last seconds" });
  }
  return table("Instances", instances, [
    { name: "Instance", show: (one) => [one.machine, " ", h("code", { title: one.id }, one.id.slice(0, 8))] },
    { name: "Started", show: (one) => h(When, { at: one.startedAt }) },
    { name: "Pages a second", class: "right", show: (one) => roughly(one.pagesPerSecond) },
    { name: "In flight", class: "right", show: (one) => number(one.inFlight) },
    { name: "Queued", class: "right", show: (one) => number(one.queued) },
    { name: "Memory", class: "right", show: (one) => `${number(Math.round(one.memoryBytes / 2 ** 20))} MB` },
  ]);
}
