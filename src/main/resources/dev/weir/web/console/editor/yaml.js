import { h } from "preact";
import { type } from "./steps.js";

/**
 * The recipe's text, with its lines numbered and a mistake shown at its line.
 * @param {{recipe: string, error?: Edited["error"]}} props
 */
export function Yaml({ recipe, error }) {
  const lines = recipe.split("\n");
  return [
    h(
      "div",
      { class: "yaml" },
      h(
        "div",
        { class: "sheet" },
        // The lines lie unseen beneath the text area, and give it its size.
        h(
          "ol",
          { "aria-hidden": true },
          lines.map((line, index) => h("li", { class: index + 1 === error?.line ? "wrong" : "" }, line || " ")),
        ),
        h("textarea", {
          value: recipe,
          wrap: "off",
          spellcheck: false,
          autocapitalize: "off",
          placeholder: "Your clicks write the recipe. You can also type or paste one.",
          "aria-label": "The recipe as YAML",
          "aria-invalid": Boolean(error),
          onInput: (/** @type {Typed} */ event) => type(event.currentTarget.value),
        }),
      ),
    ),
    error && h("footer", { class: "bad", role: "alert" }, h("strong", null, `Line ${error.line}: `), error.message),
  ];
}
