// Sees what the page does with each URL that it asks for: whether a script waits for the answer, and
// which scripts have asked. Dependencies.java tells trackers from data by that. It calls onAnswer
// just before the page handles an answer.
function watchRequests(onAnswer) {
  const { Error, Proxy, Reflect, Request, TextDecoder, URL } = window;
  const { parse } = JSON;
  const MOST_URLS = 5000;
  const MOST_BODIES = 20;
  const ANSWER_EVENTS = ["load", "loadend", "progress", "readystatechange"];
  const { addEventListener } = EventTarget.prototype;

  const uses = new Map();
  const changed = new Set();
  const absolute = (url) => {
    try {
      return new URL(url, document.baseURI).href.split("#")[0];
    } catch {
      return undefined;
    }
  };

  /** A URL that is asked for twice is heard if either request is. */
  const note = (url, facts) => {
    if (!url?.startsWith("http") || (!uses.has(url) && uses.size >= MOST_URLS)) return;
    const use = uses.get(url) ?? { url };
    uses.set(url, Object.assign(use, facts, { heard: use.heard || facts.heard }));
    changed.add(use);
  };
  const callers = () => [...new Set(`${new Error().stack}`.match(/https?:\/\/\S+?(?=:\d+:\d+\)?$)/gm))];
  const wrap = (owner, name, apply) => (owner[name] = new Proxy(owner[name], { apply }));

  // Listeners that are added by a call cannot be read back.
  const listened = new WeakSet();
  wrap(EventTarget.prototype, "addEventListener", (add, target, args) => {
    if (target && ANSWER_EVENTS.includes(args[0])) listened.add(target);
    return Reflect.apply(add, target, args);
  });
  const isHeard = (target) =>
    listened.has(target) || !!(target.onload || target.onloadend || target.onprogress || target.onreadystatechange);

  // fetch

  /**
   * Calls back once anything but catch or finally waits for the promise. An await calls no method of
   * it, but reads its constructor, as then does.
   */
  const onAwait = (promise, callback) => {
    let ignoring = false;
    const type = promise.constructor; // Frameworks bring promises of their own.
    const ignored = (name) => ({
      configurable: true,
      writable: true,
      value(...args) {
        ignoring = true;
        const next = type.prototype[name].apply(promise, args);
        ignoring = false;
        return onAwait(next, callback);
      },
    });
    return Object.defineProperties(promise, {
      catch: ignored("catch"),
      finally: ignored("finally"),
      constructor: { configurable: true, get: () => (ignoring || callback(), type), set() {} },
    });
  };
  wrap(window, "fetch", (fetch, self, args) => {
    const promise = Reflect.apply(fetch, self, args);
    const [input, init] = args;
    const request = input instanceof Request ? input : { url: input };
    const url = absolute(request.url);
    note(url, { callers: callers(), unparsed: false });
    // Nothing can be read from another origin without CORS, and keepalive is for beacons.
    const option = (name) => init?.[name] ?? request[name];
    const isOneWay = option("mode") === "no-cors" || (option("keepalive") && /post/i.test(option("method")));
    if (isOneWay && !url?.startsWith(location.origin + "/")) return promise;
    return onAwait(promise, () => note(url, { heard: true }));
  });

  // XMLHttpRequest

  const opened = new WeakMap();
  const unheard = new Map();
  wrap(XMLHttpRequest.prototype, "open", (open, xhr, args) => {
    Reflect.apply(open, xhr, args);
    opened.set(xhr, { url: absolute(args[1]), isSync: args.length > 2 && !args[2] });
  });
  wrap(XMLHttpRequest.prototype, "send", (send, xhr, args) => {
    const { url, isSync } = opened.get(xhr) ?? {};
    note(url, { callers: callers(), unparsed: false, heard: isSync || isHeard(xhr) });
    if (!isHeard(xhr) && unheard.size < MOST_URLS) unheard.set(xhr, url);
    remember(xhr);
    addEventListener.call(xhr, "readystatechange", onAnswer);
    return Reflect.apply(send, xhr, args);
  });

  // An error page in place of JSON shows only where it is parsed, since pages catch the error.

  /** The latest XMLHttpRequests, and fetched texts in their shape. */
  const bodies = [];
  const remember = (body) => bodies.push(body) > MOST_BODIES && bodies.shift();
  const unparsed = ({ status, responseURL }) => status === 200 && note(responseURL, { unparsed: true });
  wrap(JSON, "parse", (parse, self, args) => {
    try {
      return Reflect.apply(parse, self, args);
    } catch (e) {
      const body =
        args[0] && bodies.findLast((body) => !/^[^t]/.test(body.responseType) && body.responseText === args[0]);
      if (body) unparsed(body);
      throw e;
    }
  });

  /** A browser reads every fetched text as UTF-8, which garbles one whose header says otherwise. */
  const { arrayBuffer, text } = Response.prototype;
  const textOf = async (response) => {
    const [, charset] = /charset=["']?(?!utf-?8)([\w.:-]+)/i.exec(response.headers.get("Content-Type")) ?? [];
    if (!charset) return text.call(response);
    const bytes = await arrayBuffer.call(response);
    const decode = (label, fatal) => {
      try {
        return new TextDecoder(label, { fatal }).decode(bytes);
      } catch {
        return undefined; // The bytes are not in that charset, or the label is unknown.
      }
    };
    return decode("utf-8", true) ?? decode(charset, false) ?? new TextDecoder().decode(bytes);
  };
  const expected = new WeakSet();
  const read = async (response) => {
    const responseText = await textOf(response);
    onAnswer();
    return { responseType: "", responseText, responseURL: response.url, status: response.status };
  };
  wrap(Response.prototype, "text", async (_, response) => {
    const body = await read(response);
    remember(body);
    return body.responseText;
  });
  wrap(Response.prototype, "json", async (_, response) => {
    const body = await read(response);
    try {
      return parse(body.responseText);
    } catch (e) {
      unparsed(body);
      if (!response.ok) expected.add(e);
      throw e;
    }
  });

  // Scripts

  /** JSONP names the function that waits for it. */
  const isJsonp = (url) =>
    [...new URL(url).searchParams].some(
      ([name, value]) =>
        /callback|jsonp/i.test(name) || typeof Object.getOwnPropertyDescriptor(window, value)?.value === "function",
    );
  const noted = new WeakSet();
  const noteScript = (script) => {
    const url = script instanceof HTMLScriptElement && !noted.has(script) && script.src && absolute(script.src);
    if (!url) return;
    noted.add(script);
    // Deferred scripts are often the app itself.
    const jsonp = isJsonp(url);
    note(url, { heard: jsonp || isHeard(script), async: !jsonp && script.hasAttribute("async") });
  };
  // Loaders remove a script's element once it has ended.
  for (const end of ["load", "error"]) document.addEventListener(end, ({ target }) => noteScript(target), true);

  const checked = new WeakSet();
  const scripts = Object.getOwnPropertyDescriptor(Document.prototype, "scripts")?.get;
  const changes = () => {
    for (const script of scripts?.call(document) ?? []) noteScript(script);
    unheard.forEach((url, xhr) => isHeard(xhr) && unheard.delete(xhr) && note(url, { heard: true }));
    for (const xhr of bodies) {
      if (xhr.responseType !== "json" || xhr.readyState < 4 || checked.has(xhr)) continue;
      checked.add(xhr);
      // The JSON text "null" gives null too.
      const isNull = xhr.getResponseHeader("Content-Length") <= 5 && /json/.test(xhr.getResponseHeader("Content-Type"));
      if (xhr.response === null && !isNull) unparsed(xhr);
    }
    const entries = [...changed].map((use) => ({ ...use }));
    changed.forEach((use) => (use.unparsed = false));
    changed.clear();
    return entries;
  };

  return {
    /** The entries that have changed since the last call. */
    changes,
    /** Whether this error comes from reading a failed request as JSON. Weir judges that by its status. */
    explains: (error) => expected.has(error),
  };
}
