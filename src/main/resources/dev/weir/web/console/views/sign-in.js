import { h } from "preact";
import { useState } from "preact/hooks";
import { ApiError, signIn } from "../core/api.js";
import { sentence } from "../core/format.js";
import { Notice } from "../parts/basics.js";

export function SignIn() {
  const [token, setToken] = useState("");
  const [problem, setProblem] = useState("");
  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    signIn(token.trim().replace(/^.*#token=/, "")).catch((/** @type {Error} */ fault) =>
      setProblem(
        fault instanceof ApiError && fault.status === 401 ? "That is not this server's token." : fault.message,
      ),
    );
  }
  return h(
    "main",
    { class: "sign-in" },
    h(
      "form",
      { class: "panel stack padded", onSubmit },
      h("h1", { class: "brand" }, h("img", { src: "/console/logo.svg", alt: "" }), "Weir"),
      h("p", { class: "muted" }, "Open the link that weir web has printed, or give the token of WEIR_WEB_TOKEN."),
      h(
        "label",
        null,
        "Token",
        h("input", {
          type: "password",
          required: true,
          autofocus: true,
          onInput: (/** @type {Typed} */ event) => setToken(event.currentTarget.value),
        }),
      ),
      problem && h(Notice, { tone: "bad" }, sentence(problem)),
      h("button", { class: "primary" }, "Sign in"),
    ),
  );
}
