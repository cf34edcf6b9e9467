import { h } from "preact";
import { ApiError, path, post, rights, saveFile, withQuery } from "../core/api.js";
import { newKey, queryOf, startJob } from "../core/jobs.js";
import { useLive } from "../core/live.js";
import { Action, ask, tell } from "../parts/actions.js";
import { editor, update } from "./state.js";
import { openRecipe } from "./steps.js";

/** The ways to use a finished recipe. */
export function Uses() {
  const { edited, startUrl } = editor.use();
  const disabled = edited?.query === undefined;
  return [
    h(Action, { run: downloadRecipe, disabled }, "Download"),
    rights.use()?.saveRecipes && h(Action, { run: saveRecipe, disabled }, "Save"),
    h(Action, { run: runRecipe, disabled: disabled || !startUrl, class: "primary" }, "Run as a job"),
  ];
}

/** A choice among the recipes in the service's folder. */
export function SavedRecipes() {
  /** @type {Live<Recipe[]>} */
  const { data = [] } = useLive("/recipes", "once");
  /** @param {Typed} event */
  function onChange({ currentTarget: select }) {
    openRecipe(select.value).catch((fault) => update({ problem: fault.message }));
    select.value = "";
  }
  return (
    data.length > 0 &&
    h(
      "select",
      { class: "quiet", "aria-label": "Open a saved recipe", onChange },
      h("option", { value: "" }, "Open…"),
      data.map(({ name }) => h("option", null, name)),
    )
  );
}

/** The recipe's own name, or else one after its site. */
function nameOfRecipe() {
  const { name, startUrl } = editor.value;
  return name || (URL.parse(startUrl)?.hostname ?? "recipe").replace(/^www\./, "").replace(/\W+/g, "-");
}

async function downloadRecipe() {
  saveFile(new Blob([editor.value.recipe], { type: "application/yaml" }), `${nameOfRecipe()}.yaml`);
}

async function saveRecipe() {
  const text = "Events can then name it, and the service takes it up within seconds.";
  const name = await ask({ title: "Save the recipe", text, verb: "Save", value: nameOfRecipe() });
  if (!name) {
    return;
  }
  /** @param {boolean} replace */
  const put = (replace) =>
    post(withQuery(path`/recipes/${name}`, { replace }), { recipe: editor.value.recipe }, { method: "PUT" });
  try {
    await put(false);
  } catch (fault) {
    if (!(fault instanceof ApiError && fault.status === 409)) {
      throw fault;
    }
    const text = "Every job and watch that names it then uses this recipe.";
    if ((await ask({ title: `Replace ${name}?`, text, verb: "Replace" })) === null) {
      return;
    }
    await put(true);
  }
  update({ name });
  tell(`Saved as ${name}.`);
}

async function runRecipe() {
  const time = new Date()
    .toLocaleString("sv")
    .replace(/\D/g, "")
    .replace(/^\d{8}/, "$&-");
  const text = `The job starts at ${editor.value.startUrl}. Give it an id.`;
  const id = await ask({ title: "Run as a job", text, verb: "Run", value: `${nameOfRecipe()}-${time}` });
  if (id) {
    const { startUrl: url, recipe } = editor.value;
    await startJob(id, [{ url, extract: await queryOf(recipe) }], newKey());
  }
}
