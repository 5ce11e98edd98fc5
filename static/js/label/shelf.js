/** Records that outlive the page. Each has its own key in the browser's storage, so two tabs never undo each other. */

/** @template T */
export class Shelf {
  /** What the browser would not store, being full or set not to. @type {Map<string, T>} */
  unstored = new Map();

  /**
   * @param {string} owner
   * @param {string} name
   */
  constructor(owner, name) {
    this.prefix = `crisismark/${owner}/${name}/`;
  }

  /**
   * @param {string | number} key
   * @returns {T | undefined}
   */
  get(key) {
    return this.unstored.get(String(key)) ?? attempt(() => JSON.parse(localStorage[this.prefix + key]));
  }

  all() {
    const stored = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(this.prefix));
    const keys = new Set([...stored.map((key) => key.slice(this.prefix.length)), ...this.unstored.keys()]);
    return [...keys].flatMap((key) => this.get(key) ?? []);
  }

  /**
   * @param {string | number} key
   * @param {T} record
   */
  put(key, record) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(record));
      this.unstored.delete(String(key));
    } catch {
      this.unstored.set(String(key), record);
    }
  }

  /** @param {string | number} key */
  remove(key) {
    this.unstored.delete(String(key));
    attempt(() => localStorage.removeItem(this.prefix + key));
  }

  /** @param {(record: T | undefined) => void} hear Told what another tab has put here, or that it removed something. */
  watch(hear) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.prefix)) hear(newValue ? JSON.parse(newValue) : undefined);
    });
  }
}

/**
 * @template R
 * @param {() => R} use
 */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
