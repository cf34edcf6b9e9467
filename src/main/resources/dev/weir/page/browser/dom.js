// Copies the DOM into the markup that DomReader.java reads.
function domCopier() {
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

  const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const UNSHOWN = /^(noembed|noframes|noscript)$/;
  const isFrame = window !== window.top;
  const DEEPEST = 1000;

  /** A virtual list stands in for the items that it leaves out with a height that a script sets. */
  const TALL = /(height|padding(-bottom)?): *(\d{4,}|[\d.]+e)|padding:[^;]* \d{4,}/;
  const HIGH = /(height|padding(-bottom)?): *\d{3}/;
  const scrolls = (element) =>
    element.scrollHeight > element.clientHeight && /auto|scroll/.test(getComputedStyle(element).overflowY);
  const isTall = (element, style) =>
    TALL.test(style) || (HIGH.test(style) && parentElement(element) !== null && scrolls(parentElement(element)));

  const WIDE = /(width|padding(-right)?): *\d{3}/;
  const scrollsSideways = (element) =>
    element?.scrollWidth > element?.clientWidth + 50 && /auto|scroll/.test(getComputedStyle(element).overflowX);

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
    const holder = shadow ?? (name === "template" ? element.content : null) ?? element;
    const all = [];
    for (let child = firstChild(holder); child; child = nextSibling(child)) all.push(child);
    return all;
  };

  /** itemsOf may give copies that stand for an element's children. Their elements have only places. */
  const copy = (top, limit, itemsOf) => {
    let markup = "";
    const elements = [];
    const tallPanes = [];
    const widePanes = [];
    const frames = [];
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
        if (own[i].name !== "style") continue;
        if (isTall(node, own[i].value)) tallPanes.push(node);
        if (WIDE.test(own[i].value) && scrollsSideways(parentElement(node))) widePanes.push(parentElement(node));
      }
      if (typeof state === "string") markup += attribute(live, state);
      if (VOID.test(name)) {
        markup += "/>";
        return;
      }
      if (isFrame && node === root(document)) markup += attribute("xml:base", document.baseURI);
      markup += ">";
      const items = itemsOf(node);
      if (name === "iframe" || name === "frame") {
        frames.push({ place: elements.length - 1, offset: markup.length });
      } else if (items) {
        for (const item of items) {
          markup += item.markup;
          item.elements.forEach(() => elements.push(null));
        }
      } else if (name === "script" || name === "style") {
        markup += node.textContent.split(`</${name}>`).join(`<\\/${name}>`);
      } else if (name === "textarea") {
        markup += escape(node.value ?? "");
      } else {
        children(node, name).forEach((child) => write(child, depth + 1));
      }
      markup += `</${name}>`;
    };
    if (top) write(top, 0);
    if (markup.length > limit) throw "size";
    return { markup: markup.toWellFormed(), elements, tallPanes, widePanes: [...new Set(widePanes)], frames };
  };

  return { copy, root, parentElement, scrolls };
}
