import { useEffect, useState } from "preact/hooks";
import { get } from "./api.js";

const EVERY_MILLIS = 2000;

/** Tells each view to ask again at once. */
const changes = new EventTarget();

/** For after the user has changed something. */
export function refresh() {
  changes.dispatchEvent(new Event("change"));
}

/**
 * A route's answer, which is asked for again and again while the tab is visible. After a failure, the last answer stays.
 * @template T
 * @param {string} route
 * @param {unknown} [version] if it is given, the route is asked again only when this changes, or after a failure
 * @returns {Live<T>}
 */
export function useLive(route, version) {
  const [state, setState] = useState(/** @type {Live<T> & {route: string}} */ ({ route }));
  useEffect(() => {
    const stop = new AbortController();
    let timer = 0;
    let asking = false;
    let isOutdated = false;
    async function ask() {
      if (asking || stop.signal.aborted) {
        isOutdated = true;
        return;
      }
      clearTimeout(timer);
      asking = true;
      isOutdated = false;
      const start = performance.now();
      let again = version === undefined;
      try {
        setState({ route, data: await get(route, stop.signal) });
      } catch (fault) {
        again = true;
        if (!stop.signal.aborted) {
          const error = /** @type {ApiError} */ (fault);
          setState((last) => ({ route, error, data: last.route === route ? last.data : undefined }));
        }
      }
      asking = false;
      // A slow answer is asked for less often, so that an open console is no load on the service.
      const pause = Math.min(30_000, Math.max(EVERY_MILLIS, 3 * (performance.now() - start)));
      timer = again || isOutdated ? window.setTimeout(() => document.hidden || ask(), isOutdated ? 0 : pause) : 0;
    }
    changes.addEventListener("change", ask, { signal: stop.signal });
    document.addEventListener("visibilitychange", () => document.hidden || ask(), { signal: stop.signal });
    ask();
    return () => stop.abort();
  }, [route, version]);
  return state.route === route ? state : {};
}
