// Runs in each document before the page's own scripts. It copies the DOM for Weir, says whether the
// page has work ahead, and helps with actions. Elements are named by their place in the last copy.
(() => {
  if (window !== top) return;

  // Pages replace built-ins, and a form's fields hide the form's own properties.
  const getter = (type, name) => {
    const get = Object.getOwnPropertyDescriptor(type.prototype, name)?.get;
    return (node) => get?.call(node);
  };
  const firstChild = getter(Node, "firstChild");
  const nextSibling = getter(Node, "nextSibling");
  const nodeType = getter(Node, "nodeType");
  const parentElement = getter(Node, "parentElement");
  const localName = getter(Element, "localName");
  const attributes = getter(Element, "attributes");
  const shadowRoot = getter(Element, "shadowRoot");
  const root = getter(Document, "documentElement");
  const { Promise, requestAnimationFrame, requestIdleCallback, setTimeout } = window;
  const now = performance.now.bind(performance);

  /** The time just after an event. A timer ends it, since on a busy machine a clock could do so mid-script. */
  const aftermath = (millis) => {
    let events = 0;
    return { begin: () => (events++, setTimeout(() => events--, millis)), lasts: () => events > 0 };
  };
  const answering = aftermath(50);
  const starting = aftermath(250);
  let isParsed = false;
  addEventListener("DOMContentLoaded", () => ((isParsed = true), starting.begin()));
  addEventListener("load", starting.begin);

  const requests = watchRequests(answering.begin);

  // What the page has ahead of it.

  /** For each timer, a function that gives the milliseconds until it fires. */
  const timers = new Map();
  const frames = new Set();

  /** The short timers that were set at the start or on an answer, as for a pause before a request. */
  const followUps = new Set();
  let hasWorker = false;
  const watch = (name, trap) => (window[name] = new Proxy(window[name], trap));
  watch("setTimeout", {
    apply(set, _, [job, delay, ...rest]) {
      const due = now() + (Number(delay) || 0);
      const run = (...args) => {
        timers.delete(id);
        return typeof job === "function" ? job.apply(window, args) : (0, eval)(job);
      };
      const id = set(run, delay, ...rest);
      timers.set(id, () => due - now());
      const follows = !isParsed || starting.lasts() || answering.lasts();
      if (follows && delay >= 1000 && delay <= 5000) followUps.add(id);
      return id;
    },
  });
  watch("setInterval", {
    apply(set, _, args) {
      const id = set(...args);
      const [start, period] = [now(), Math.max(1, Number(args[1]) || 0)];
      timers.set(id, () => period - ((now() - start) % period));
      return id;
    },
  });
  for (const name of ["clearTimeout", "clearInterval"]) {
    watch(name, { apply: (clear, _, [id]) => (timers.delete(Number(id)), clear(id)) });
  }
  watch("Worker", {
    construct: (type, args, self) => ((hasWorker = true), Reflect.construct(type, args, self)),
  });
  watch("requestAnimationFrame", {
    apply(request, _, [job]) {
      const id = request((time) => (frames.delete(id), job.call(window, time)));
      frames.add(id);
      return id;
    },
  });
  watch("cancelAnimationFrame", { apply: (cancel, _, [id]) => (frames.delete(id), cancel(id)) });

  const nextWork = () => {
    const ends = (animation) =>
      animation.playState === "running" && Number.isFinite(animation.effect?.getComputedTiming().endTime);
    const busy = frames.size > 0 || document.readyState === "loading" || document.getAnimations().some(ends);
    let soonest = busy ? 0 : 1e9;
    timers.forEach((left) => (soonest = Math.min(soonest, left())));
    return Math.max(0, soonest);
  };

  /** As for a plain page, a refresh within 5 s is a redirect. Its time counts from the load event. */
  let loadedAt = Infinity;
  addEventListener("load", () => (loadedAt = now()));
  const isLeaving = () => {
    const refresh = document.querySelector("meta[http-equiv=refresh i][content*=url i]");
    const delay = parseFloat(refresh?.getAttribute("content") ?? "");
    return delay <= 5 && now() < loadedAt + 1000 * (delay + 1);
  };

  // What has gone wrong.

  /** Other sites' scripts, a harmless warning, and failed requests, which Weir judges by themselves. */
  const IGNORED = /^Script error|^ResizeObserver|Failed to fetch/;

  const errors = { count: 0, last: null, onAnswer: false };
  const failed = (message) => {
    if (message && !IGNORED.test(message)) {
      errors.count++;
      errors.onAnswer ||= answering.lasts();
      errors.last = message.slice(0, 200);
    }
  };
  addEventListener("error", (event) => failed(event.message));
  addEventListener("unhandledrejection", ({ reason }) => requests.explains(reason) || failed(String(reason)));
  watch("SharedWorker", {
    construct: (type, args, self) => (failed("Weir runs no shared worker"), Reflect.construct(type, args, self)),
  });
  let invalidField = null;
  const invalid = ({ target }) => (invalidField = `${target.name || target.id}`.slice(0, 200));
  addEventListener("invalid", invalid, true);
  addEventListener("submit", () => (invalidField = null), true);

  /** Observers of scrolling and of sizes report after a frame. The long timer stands in if none comes. */
  const frame = () =>
    new Promise((done) => {
      requestAnimationFrame(() => setTimeout(done));
      setTimeout(done, 500);
    });
  const isIdle = () => new Promise((done) => requestIdleCallback((idle) => done(!idle.didTimeout), { timeout: 250 }));

  // The copy of the DOM, in the markup that DomReader reads.

  const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const UNSHOWN = /^(iframe|noembed|noframes|noscript)$/;
  const DEEPEST = 1000;
  let elements = [];
  let lastCopy = null;

  /** A virtual list stands in for the items that it leaves out with a height that a script sets. */
  const TALL = /(height|padding(-bottom)?): *(\d{4,}|[\d.]+e)|padding:[^;]* \d{4,}/;
  let tallPanes = [];

  const escape = (text) => text.replace(/[&<]/g, (c) => (c === "&" ? "&amp;" : "&lt;"));
  const attribute = (name, value) => ` ${name}="${escape(value).replace(/"/g, "&quot;")}"`;

  /** What a control holds now. Its attributes say only what it began with. */
  const liveState = (element, name) => {
    if (name === "option") return ["selected", element.selected ? "" : null];
    if (name !== "input" || /^(password|file|hidden|submit|button|image|reset)$/.test(element.type)) {
      return [];
    }
    if (/^(checkbox|radio)$/.test(element.type)) return ["checked", element.checked ? "" : null];
    return element.value === element.defaultValue ? [] : ["value", element.value];
  };

  const closedRoots = new WeakMap();
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host, args) {
      const shadow = Reflect.apply(attach, host, args);
      closedRoots.set(host, shadow);
      return shadow;
    },
  });

  /** As they are shown: a shadow root stands for its host's children, and a slot for what fills it. */
  const children = (element, name) => {
    const slotted = name === "slot" && element.assignedNodes ? element.assignedNodes() : [];
    if (slotted.length > 0 || UNSHOWN.test(name)) return slotted;
    const shadow = shadowRoot(element) ?? closedRoots.get(element);
    const parent = shadow ?? (name === "template" ? element.content : null) ?? element;
    const all = [];
    for (let child = firstChild(parent); child; child = nextSibling(child)) all.push(child);
    return all;
  };

  const copy = (limit) => {
    let markup = "";
    elements = [];
    tallPanes = [];
    const write = (node, depth) => {
      if (markup.length > limit) throw "size";
      if (depth > DEEPEST) throw "depth";
      const type = nodeType(node);
      if (type === Node.TEXT_NODE || type === Node.CDATA_SECTION_NODE) markup += escape(node.data);
      if (type === Node.COMMENT_NODE) markup += `<!--${node.data.replace(/-->/g, "-- >")}-->`;
      if (type !== Node.ELEMENT_NODE) return;
      elements.push(node);
      const name = localName(node);
      const [live, state] = liveState(node, name);
      const own = attributes(node);
      markup += "<" + name;
      for (let i = 0; i < own.length; i++) {
        if (own[i].name !== live) markup += attribute(own[i].name, own[i].value);
        if (own[i].name === "style" && TALL.test(own[i].value)) tallPanes.push(node);
      }
      if (typeof state === "string") markup += attribute(live, state);
      if (VOID.test(name)) {
        markup += "/>";
        return;
      }
      markup += ">";
      if (name === "script" || name === "style") {
        markup += node.textContent.split(`</${name}>`).join(`<\\/${name}>`);
      } else if (name === "textarea") {
        markup += escape(node.value ?? "");
      } else {
        children(node, name).forEach((child) => write(child, depth + 1));
      }
      markup += `</${name}>`;
    };
    if (root(document)) write(root(document), 0);
    if (markup.length > limit) throw "size";
    return markup.toWellFormed();
  };

  // Actions.

  const isUsable = (element) =>
    element?.isConnected &&
    element.checkVisibility({ visibilityProperty: true }) &&
    !element.matches(":disabled, [aria-disabled=true]");

  /** A selector may match the text within a button, or an icon. */
  const isWithinDisabled = (element) =>
    element !== null && (element.matches("button:disabled") || isWithinDisabled(parentElement(element)));

  const setValue = (control, text) => {
    const type = control instanceof HTMLSelectElement ? HTMLSelectElement : HTMLInputElement;
    Object.getOwnPropertyDescriptor(type.prototype, "value")?.set?.call(control, text);
    if (control.value !== text) return "refused";
    control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    control.dispatchEvent(new Event("change", { bubbles: true }));
    return "done";
  };

  const scrolls = (element) =>
    element.scrollHeight > element.clientHeight && /auto|scroll/.test(getComputedStyle(element).overflowY);

  /** For each pane, where its last sweep began and how high it was then. */
  const sweeps = new WeakMap();

  const tools = {
    /** The DOM is left out if it has not changed since the last look. */
    async look(limit) {
      await frame();
      const idle = await isIdle();
      const state = {
        url: location.href,
        nextWork: idle ? nextWork() : 0,
        leaving: isLeaving(),
        hasUnseenWork: hasWorker || window.length > 0,
        hasFollowUp: [...followUps].some((id) => timers.has(id)),
        requests: requests.changes(),
        errors,
        invalidField,
      };
      try {
        const markup = copy(limit);
        const dom = markup === lastCopy ? null : markup;
        lastCopy = markup;
        return { ...state, dom, elements: elements.length, hasTallPane: tallPanes.length > 0 };
      } catch (e) {
        if (e === "size" || e === "depth") return { ...state, tooLarge: e };
        throw e;
      }
    },

    /** Scrolls to the end of each tall pane, and gives a list in it the time to follow. */
    async jump() {
      tallPanes.forEach((pane) => pane.scrollIntoView({ block: "end", behavior: "instant" }));
      await frame();
      await new Promise((done) => setTimeout(done, 150));
    },

    /** The first of these elements that a user could act on, or -1. */
    usable: (places) => places.find((at) => isUsable(elements[at]) && !isWithinDisabled(elements[at])) ?? -1,

    /** Where to click. An element that is covered, as by a banner, is clicked from here. */
    aim(at) {
      const element = elements[at];
      if (!element?.isConnected) return "gone";
      element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
      // No other window can open, so a link or a form that asks for one is shown here.
      const opener = element.closest("a[target]") ?? element.closest("form[target]");
      if (opener?.getAttribute("target") === "_blank") opener.setAttribute("target", "_self");
      const box = element.getClientRects()[0];
      const [x, y] = box ? [box.left + box.width / 2, box.top + box.height / 2] : [-1, -1];
      if (element.contains(element.getRootNode().elementFromPoint(x, y))) return { x, y };
      element.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
      return "done";
    },

    /** Sets a control that takes no typing. Any other is readied for it. */
    fill(at, text) {
      const element = elements[at];
      if (!element?.isConnected) return "gone";
      element.focus();
      if (element instanceof HTMLSelectElement) {
        const options = [...element.options];
        const option = options.find((o) => o.value === text) ?? options.find((o) => o.label === text);
        return option ? setValue(element, option.value) : "refused";
      }
      if (element.matches("input") && /^(color|date.*|month|range|time|week)$/.test(element.type)) {
        return setValue(element, text);
      }
      const tooLong = element.maxLength >= 0 && text.length > element.maxLength;
      const noNumber = element.type === "number" && !/^(-?\d*\.?\d+)?$/.test(text);
      if (tooLong || noNumber || !element.matches(":read-write")) return "refused";
      if (element.select) element.select();
      else getSelection()?.selectAllChildren(element);
      return "type";
    },

    /**
     * Goes down a screen at a time, since what loads more may lie above a long footer. That has
     * moved down by as much as the pane has grown, so each sweep begins so much lower than the last.
     */
    async scroll() {
      const panes = [document.scrollingElement, ...elements.filter(scrolls)].filter(Boolean);
      const move = (pane, top) => pane.scrollTo({ top, behavior: "instant" });
      // A throttled handler may have dropped the last step of the sweep before.
      panes.forEach((pane) => move(pane, pane.scrollTop - 1));
      await frame();
      const ends = panes.map((pane) => {
        const last = sweeps.get(pane);
        const top = last ? last.top + pane.scrollHeight - last.height : 0;
        sweeps.set(pane, { top, height: pane.scrollHeight });
        move(pane, top);
        return pane.scrollHeight - pane.clientHeight;
      });
      for (let moved = true; moved;) {
        await frame();
        moved = false;
        panes.forEach((pane, i) => {
          const before = pane.scrollTop;
          move(pane, Math.max(before, Math.min(before + pane.clientHeight, ends[i])));
          moved ||= pane.scrollTop > before;
        });
      }
    },
  };
  Object.defineProperty(window, "__weir", { value: Object.freeze(tools) });
})();
