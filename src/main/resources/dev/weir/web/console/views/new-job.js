import { h } from "preact";
import { useMemo, useState } from "preact/hooks";
import { post, withQuery } from "../core/api.js";
import { sentence } from "../core/format.js";
import { newKey, queryOf, startJob } from "../core/jobs.js";
import { useLive } from "../core/live.js";
import { editor } from "../editor/state.js";
import { Notice, View } from "../parts/basics.js";

/** The choices beside the service's recipes. No recipe has a slash in its name. */
const WRITTEN = "/written";
const DEFAULT = "/default";

export function NewJob() {
  /** @type {Live<Recipe[]>} */
  const recipes = useLive("/recipes", "once");
  const [form, setForm] = useState({
    urls: "",
    file: /** @type {File | undefined} */ (undefined),
    choice: editor.value.recipe ? WRITTEN : "",
    yaml: editor.value.recipe,
    id: "",
  });
  const key = useMemo(newKey, [form]);
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const choice = form.choice || (recipes.data?.[0]?.name ?? WRITTEN);

  /** @param {"urls" | "choice" | "yaml" | "id"} name */
  const bound = (name) => ({
    value: name === "choice" ? choice : form[name],
    onInput: (/** @type {Typed} */ event) => setForm({ ...form, [name]: event.currentTarget.value }),
  });

  /** @param {Event} event */
  async function onSubmit(event) {
    event.preventDefault();
    setBusy(true);
    try {
      const [events, query] = await Promise.all([readEvents(form.urls, form.file), readQuery(choice, form.yaml)]);
      const filled = events.map((one) => ("extract" in one || "recipe" in one ? one : { ...one, ...query }));
      await startJob(form.id.trim(), filled, key);
    } catch (fault) {
      setProblem(/** @type {Error} */ (fault).message);
    }
    setBusy(false);
  }

  const onFile = (/** @type {Typed} */ event) => setForm({ ...form, file: event.currentTarget.files?.[0] });
  const urls = { rows: 6, spellcheck: false, required: !form.file, placeholder: "https://example.org/page" };
  return h(
    View,
    { title: "New job", parent: ["Jobs", "#/jobs"] },
    h(
      "form",
      { class: "panel stack padded narrow", onSubmit },
      h("label", null, "URLs, one on each line", h("textarea", { ...urls, ...bound("urls") })),
      h(
        "label",
        null,
        "Or a file",
        h("input", { type: "file", onChange: onFile }),
        h("small", null, "A list of URLs, events as JSON, or CSV whose other columns come back with each result."),
      ),
      h(
        "label",
        null,
        "Recipe",
        h(
          "select",
          bound("choice"),
          recipes.data?.map(({ name }) => h("option", { value: name }, name)),
          h("option", { value: WRITTEN }, "Written here"),
          h("option", { value: DEFAULT }, "The service's default query"),
        ),
      ),
      choice === WRITTEN &&
        h(
          "label",
          null,
          "The recipe as YAML",
          h("textarea", { rows: 8, spellcheck: false, required: true, placeholder: "css: h1", ...bound("yaml") }),
          h(
            "small",
            null,
            "The ",
            h("a", { href: "#/editor" }, "editor"),
            " writes one by clicks, which then stands here.",
          ),
        ),
      h("label", null, "Id", h("input", { placeholder: "Made by Weir if you give none", ...bound("id") })),
      problem && h(Notice, { tone: "bad" }, sentence(problem)),
      h("div", { class: "row" }, h("button", { class: "primary", disabled: busy }, "Start the job")),
    ),
  );
}

/**
 * @param {string} pasted
 * @param {File | undefined} file
 * @returns {Promise<object[]>}
 */
async function readEvents(pasted, file) {
  const inputs = [...(pasted.trim() ? [new File([pasted], "URLs")] : []), ...(file ? [file] : [])];
  const read = await Promise.all(inputs.map((input) => post(withQuery("/inputs", { name: input.name }), input)));
  return read.flatMap(({ events }) => events).map(ownIdKept);
}

/**
 * All events of a job have its id, so an event's own id comes back among its kept values.
 * @param {{id?: unknown, keep?: object}} event
 */
function ownIdKept({ id, ...event }) {
  return id === undefined ? event : { ...event, keep: { id, ...event.keep } };
}

/**
 * @param {string} choice
 * @param {string} yaml
 */
async function readQuery(choice, yaml) {
  if (choice !== WRITTEN) {
    return choice === DEFAULT ? {} : { recipe: choice };
  }
  return { extract: await queryOf(yaml) };
}
