// Runs in each document before the page's own scripts. It copies the DOM for Weir, says whether the
// page has work ahead, and helps with actions. Elements are named by their place in the last copy.
(() => {
  const { copy, root, parentElement, scrolls } = domCopier();
  const lists = virtualLists(copy, parentElement, scrolls);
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
  /** Gives a list the time to follow its pane. */
  const redrawn = async () => {
    await frame();
    await new Promise((done) => setTimeout(done, 150));
  };
  const isIdle = () => new Promise((done) => requestIdleCallback((idle) => done(!idle.didTimeout), { timeout: 250 }));

  /** From the last copy. */
  let elements = [];
  let tallPanes = [];
  let widePanes = [];
  let lastCopy = null;

  /** In a sandboxed frame no timer ever fires. */
  let runsScripts = false;
  setTimeout(() => (runsScripts = true));

  // Actions.

  const isUsable = (element) =>
    element?.isConnected &&
    element.checkVisibility({ visibilityProperty: true }) &&
    !element.matches(":disabled, [aria-disabled=true]");

  const isAt = (element, x, y) => element.contains(element.getRootNode().elementFromPoint(x, y));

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

  /** For each pane, where its last sweep began and how high it was then. */
  const sweeps = new WeakMap();

  const tools = {
    /** The page as it is once it has drawn a frame. */
    async look(limit, withFrames) {
      await frame();
      const idle = await isIdle();
      const state = tools.read(limit, withFrames);
      return idle ? state : { ...state, nextWork: 0 };
    },

    /** Without frames, the DOM is left out if it has not changed since the last time. */
    read(limit, withFrames) {
      const state = {
        url: location.href,
        nextWork: nextWork(),
        leaving: isLeaving(),
        hasUnseenWork: hasWorker || window.length > 0,
        hasFollowUp: [...followUps].some((id) => timers.has(id)),
        requests: requests.changes(),
        errors,
        invalidField,
        runsScripts,
      };
      try {
        const made = copy(root(document), limit, lists.itemsOf);
        ({ elements, tallPanes, widePanes } = made);
        const dom = made.markup === lastCopy && !withFrames ? null : made.markup;
        lastCopy = made.markup;
        const frames = withFrames ? made.frames : [];
        // A lazy frame would load only once it is scrolled to.
        const lazy = frames.map(({ place }) => elements[place]).filter((element) => element.loading === "lazy");
        lazy.forEach((element) => (element.loading = "eager"));
        const panes = { hasTallPane: tallPanes.length > 0, hasWidePane: widePanes.length > 0 };
        return { ...state, ...panes, dom, frames, elements: elements.length };
      } catch (e) {
        if (e === "size" || e === "depth") return { ...state, tooLarge: e };
        throw e;
      }
    },

    element: (at) => elements[at],

    storage: () => ({ origin: location.origin, local: { ...localStorage }, session: { ...sessionStorage } }),

    /** Scrolls the tall panes to their end, or to their start if they are at their end. */
    async jump() {
      const tops = () => tallPanes.map((pane) => pane.getBoundingClientRect().top);
      const before = tops();
      tallPanes.forEach((pane) => pane.scrollIntoView({ block: "end", behavior: "instant" }));
      if (tops().every((top, i) => before[i] - top < 100)) {
        tallPanes.filter((_, i) => before[i] < 0).forEach((pane) => pane.scrollIntoView({ behavior: "instant" }));
      }
      await redrawn();
    },

    async jumpSideways() {
      widePanes.forEach((pane) =>
        pane.scrollTo({ left: pane.scrollLeft > 0 ? 0 : pane.scrollWidth, behavior: "instant" }),
      );
      await redrawn();
    },

    /** The next step in gathering the lists that these elements are in. */
    gather: (places, isSettled, isBounded) =>
      lists.step(places.map((at) => elements[at]).filter(Boolean), isSettled, isBounded),
    endGathering: lists.end,
    forgetGathered: lists.forget,

    /** Which of these elements is the first that a user could act on, or -1. */
    usable: (places) => places.findIndex((at) => isUsable(elements[at]) && !isWithinDisabled(elements[at])),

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
      return isAt(element, x, y) ? { x, y } : tools.click(at);
    },

    click(at) {
      elements[at]?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
      return "done";
    },

    /** Where a point within this frame element is in the window; null if it is covered there. */
    through(at, point) {
      const element = elements[at];
      const box = element.getBoundingClientRect();
      const { paddingLeft, paddingTop } = getComputedStyle(element);
      const x = box.left + element.clientLeft + parseFloat(paddingLeft) + point.x;
      const y = box.top + element.clientTop + parseFloat(paddingTop) + point.y;
      return isAt(element, x, y) && Math.abs(box.width - element.offsetWidth) < 1 ? { x, y } : null;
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
      const panes = [document.scrollingElement, ...elements.filter((element) => element && scrolls(element))].filter(
        Boolean,
      );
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
