import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { rights } from "../core/api.js";
import { sentence } from "../core/format.js";
import { useLive } from "../core/live.js";
import { Empty, Loading, Notice, Panel, View } from "../parts/basics.js";
import { fieldOf } from "../parts/values.js";
import { Fields } from "./fields.js";
import { Page } from "./page.js";
import { editor, presentPage } from "./state.js";
import { load, startOver, step, undo, visit } from "./steps.js";
import { SavedRecipes, Uses } from "./uses.js";
import { Yaml } from "./yaml.js";

/** @param {{parameters: URLSearchParams}} props */
export function Editor({ parameters }) {
  const state = editor.use();
  const { recipe, edited, notes, problem, history } = state;
  const page = presentPage(state);
  useEffect(() => {
    if (!page && !state.loading && state.startUrl && state.startUrl === parameters.get("url")) {
      load(state.startUrl, parameters.has("render"));
    } else if (!edited) {
      step("show");
    }
  }, []);
  const tools = [
    rights.use()?.saveRecipes && h(SavedRecipes, {}),
    h("button", { class: "quiet", disabled: history.length === 0, onClick: undo }, "Undo"),
    h("button", { class: "quiet", disabled: !page, onClick: () => step("propose") }, "Propose"),
    h("button", { class: "quiet", disabled: !recipe, onClick: startOver }, "Start over"),
  ];
  return h(
    View,
    { title: "Recipe editor", actions: h(Uses, {}) },
    // Another site can link to this view, so a URL that this tab has not loaded before is only filled in.
    h(AddressBar, {
      url: page?.url ?? parameters.get("url") ?? "",
      render:
        (page?.rendered ?? parameters.has("render")) ||
        (state.depth === 0 && Boolean(fieldOf(edited?.query, "render"))),
    }),
    h(
      "div",
      { class: "workbench" },
      pagePanel(state),
      h(
        "div",
        { class: "side" },
        problem && h(Notice, { tone: "bad" }, sentence(problem)),
        notes.length > 0 &&
          h(
            Notice,
            {},
            notes.map((note) => h("p", null, note)),
          ),
        page?.needsBrowser &&
          !edited?.preview?.total &&
          h(Notice, { tone: "warn" }, "The page is nearly empty. Render it to run its scripts."),
        h(Fields, { preview: edited?.preview, stale: Boolean(edited?.error || state.loading) }),
        h(Panel, { title: "Recipe", class: "recipe", actions: tools }, h(Yaml, { recipe, error: edited?.error })),
      ),
    ),
  );
}

/** @param {import("./state.js").EditorState} state */
function pagePanel(state) {
  const page = presentPage(state);
  if (state.loading) {
    return h("section", { class: "panel page" }, h(PageOnItsWay, { url: state.loading }));
  } else if (!page) {
    const text = "The service loads it, and Weir proposes a recipe. Then click the values that you want.";
    return h("section", { class: "panel page" }, h(Empty, { title: "Give the URL of a page" }, text));
  } else if (page.text !== undefined) {
    return h(
      "section",
      { class: "panel page" },
      h("pre", { class: "stage", tabIndex: 0 }, page.text),
      h("footer", { class: "hint muted" }, "This is no HTML page, so change its recipe in the YAML."),
    );
  }
  return h(Page, {
    key: page.id,
    page,
    preview: state.edited?.preview,
    refining: state.refining ? state.active : null,
  });
}

/** @param {{url: string}} props */
function PageOnItsWay({ url }) {
  /** @type {Live<Host[]>} */
  const { data } = useLive("/hosts");
  const own = data?.find(({ host }) => host === URL.parse(url)?.hostname);
  const why = own ? ` ${own.host} is limited by ${own.limitedBy}.` : "";
  return h(Loading, { text: `The service is loading the page.${why}` });
}

/** @param {{url: string, render: boolean}} props */
function AddressBar(props) {
  const [url, setUrl] = useState(props.url);
  const [render, setRender] = useState(props.render);
  useEffect(() => setUrl(props.url), [props.url]);
  useEffect(() => setRender(props.render), [props.render]);
  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    visit(/^\w+:\/\//.test(url.trim()) ? url.trim() : `https://${url.trim()}`, render);
  }
  return h(
    "form",
    { class: "row address", onSubmit },
    h("input", {
      value: url,
      required: true,
      spellcheck: false,
      inputMode: "url",
      placeholder: "https://example.org/shop",
      "aria-label": "URL of the page",
      onInput: (/** @type {Typed} */ event) => setUrl(event.currentTarget.value),
    }),
    h(
      "label",
      { class: "check", title: "Load the page in the service's browser, which runs its scripts" },
      h("input", { type: "checkbox", checked: render, onChange: () => setRender(!render) }),
      "Render",
    ),
    h("button", null, "Load"),
  );
}
