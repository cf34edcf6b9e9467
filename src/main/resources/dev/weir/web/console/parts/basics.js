import { Fragment, h } from "preact";
import { useEffect } from "preact/hooks";
import { fromNow, sentence } from "../core/format.js";

/**
 * A whole view.
 * @param {{title: string, parent?: [string, string], badge?: Children, actions?: Children, children?: Children}} props
 */
export function View({ title, parent, badge, actions, children }) {
  useEffect(() => void (document.title = `${title} – Weir`), [title]);
  return h(
    Fragment,
    null,
    h(
      "header",
      { class: "view-head" },
      h(
        "div",
        { class: "view-title" },
        parent && h("a", { class: "parent", href: parent[1] }, parent[0]),
        h("h1", null, h("bdi", null, title)),
        badge,
      ),
      h("div", { class: "row" }, actions),
    ),
    children,
  );
}

/** @param {{title: Children, actions?: Children, class?: string, children?: Children}} props */
export function Panel({ title, actions, class: kind = "", children }) {
  return h(
    "section",
    { class: `panel ${kind}` },
    h("header", null, typeof title === "string" ? h("h2", null, title) : title, h("div", { class: "row" }, actions)),
    children,
  );
}

/** @param {{title: string, children?: Children}} props */
export function Empty({ title, children }) {
  return h("div", { class: "empty" }, h("strong", null, title), children && h("p", null, children));
}

/** @param {{tone?: "good" | "warn" | "bad" | "busy" | "", children?: Children}} props */
export function Badge({ tone = "", children }) {
  return h("span", { class: `badge ${tone}` }, children);
}

/** @param {{tone?: "warn" | "bad" | "", action?: Children, children?: Children}} props */
export function Notice({ tone = "", action, children }) {
  return h(
    "div",
    { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" },
    h("div", null, children),
    action,
  );
}

/** @param {{text?: string}} props */
export function Loading({ text = "Loading…" }) {
  return h("div", { class: "empty loading", role: "status" }, text);
}

/**
 * Shows an answer, or else that it is on its way or has failed.
 * @template T
 * @param {Live<T>} live
 * @param {(data: T) => Children} show
 */
export function loaded({ data, error }, show) {
  if (data !== undefined) {
    return show(data);
  }
  return error ? h(Empty, { title: "This cannot be shown now" }, sentence(error.message)) : h(Loading, null);
}

/** @param {{at: string}} props */
export function When({ at }) {
  return h("time", { dateTime: at, title: new Date(at).toLocaleString() }, fromNow(at));
}

/** @param {{label: string, value: string, tone?: string, children?: Children}} props */
export function Figure({ label, value, tone = "", children }) {
  return h(
    "div",
    { class: "figure" },
    h("span", { class: "muted" }, label),
    h("strong", { class: tone }, value),
    h("span", { class: "muted" }, children),
  );
}

/** @param {{share: number, label: string, tone?: string}} props */
export function Bar({ share, label, tone = "" }) {
  return h("progress", { class: tone, value: share, max: 1, "aria-label": label });
}

/**
 * @template T
 * @param {string} label
 * @param {T[]} rows
 * @param {Column<T>[]} columns
 * @param {(row: T) => string} [keyOf] keeps the focus on its row while the rows change places
 */
export function table(label, rows, columns, keyOf) {
  return h(
    "div",
    { class: "scroll", tabIndex: 0, role: "region", "aria-label": label },
    h(
      "table",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          columns.map((column) => h("th", { class: column.class, scope: "col" }, column.name)),
        ),
      ),
      h(
        "tbody",
        null,
        rows.map((row, index) =>
          h(
            "tr",
            { key: keyOf?.(row) ?? index },
            columns.map((column) => h("td", { class: column.class }, column.show(row))),
          ),
        ),
      ),
    ),
  );
}

/**
 * Links of which one is the present view.
 * @param {{label: string, choices: {text: string, href: string, current: boolean}[]}} props
 */
export function Choices({ label, choices }) {
  return h(
    "nav",
    { class: "choices", "aria-label": label },
    choices.map(({ text, href, current }) => h("a", { href, "aria-current": current && "page" }, text)),
  );
}
