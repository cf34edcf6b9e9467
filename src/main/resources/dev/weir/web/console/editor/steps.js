import { get, path, post, withQuery } from "../core/api.js";
import { go, replace, route } from "../core/route.js";
import { fieldOf } from "../parts/values.js";
import { editor, presentPage, update } from "./state.js";

const EARLIER_PAGES = 3;

/** Each step needs the recipe of the one before, so they run in turn. */
let last = Promise.resolve();
let pageLoad = new AbortController();
let typing = 0;

/**
 * Has the server change the recipe, and show what that gives.
 * @param {string} action
 * @param {{node?: number, field?: string | null, name?: string, source?: string, variant?: string}} [details]
 * @returns {Promise<void>}
 */
export function step(action, details) {
  const page = presentPage();
  // A node's number holds only for the page on which it was clicked.
  const isDue = () => details?.node === undefined || presentPage() === page;
  last = last
    .then(() => (isDue() ? send(action, details) : undefined))
    .catch((fault) => update({ problem: fault.message, notes: [] }));
  return last;
}

/**
 * @param {string} action
 * @param {object} [details]
 */
async function send(action, details) {
  const { recipe, pages, depth, active, history } = editor.value;
  const [page, ...earlier] = (pages[depth] ?? []).map(({ id }) => id);
  /** @type {Edited} */
  const edited = await post("/editor/edits", { action, recipe, page, earlier, depth, field: active, ...details });
  if (editor.value.recipe !== recipe || presentPage()?.id !== page) {
    return; // The user has gone on meanwhile, and a later step shows that.
  }
  if (edited.depth !== undefined) {
    return void goToDepth(edited.depth);
  }
  const isMute = action === "show";
  update({
    recipe: edited.recipe,
    history: edited.recipe === recipe ? history : [...history, recipe],
    // While the text has a mistake, the last matches stay in sight.
    edited: edited.error ? { ...edited, preview: editor.value.edited?.preview } : edited,
    active: edited.field ?? null,
    refining: false,
    notes: edited.notes ?? [],
    problem: edited.error && !isMute ? "mend the mistake in the YAML first" : "",
  });
  if (edited.followed) {
    update({ pages: pages.slice(0, depth + 1) });
    load(edited.followed, presentPage()?.rendered ?? false, depth + 1).then(
      (done) => done && update({ notes: edited.notes }),
    );
  }
}

/**
 * Loads a page through the service. An empty recipe then gets a proposal.
 * @param {string} url
 * @param {boolean} render
 */
export async function load(url, render, depth = editor.value.depth, action = "open") {
  pageLoad.abort();
  const { signal } = (pageLoad = new AbortController());
  update({ loading: url, problem: "", notes: [] });
  try {
    /** @type {ShownPage} */
    const page = await post("/editor/pages", { url, render, recipe: editor.value.recipe, depth }, { signal });
    const pages = [...editor.value.pages];
    const sameSite = (pages[depth] ?? []).filter((other) => other.url !== page.url && isSameSite(other, page));
    pages[depth] = [page, ...sameSite.slice(0, EARLIER_PAGES)];
    update({ pages, depth, edited: null, active: null, loading: "", ...(depth === 0 && { startUrl: url }) });
    if (depth === 0 && route.value.view === "editor") {
      replace(withQuery("/editor", { url, render }));
    }
    await step(action);
    return true;
  } catch (fault) {
    if (!signal.aborted) {
      update({ loading: "", problem: `The page has not loaded: ${/** @type {Error} */ (fault).message}` });
    }
    return false;
  }
}

/**
 * @param {{url: string}} one
 * @param {{url: string}} other
 */
function isSameSite(one, other) {
  const [first, second] = [one, other].map(({ url }) => URL.parse(url)?.host.replace(/^www\./, ""));
  return first === second;
}

/**
 * Loads the page that the user has named. On another site, the work starts afresh.
 * @param {string} url
 * @param {boolean} render
 */
export async function visit(url, render) {
  const page = presentPage();
  if (page && !isSameSite(page, { url }) && !isSameSite({ url: editor.value.startUrl }, { url })) {
    update({ pages: [], name: "" });
    await setRecipe("");
  }
  await load(url, render);
}

/** Empties the recipe. The page in sight becomes its first page. */
export function startOver() {
  const { pages, depth, startUrl } = editor.value;
  update({ pages: pages.slice(depth), startUrl: depth === 0 ? startUrl : (presentPage()?.url ?? ""), name: "" });
  return setRecipe("");
}

/**
 * Goes to the page before a follow, or to one after it.
 * @param {number} depth
 */
export function goToDepth(depth) {
  const { edited, startUrl } = editor.value;
  const followed = depth === 0 ? startUrl : edited?.preview?.followed;
  if (editor.value.pages[depth]) {
    update({ depth, edited: null, active: null });
    step("show");
  } else if (followed) {
    load(followed, presentPage()?.rendered ?? false, depth);
  }
}

/** @param {string} recipe */
export function type(recipe) {
  const { history, recipe: before } = editor.value;
  update({ recipe, history: typing ? history : [...history, before] });
  clearTimeout(typing);
  typing = window.setTimeout(() => {
    typing = 0;
    step("show");
  }, 300);
}

/**
 * Puts another text in the editor, and goes back to the first page.
 * @param {string} recipe
 */
export function setRecipe(recipe) {
  const history = [...editor.value.history, editor.value.recipe];
  pageLoad.abort();
  update({ recipe, history, loading: "", depth: 0, pages: editor.value.pages.slice(0, 1), edited: null, active: null });
  return step("show");
}

export function undo() {
  const { history } = editor.value;
  pageLoad.abort();
  update({ recipe: history.at(-1) ?? "", history: history.slice(0, -1), loading: "" });
  return step("show");
}

/** @param {string} name that of one of the service's recipes */
export async function openRecipe(name) {
  const { recipe } = await get(path`/recipes/${name}`);
  update({ name });
  await setRecipe(recipe);
}

/**
 * Opens a watch's recipe on a page that it no longer fits, and proposes a repair.
 * @param {Watch} watch
 */
export async function startRepair({ name, url, variant }) {
  /** @type {Broken} */
  const broken = await post(withQuery(path`/watches/${name}/repair`, { url, variant }));
  const { recipe, recipeName, page, depth, render, through } = broken;
  update({ name: recipeName ?? "", pages: [] });
  await setRecipe(recipe);
  go("/editor");
  if (!(await load(page, render, depth, "show"))) {
    return;
  }
  const link = editor.value.edited?.preview?.rows.map((row) => fieldOf(row, through ?? "")).find(Boolean);
  if (typeof link !== "string" || (await load(link, render, depth, "show"))) {
    await step("repair", { name, source: url, variant });
  }
  const { notes, problem } = editor.value;
  if (link) {
    await load(page, render, depth, "show");
  }
  update({ notes, problem, startUrl: url });
}
