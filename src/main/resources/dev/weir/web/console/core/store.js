import { useLayoutEffect, useState } from "preact/hooks";

/**
 * A value outside the components, which are drawn again when it changes.
 * @template T
 */
export class Store {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    this.#listeners.forEach((listener) => listener(value));
  }

  /** The hook for components. */
  use() {
    const [, setValue] = useState(this.value);
    useLayoutEffect(() => {
      this.#listeners.add(setValue);
      return () => this.#listeners.delete(setValue);
    }, []);
    return this.value;
  }
}
