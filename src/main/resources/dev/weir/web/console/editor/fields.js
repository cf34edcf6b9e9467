import { h } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { count, number } from "../core/format.js";
import { Empty, Notice, Panel, table } from "../parts/basics.js";
import { fieldOf, Value } from "../parts/values.js";
import { COLOURS, editor, update } from "./state.js";
import { goToDepth, step } from "./steps.js";

/**
 * The live table, in whose head the fields are named, refined and removed.
 * @param {{preview?: Preview, stale: boolean}} props
 */
export function Fields({ preview, stale }) {
  if (!preview) {
    return h(Panel, { title: "Table" }, h(Empty, { title: "No field yet" }, "Click a value on the page."));
  }
  const { rows, total, fields, problems } = preview;
  return h(
    Panel,
    {
      title: "Table",
      class: stale ? "preview stale" : "preview",
      actions: h("span", { class: total ? "muted" : "bad" }, `${count(total, "row")} on this page`),
    },
    table(
      "The live table",
      rows,
      fields.map((field, index) => ({
        name: h(FieldHead, { key: field.name, field, total, colour: COLOURS[index % COLOURS.length] }),
        show: (row) => h(Value, { value: fieldOf(row, field.name) }),
      })),
    ),
    problems.map((problem) => h(Notice, { tone: "warn" }, problem)),
    h(Onward, { preview }),
  );
}

/** @param {{field: Preview["fields"][number], total: number, colour: string}} props */
function FieldHead({ field: { name, filled, follows }, total, colour }) {
  const { active, refining } = editor.use();
  const head = useRef(/** @type {HTMLDivElement | null} */ (null));
  useEffect(() => {
    const cell = head.current?.closest("th");
    const box = cell?.closest(".scroll");
    if (active === name && cell && box) {
      box.scrollLeft = Math.min(
        cell.offsetLeft - 40,
        Math.max(box.scrollLeft, cell.offsetLeft + cell.offsetWidth - box.clientWidth),
      );
    }
  }, [active]);
  const isRefined = refining && active === name;
  /** @param {Typed} event */
  async function rename({ currentTarget: input }) {
    await step("rename", { field: name, name: input.value.trim() });
    input.value = name; // For a name that was refused. Otherwise this input is gone by now.
  }
  return h(
    "div",
    { ref: head, class: "field", style: { "--colour": colour } },
    h("input", { defaultValue: name, "aria-label": `Name of ${name}`, spellcheck: false, size: 10, onChange: rename }),
    h(
      "div",
      { class: "row" },
      h(
        "button",
        {
          class: "quiet",
          title: "Click another example of this field",
          "aria-label": `Refine ${name}`,
          "aria-pressed": isRefined,
          onClick: () => update({ active: name, refining: !isRefined }),
        },
        "Refine",
      ),
      h(
        "button",
        { class: "quiet", "aria-label": `Remove ${name}`, onClick: () => step("remove", { field: name }) },
        "Remove",
      ),
      follows && h("span", { title: "A job loads each of these links, and takes the value there" }, "from these links"),
      filled < total && h("span", { class: "warn", title: "Rows with a value" }, `${number(filled)}/${number(total)}`),
    ),
  );
}

/** @param {{preview: Preview}} props */
function Onward({ preview: { next, follows, followed } }) {
  const { depth, pages } = editor.use();
  /** @type {(text: string, onClick: () => void) => Children} */
  const button = (text, onClick) => h("button", { class: "quiet", onClick }, text);
  async function stopFollowing() {
    await step("stopFollowing");
    update({ pages: pages.slice(0, depth + 1) });
  }
  return [
    next &&
      h(
        "footer",
        { class: "row" },
        h("span", null, "Goes on to the list's next page."),
        button("Stop paging", () => step("stopPaging")),
      ),
    follows &&
      h(
        "footer",
        { class: "row" },
        h("span", null, "Adds the fields of each linked page."),
        (followed || pages[depth + 1]) && button("Show one", () => goToDepth(depth + 1)),
        button("Stop following", stopFollowing),
      ),
    depth > 0 &&
      h(
        "footer",
        { class: "row" },
        h("span", null, "This is a linked page. Each row also keeps the fields of the page before."),
        button("Go back to that", () => goToDepth(depth - 1)),
      ),
  ];
}
