import { Fragment, h, render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { resume, rights, signIn, signOut } from "./core/api.js";
import { sentence } from "./core/format.js";
import { useLive } from "./core/live.js";
import { replace, route } from "./core/route.js";
import { theme, toggleTheme } from "./core/theme.js";
import { Editor } from "./editor/view.js";
import { Dialog, tell, Toast } from "./parts/actions.js";
import { Badge, Empty, Loading, Notice, View } from "./parts/basics.js";
import { Job } from "./views/job.js";
import { Jobs } from "./views/jobs.js";
import { NewJob } from "./views/new-job.js";
import { Overview } from "./views/overview.js";
import { SignIn } from "./views/sign-in.js";
import { Watch } from "./views/watch.js";
import { Watches } from "./views/watches.js";

/** @param {{mayWrite: boolean}} props */
function CurrentView({ mayWrite }) {
  const { view, subject, parameters } = route.use();
  if (view === "") {
    return h(Overview, { parameters });
  } else if (/^\.\.?$/.test(subject)) {
    const text = "A browser takes it for a step in the path. The weir command can show it.";
    return h(View, { title: subject }, h(Empty, { title: "This name cannot stand in a URL" }, text));
  } else if (view === "jobs") {
    return subject ? h(Job, { key: subject, id: subject, parameters }) : h(Jobs, { parameters });
  } else if (view === "watches") {
    return subject ? h(Watch, { key: subject, name: subject, parameters }) : h(Watches, {});
  } else if (view !== "new" && view !== "editor") {
    return h(View, { title: "Not found" }, h(Empty, { title: "The console has no such view" }));
  } else if (!mayWrite) {
    return h(View, { title: "Not allowed" }, h(Empty, { title: "Your token may only read" }));
  }
  return view === "new" ? h(NewJob, {}) : h(Editor, { parameters });
}

/** @param {{status: Live<Status>}} props */
function Trouble({ status: { data, error } }) {
  if (error) {
    return h(
      Notice,
      { tone: "bad" },
      h("strong", null, "The service is away. "),
      `${sentence(error.message)} What you see may be out of date, and the console keeps trying.`,
    );
  }
  return (
    data?.instances === 0 &&
    h(Notice, { tone: "warn" }, h("strong", null, "No instance is running. "), "Events wait until weir serve starts.")
  );
}

/** @param {{mayWrite: boolean}} props */
function Console({ mayWrite }) {
  const { view, subject } = route.use();
  /** @type {Live<Status>} */
  const status = useLive("/status");
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [view, subject]);
  const section = view === "new" ? "jobs" : view;
  const links = [
    ["", "Overview"],
    ["jobs", "Jobs"],
    ["watches", "Watches"],
    ...(mayWrite ? [["editor", "Editor"]] : []),
  ];
  return h(
    Fragment,
    null,
    h(
      "header",
      { class: "top" },
      h("a", { class: "brand", href: "#/" }, h("img", { src: "/console/logo.svg", alt: "" }), "Weir"),
      h(
        "nav",
        { "aria-label": "Views" },
        links.map(([name, text]) => h("a", { href: `#/${name}`, "aria-current": name === section && "page" }, text)),
      ),
      h(
        "div",
        { class: "row" },
        !mayWrite && h(Badge, {}, "Read only"),
        h("button", { class: "quiet", onClick: toggleTheme }, theme.use() === "dark" ? "Light" : "Dark"),
        h("button", { class: "quiet", onClick: () => (signOut(), location.reload()) }, "Sign out"),
      ),
    ),
    h(
      "main",
      { ref: main, tabIndex: -1, class: view === "editor" ? "wide" : "" },
      h(Trouble, { status }),
      h(CurrentView, { mayWrite }),
    ),
  );
}

function App() {
  const granted = rights.use();
  return h(
    Fragment,
    null,
    granted === undefined
      ? h(Loading, { text: "Waiting for weir web…" })
      : granted
        ? h(Console, { mayWrite: granted.write })
        : h(SignIn, {}),
    h(Dialog, {}),
    h(Toast, {}),
  );
}

/** Signs in with the token of the link, which leaves the address bar at once, or else with the last one. */
async function start() {
  const token = /^#token=(.*)/s.exec(location.hash)?.[1];
  if (token !== undefined) {
    replace("/");
    await signIn(token).catch(() => tell("The link's token is not this server's.", true));
  }
  if (!rights.value) {
    await resume().catch(() => rights.value === undefined && setTimeout(start, 2000));
  }
}

addEventListener("hashchange", () => location.hash.startsWith("#token=") && start());
render(h(App, {}), document.body);
start();
