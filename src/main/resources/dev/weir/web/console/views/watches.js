import { h } from "preact";
import { useState } from "preact/hooks";
import { path, withQuery } from "../core/api.js";
import { duration, number } from "../core/format.js";
import { useLive } from "../core/live.js";
import { Badge, Empty, loaded, Panel, table, View, When } from "../parts/basics.js";
import { Value } from "../parts/values.js";

const LISTED = 200;

export function Watches() {
  /** @type {Live<Watch[]>} */
  const watches = useLive("/watches");
  const [search, setSearch] = useState("");
  const box = h("input", {
    type: "search",
    placeholder: "Search by name or URL",
    "aria-label": "Search by name or URL",
    onInput: (/** @type {Typed} */ event) => setSearch(event.currentTarget.value.toLowerCase()),
  });
  return h(
    View,
    { title: "Watches" },
    h(
      Panel,
      { title: box },
      loaded(watches, (all) =>
        all.length === 0
          ? h(Empty, { title: "Nothing is watched" }, "weir send URL --watch NAME --every 6h starts a watch.")
          : watchTable(all.filter(({ name, url }) => `${name} ${url}`.toLowerCase().includes(search))),
      ),
    ),
  );
}

/**
 * Whether the recipe may need a repair.
 * @param {Watch} watch
 */
export function isBroken({ lastRound }) {
  return Boolean(lastRound?.vanished || lastRound?.unseen);
}

/** @param {Watch[]} watches */
function watchTable(watches) {
  if (watches.length === 0) {
    return h(Empty, { title: "No watch matches" });
  }
  const brokenFirst = watches.toSorted((one, other) => Number(isBroken(other)) - Number(isBroken(one)));
  /** @param {Watch} watch */
  const address = ({ name, url, variant }) => withQuery(path`#/watches/${name}`, { url, variant });
  return [
    table(
      "Watches",
      brokenFirst.slice(0, LISTED),
      [
        { name: "Watch", class: "name", show: (watch) => h("a", { href: address(watch) }, h("bdi", null, watch.name)) },
        {
          name: "Page",
          class: "url",
          show: ({ url, variant }) => [h(Value, { value: url }), variant && ` (${variant})`],
        },
        { name: "Records", class: "right", show: (watch) => number(watch.records) },
        { name: "Last round", show: ({ lastRound }) => lastRound && h(RoundState, { round: lastRound }) },
        { name: "Changes", show: ({ lastRound }) => lastRound && changes(lastRound) },
        { name: "Next round", show: schedule },
      ],
      address,
    ),
    watches.length > LISTED &&
      h("footer", { class: "muted" }, `These are ${LISTED} of ${number(watches.length)}. Search to find others.`),
  ];
}

/** @param {{round: Round}} props */
export function RoundState({ round: { outcome, vanished } }) {
  if (vanished) {
    return h(Badge, { tone: "bad" }, `Vanished: ${vanished.join(", ")}`);
  }
  const text = outcome[0].toUpperCase() + outcome.slice(1);
  return h(Badge, { tone: outcome === "complete" ? "good" : "warn" }, text);
}

/** @param {Round} round */
export function changes(round) {
  const kinds = /** @type {const} */ (["new", "changed", "gone"]).filter((kind) => round[kind] > 0);
  return kinds.map((kind) => `${number(round[kind])} ${kind}`).join(", ") || h("span", { class: "muted" }, "none");
}

/** @param {Watch} watch */
export function schedule({ running, nextRound, everySeconds = 0 }) {
  if (running) {
    return h(Badge, { tone: "busy" }, "Running");
  }
  return nextRound
    ? [h(When, { at: nextRound }), h("span", { class: "muted" }, `, every ${duration(everySeconds)}`)]
    : h("span", { class: "muted" }, "not scheduled");
}
