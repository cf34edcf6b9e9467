import { h } from "preact";
import { useState } from "preact/hooks";

export const PAGE_ROWS = 50;

/** Goes back and forth through pages that each name the next. */
export function usePages() {
  const [trail, setTrail] = useState(/** @type {{after: string, skipped: number}[]} */ ([]));
  const { after = "", skipped = 0 } = trail.at(-1) ?? {};
  /**
   * @param {number} shown
   * @param {string | null} next
   */
  function buttons(shown, next) {
    const onward = () => next && setTrail([...trail, { after: next, skipped: skipped + shown }]);
    return (
      (next || trail.length > 0) &&
      h(
        "footer",
        { class: "row end" },
        h("span", { class: "muted" }, shown > 0 && `${skipped + 1} to ${skipped + shown}`),
        h("button", { disabled: trail.length === 0, onClick: () => setTrail(trail.slice(0, -1)) }, "Previous"),
        h("button", { disabled: !next, onClick: onward }, "Next"),
      )
    );
  }
  return { after, skipped, buttons };
}
