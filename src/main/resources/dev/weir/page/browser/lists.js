// Gathers the items of virtual lists, which keep in the DOM only what is in view. The list is scrolled
// from its top, and each item is copied as it passes. An item is known by its text and its place in
// the pane, since such lists reuse their elements, and two items may read the same.
function virtualLists(copy, parentElement, scrolls) {
  /** For each element that has several children with a match, the children that it has had. */
  let lists = new Map();

  /** For each pane, how far it could scroll when the gathering began. */
  let ends = new Map();

  /** Once it is over: for each virtual list, all its items. */
  let gathered = new Map();

  const paneOf = (element) => {
    if (!element || element === document.body || element === document.documentElement) {
      const isOwnPane = element === document.body && scrolls(element) && document.scrollingElement !== element;
      const page = document.scrollingElement ?? document.documentElement;
      return isOwnPane && page.scrollHeight <= page.clientHeight ? element : page;
    }
    return scrolls(element) ? element : paneOf(parentElement(element));
  };

  /** Measured from the top of what the pane scrolls. */
  const boxIn = (pane, element) => {
    let box = element.getBoundingClientRect();
    if (box.height === 0) {
      const contents = document.createRange();
      contents.selectNodeContents(element);
      box = contents.getBoundingClientRect();
    }
    const origin = pane === document.scrollingElement ? 0 : pane.getBoundingClientRect().top;
    return { top: box.top - origin + pane.scrollTop, left: box.left, height: box.height, width: box.width };
  };

  const isPinned = (element) => getComputedStyle(element).position === "fixed";

  /** A heading that sticks to the pane's edge counts where it would be if it did not. */
  const placeIn = (pane, element) => {
    if (getComputedStyle(element).position !== "sticky") return boxIn(pane, element);
    const style = element.style.cssText;
    element.style.setProperty("position", "static", "important");
    const box = boxIn(pane, element);
    element.style.cssText = style;
    return { ...box, isSticky: true };
  };

  const copyOf = (element) => copy(element, Infinity, () => null);

  /** Without the spacers that stand for missing items, and the spare elements that wait off the screen. */
  const itemsIn = (list, holders) => {
    const pane = paneOf(list);
    const start = boxIn(pane, list).top - (list === pane ? pane.scrollTop : 0);
    return [...list.children]
      .filter((node) => !isPinned(node))
      .map((node) => {
        const link = node.querySelector("[href], [src]") ?? node;
        const text = node.textContent.trim() + (link.getAttribute("href") ?? link.getAttribute("src") ?? "");
        const drawn = text === "" && node.querySelector("input, select, textarea, svg, canvas") ? node.innerHTML : text;
        return { node, text: drawn, isMatch: holders.has(node), ...placeIn(pane, node) };
      })
      .filter((item) => item.text !== "" && item.height > 0 && item.top > start - 5000)
      .map((item) => ({ ...item, ...copyOf(item.node) }));
  };

  const isNear = (a, b, heights) =>
    Math.abs(a.top - b.top) < heights * b.height && Math.abs(a.left - b.left) < b.width / 2;
  const overlap = (a, b) => Math.min(a.top + a.height, b.top + b.height) - Math.max(a.top, b.top);

  /** Adds what is in the list now, and returns the items that are new. */
  const merge = (known, seen) => {
    const recent = known.slice(-4 * seen.length - 200);
    const before = new Set(recent.filter((old) => old.isThere));
    recent.forEach((old) => (old.isThere = false));
    const replace = (item, test) => {
      const old = recent.find((old) => !old.isThere && test(old));
      const stays = old?.isSticky && old.text === item.text;
      return old && Object.assign(old, stays ? {} : item, { isThere: true });
    };
    // Items move once the list has measured those above them.
    const hasMoved = (old, item) =>
      before.has(old) &&
      (old.node === item.node || isNear(old, item, 2)) &&
      seen.every((other) => other === item || other.text !== item.text);
    const fresh = seen
      .filter((item) => !replace(item, (old) => old.text === item.text && isNear(old, item, 0.5)))
      .filter((item) => !replace(item, (old) => old.text === item.text && hasMoved(old, item)));
    for (const item of fresh) {
      // It may take the place of a placeholder.
      const isInPlaceOf = (old) =>
        before.has(old) && (isNear(item, old, 0.5) || (old.node === item.node && overlap(old, item) > 2));
      if (!replace(item, isInPlaceOf)) known.push({ ...item, isThere: true });
    }
    return fresh;
  };

  /** For each element around the matches, its children that hold one. */
  const holdersOf = (matches) => {
    const holders = new Map();
    for (let node of matches) {
      for (let list; (list = parentElement(node)) && !holders.get(list)?.has(node); node = list) {
        holders.set(list, (holders.get(list) ?? new Set()).add(node));
      }
    }
    return [...holders].filter(([list, items]) => items.size > 1 || lists.has(list));
  };

  const move = (pane, top) => {
    const before = pane.scrollTop;
    pane.scrollTo({ top, behavior: "instant" });
    return pane.scrollTop > before;
  };

  /**
   * Copies the items that are there, and scrolls on. It answers "moved", "end", or "wait" where the
   * list may not have drawn itself yet. With isBounded, it stops where the list ended at first.
   */
  const step = (matches, isSettled, isBounded) => {
    const found = holdersOf(matches);
    const unseen = found.map(([list]) => paneOf(list)).filter((pane) => !ends.has(pane));
    if (unseen.length > 0) {
      unseen.forEach((pane) => ends.set(pane, pane.scrollHeight - pane.clientHeight));
      unseen.forEach((pane) => move(pane, -pane.scrollHeight));
      return "wait";
    }
    let isDrawn = false;
    for (const [list, holders] of found) {
      const known = lists.get(list) ?? [];
      lists.set(list, known);
      const had = known.filter((item) => item.isThere).length;
      const seen = itemsIn(list, holders);
      const fresh = merge(known, seen);
      const differ = new Set(fresh.map((item) => item.text)).size === fresh.length;
      isDrawn ||= fresh.length > 1 && differ && seen.length >= 0.8 * had;
    }
    if (!isSettled && !isDrawn) return "wait";
    let moved = false;
    ends.forEach((end, pane) => {
      const next = pane.scrollTop + 0.8 * pane.clientHeight;
      moved = move(pane, isBounded ? Math.max(pane.scrollTop, Math.min(next, end)) : next) || moved;
    });
    return moved ? "moved" : isSettled ? "end" : "wait";
  };

  const lost = (list) => lists.get(list).filter((item) => item.isMatch && !item.isThere).length;

  /** Whether there is room for an item between two that follow each other. */
  const hasGap = (items) => {
    const distances = items.slice(1).map((item, i) => item.top - items[i].top - items[i].height);
    const usual = [...distances].sort((a, b) => b - a)[distances.length >> 2];
    const lowest = items.reduce((least, item) => Math.min(least, item.isMatch ? item.height : least), Infinity);
    return distances.some((distance) => distance > Math.max(0, usual) + 0.9 * lowest);
  };

  /** From now on, a copy of the DOM has all the items. Returns whether none was missed between them. */
  const end = () => {
    const all = [...lists.keys()].filter((list) => list.isConnected && lost(list) > 0);
    let isWhole = true;
    for (const list of all.filter((one) => all.every((other) => !one.contains(other) || lost(other) <= lost(one)))) {
      const items = lists.get(list).sort((a, b) => Math.round(a.top) - Math.round(b.top) || a.left - b.left);
      gathered.set(list, [...[...list.children].filter(isPinned).map(copyOf), ...items]);
      isWhole &&= all.some((outer) => outer !== list && outer.contains(list)) || !hasGap(items);
    }
    return isWhole;
  };

  const forget = () => {
    [lists, ends, gathered] = [new Map(), new Map(), new Map()];
  };

  return { step, end, forget, itemsOf: (element) => gathered.get(element) };
}
