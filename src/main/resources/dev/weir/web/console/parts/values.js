import { h } from "preact";
import { useState } from "preact/hooks";
import { count } from "../core/format.js";

const SHORT_TEXT = 140;
const MOST_MEMBERS = 200;
const MOST_COLUMNS = 50;

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);
}

/**
 * A scraped value of any form. What is long or nested opens on a click.
 * @param {{value: unknown}} props
 * @returns {Children}
 */
export function Value({ value }) {
  if (value === undefined || value === null || value === "") {
    return h("span", { class: "muted", title: "No value" }, "–");
  } else if (Array.isArray(value)) {
    const members = () => value.slice(0, MOST_MEMBERS).map((member) => h("li", null, h(Value, { value: member })));
    return value.length === 0
      ? h("span", { class: "muted" }, "none")
      : h(Fold, {
          summary: [h("b", null, count(value.length, "item")), " ", glimpse(value)],
          show: () => [h("ol", null, members()), value.length > MOST_MEMBERS && "The download has the rest."],
        });
  } else if (isRecord(value)) {
    const fields = () =>
      Object.entries(value)
        .slice(0, MOST_MEMBERS)
        .map(([name, field]) => [h("dt", null, name), h("dd", null, h(Value, { value: field }))]);
    return h(Fold, { summary: glimpse(value), show: () => h("dl", null, fields()) });
  }
  const text = plain(value);
  return text.length > SHORT_TEXT
    ? h(Fold, { summary: glimpse(text), show: () => h("div", { class: "long" }, text) })
    : h("bdi", { class: typeof value === "string" ? "" : "number" }, text);
}

/** @param {unknown} value */
function plain(value) {
  return JSON.isRawJSON(value) ? value.rawJSON : String(value);
}

/**
 * The start of all the texts in a value.
 * @param {unknown} value
 * @returns {string}
 */
function glimpse(value) {
  const parts = Array.isArray(value) ? value : isRecord(value) ? Object.values(value) : null;
  const text = parts ? parts.slice(0, 4).map(glimpse).filter(Boolean).join(", ") : plain(value ?? "");
  return text.length > SHORT_TEXT / 2 ? `${text.slice(0, SHORT_TEXT / 2)}…` : text;
}

/** @param {{summary: Children, show: () => Children}} props */
function Fold({ summary, show }) {
  const [open, setOpen] = useState(false);
  return h(
    "details",
    { onToggle: (/** @type {ToggleEvent} */ event) => setOpen(event.newState === "open") },
    h("summary", null, summary),
    open && show(),
  );
}

/**
 * A column for each field that the records have, or one for them as a whole.
 * @template T
 * @param {T[]} rows
 * @param {(row: T) => unknown} recordOf
 * @returns {Column<T>[]}
 */
export function columnsOf(rows, recordOf) {
  const records = rows.map(recordOf);
  const names = [...new Set(records.filter(isRecord).flatMap(Object.keys))];
  /** @type {Column<T>[]} */
  const columns = names.slice(0, MOST_COLUMNS).map((name) => ({
    name,
    show: (row) => h(Value, { value: fieldOf(recordOf(row), name) }),
  }));
  if (names.length > MOST_COLUMNS || records.some((record) => (record ?? null) !== null && !isRecord(record))) {
    columns.push({ name: "value", show: (row) => h(Value, { value: recordOf(row) }) });
  }
  return columns;
}

/**
 * @param {unknown} record
 * @param {string} name
 */
export function fieldOf(record, name) {
  return isRecord(record) && Object.hasOwn(record, name) ? record[name] : null;
}
