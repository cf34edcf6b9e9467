import { h } from "preact";
import { path, withQuery } from "../core/api.js";
import { number, sentence } from "../core/format.js";
import { useLive } from "../core/live.js";
import { startRepair } from "../editor/steps.js";
import { Action, ForWriters } from "../parts/actions.js";
import { Badge, Empty, loaded, Notice, Panel, table, View, When } from "../parts/basics.js";
import { PAGE_ROWS, usePages } from "../parts/pager.js";
import { fieldOf, isRecord, Value } from "../parts/values.js";
import { changes, isBroken, RoundState, schedule } from "./watches.js";

/** @param {{name: string, parameters: URLSearchParams}} props */
export function Watch({ name, parameters }) {
  /** @type {Live<Watch[]>} */
  const watches = useLive(withQuery("/watches", { name }));
  const url = parameters.get("url");
  const variant = parameters.get("variant") ?? undefined;
  return h(
    View,
    { title: name, parent: ["Watches", "#/watches"] },
    loaded(watches, (all) => {
      const watch = all.find((one) => url === null || (one.url === url && one.variant === variant));
      return watch
        ? [
            h(Facts, { watch }),
            h(Breakage, { watch }),
            h(Rounds, { watch }),
            h(Changes, { key: `${watch.url} ${watch.variant}`, watch }),
          ]
        : h(Empty, { title: "There is no such watch" });
    }),
  );
}

/** @param {{watch: Watch}} props */
function Facts({ watch }) {
  const facts = [
    ["Page", h("bdi", null, watch.url)],
    ["Records", number(watch.records)],
    ["Next round", schedule(watch)],
    ...(watch.id ? [["Job", h("a", { href: path`#/jobs/${watch.id}` }, watch.id)]] : []),
  ];
  return h(
    "dl",
    { class: "panel padded facts" },
    facts.map(([name, value]) => h("div", null, h("dt", null, name), h("dd", null, value))),
  );
}

/** @param {{watch: Watch}} props */
function Breakage({ watch }) {
  const { vanished, unseen = "" } = watch.lastRound ?? {};
  const repair = h(Action, { class: "primary", run: () => startRepair(watch) }, "Repair the recipe");
  return (
    isBroken(watch) &&
    h(
      Notice,
      { tone: "bad", action: h(ForWriters, {}, repair) },
      vanished
        ? [h("strong", null, `The recipe no longer finds ${vanished.join(", ")}. `), "The old values stay for now."]
        : [h("strong", null, "The last round could not see everything. "), sentence(unseen)],
    )
  );
}

/** @param {{watch: Watch}} props */
function Rounds({ watch }) {
  const rounds = watch.rounds.length > 0 || !watch.lastRound ? watch.rounds : [watch.lastRound];
  return h(
    Panel,
    { title: "Latest rounds" },
    rounds.length === 0
      ? h(Empty, { title: "No round has ended yet" })
      : table("Rounds", rounds, [
          { name: "Ended", show: (round) => h(When, { at: round.endedAt }) },
          { name: "Outcome", show: (round) => h(RoundState, { round }) },
          { name: "Changes", show: changes },
          { name: "Note", class: "muted", show: note },
        ]),
  );
}

/** @param {Round} round */
function note({ count = 1, unseen, recipeChanged }) {
  const repeats = count > 1 && `${number(count)} rounds in a row ended so.`;
  return [repeats, recipeChanged && "The recipe had changed.", unseen].filter(Boolean).join(" ");
}

/** @param {{watch: Watch}} props */
function Changes({ watch }) {
  const pages = usePages();
  const parameters = { url: watch.url, variant: watch.variant, limit: PAGE_ROWS, after: pages.after };
  /** @type {Live<{items: Change[], next: string | null}>} */
  const page = useLive(withQuery(path`/watches/${watch.name}/changes`, parameters), watch.lastRound?.endedAt ?? "");
  const tones = /** @type {const} */ ({ new: "good", changed: "busy", gone: "bad" });
  return h(
    Panel,
    { title: "Changes, the newest first" },
    loaded(page, ({ items, next }) => [
      items.length === 0
        ? h(Empty, { title: next ? "None among the latest records of the topic" : "Kafka has no change of this watch" })
        : table("Changes", items, [
            { name: "When", show: (change) => h(When, { at: change.fetchedAt }) },
            { name: "Change", show: ({ change }) => h(Badge, { tone: tones[change] }, change) },
            { name: "Record", show: (change) => h(Value, { value: change.key }) },
            { name: "Before and after", show: difference },
          ]),
      pages.buttons(items.length, next),
    ]),
  );
}

/** @param {Change} change */
function difference({ change, fields = [], before, value, omitted }) {
  if (omitted?.includes("before") || omitted?.includes("value")) {
    return h("span", { class: "muted" }, "The change was too large to be kept whole.");
  } else if (change !== "changed") {
    return h(change === "new" ? "ins" : "del", null, h(Value, { value: change === "new" ? value : before }));
  }
  const pairs =
    isRecord(before) && isRecord(value)
      ? fields.map((name) => ({ name, old: fieldOf(before, name), now: fieldOf(value, name) }))
      : [{ name: "value", old: before, now: value }];
  return pairs.map(({ name, old, now }) =>
    h(
      "div",
      { class: "difference" },
      h("span", { class: "muted" }, name),
      h("del", null, h(Value, { value: old })),
      h("span", { "aria-label": "is now" }, "→"),
      h("ins", null, h(Value, { value: now })),
    ),
  );
}
