import { h } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { rights } from "../core/api.js";
import { sentence } from "../core/format.js";
import { refresh } from "../core/live.js";
import { Store } from "../core/store.js";

/** @typedef {{title: string, text?: string, verb: string, value?: string, answer: (value: string | null) => void}} Question */

const toast = new Store(/** @type {{text: string, failed: boolean} | null} */ (null));
const question = new Store(/** @type {Question | null} */ (null));

/** @param {string} text */
export function tell(text, failed = false) {
  toast.set({ text, failed });
}

/**
 * Asks in a dialog. With a `value`, the user can change that.
 * @param {Omit<Question, "answer">} asked
 * @returns {Promise<string | null>} null if the user has declined
 */
export function ask(asked) {
  return new Promise((answer) => question.set({ ...asked, answer }));
}

/**
 * A button whose work takes time. It says why if that fails.
 * @param {{run: () => Promise<unknown>, class?: string, label?: string, disabled?: boolean, children?: Children}} props
 */
export function Action({ run, class: kind, label, disabled, children }) {
  const [busy, setBusy] = useState(false);
  async function onClick() {
    if (busy) {
      return;
    }
    setBusy(true);
    try {
      await run();
    } catch (fault) {
      tell(sentence(/** @type {Error} */ (fault).message), true);
    }
    setBusy(false);
    refresh();
  }
  return h(
    "button",
    { type: "button", class: kind, disabled, "aria-label": label, "aria-busy": busy, onClick },
    children,
  );
}

/**
 * Shows its children only to a token that may change things.
 * @param {{children?: Children}} props
 */
export function ForWriters({ children }) {
  return rights.use()?.write ? children : null;
}

export function Toast() {
  const shown = toast.use();
  useEffect(() => {
    const timer = setTimeout(() => toast.set(null), shown?.failed ? 12_000 : 5000);
    return () => clearTimeout(timer);
  }, [shown]);
  return h(
    "div",
    { "aria-live": "polite" },
    shown && h("div", { class: shown.failed ? "toast bad" : "toast" }, shown.text),
  );
}

export function Dialog() {
  const asked = question.use();
  return asked && h(OpenDialog, { key: asked.title, asked });
}

/** @param {{asked: Question}} props */
function OpenDialog({ asked }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useEffect(() => dialog.current?.showModal(), []);
  function onClose() {
    const answer = dialog.current?.returnValue === "yes" ? (input.current?.value.trim() ?? "") : null;
    question.set(null);
    asked.answer(answer);
  }
  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    dialog.current?.close("yes");
  }
  return h(
    "dialog",
    { ref: dialog, onClose, "aria-label": asked.title },
    h(
      "form",
      { class: "stack", onSubmit },
      h("h2", null, asked.title),
      asked.text && h("p", null, asked.text),
      asked.value !== undefined &&
        h("input", { ref: input, defaultValue: asked.value, required: true, "aria-label": "Name" }),
      h(
        "div",
        { class: "row end" },
        h("button", { type: "button", onClick: () => dialog.current?.close() }, "Back"),
        h("button", { class: "primary" }, asked.verb),
      ),
    ),
  );
}
