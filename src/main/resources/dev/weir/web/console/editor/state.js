import { Store } from "../core/store.js";

/** What outlasts a reload of this tab. */
const WORK = "weir.editor";

/**
 * @typedef {object} EditorState
 * @property {string} recipe its YAML
 * @property {string[]} history the texts that an undo goes back to
 * @property {string} name under which it was last opened or saved
 * @property {ShownPage[][]} pages for each depth of follows, those that were loaded, the present one first
 * @property {string} startUrl the first page, as the user gave it
 * @property {number} depth
 * @property {Edited | null} edited what the recipe gives, as far as that is known
 * @property {string | null} active the field that was picked last
 * @property {boolean} refining the next click is another example of that field
 * @property {string} loading the URL that is on its way
 * @property {string[]} notes
 * @property {string} problem
 */

/** @type {Store<EditorState>} */
export const editor = new Store({
  recipe: "",
  history: /** @type {string[]} */ ([]),
  name: "",
  pages: /** @type {ShownPage[][]} */ ([]),
  startUrl: "",
  depth: 0,
  edited: /** @type {Edited | null} */ (null),
  active: /** @type {string | null} */ (null),
  refining: Boolean(false),
  loading: "",
  notes: /** @type {string[]} */ ([]),
  problem: "",
  ...JSON.parse(sessionStorage.getItem(WORK) ?? "{}"),
});

/** @param {Partial<EditorState>} change */
export function update(change) {
  editor.set({ ...editor.value, ...change });
  const { recipe, name, startUrl } = editor.value;
  sessionStorage.setItem(WORK, JSON.stringify({ recipe, name, startUrl }));
}

/** @returns {ShownPage | undefined} */
export function presentPage({ pages, depth } = editor.value) {
  return pages[depth]?.[0];
}

/** Each field has one colour on the page, in the list and in the table. */
export const COLOURS = ["#1f83d6", "#d9730d", "#2a9d5c", "#b44fd0", "#d6456b", "#0e9aa7", "#a08a00", "#6b6ff0"];
