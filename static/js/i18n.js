/**
 * Words, numbers and dates in the page's language. The words are those of Django's catalogue, which every page loads.
 *
 * `makemessages` finds only a plain string that stands in the call itself: no template literal, and no variable.
 */

/**
 * @type {{
 *   gettext: (message: string) => string,
 *   pgettext: (context: string, message: string) => string,
 *   ngettext: (singular: string, plural: string, count: number) => string,
 * }}
 */
const catalogue = /** @type {any} */ (window).django;
export const { gettext, pgettext, ngettext } = catalogue;

const { lang } = document.documentElement;
/** For `Intl`. Our English puts the day first, and digits are those that the server writes and that the keys bear. */
export const LOCALE = `${lang === "en" ? "en-GB" : lang}-u-nu-latn`;

const numbers = (/** @type {Intl.NumberFormatOptions} */ options) =>
  new Intl.NumberFormat(lang, { numberingSystem: "latn", ...options }).format;

export const number = numbers({});
export const brief = numbers({ notation: "compact" });
export const percent = numbers({ style: "percent" });
/** A score, to two places. */
export const decimal = numbers({ minimumFractionDigits: 2, maximumFractionDigits: 2 });

/**
 * Fills each `%(name)s` that it has a value for. A number is written as the language writes it.
 * @param {string} message
 * @param {Record<string, string | number>} values
 */
export function interpolate(message, values) {
  return message.replace(/%\((\w+)\)s/g, (place, name) => {
    const value = values[name] ?? place;
    return typeof value === "number" ? number(value) : value;
  });
}

/**
 * A user's words for a sentence of ours, which they cannot rearrange if they run the other way.
 * @param {string} text
 */
export function isolated(text) {
  return `\u2068${text}\u2069`;
}

/** @param {string} text A user's. */
export function quoted(text) {
  return interpolate(gettext("“%(words)s”"), { words: isolated(text) });
}

/** @param {string[]} parts */
export function listed(parts) {
  return parts.join(pgettext("between the parts of a list", ", "));
}

/**
 * Figures typed on an Arabic or a Chinese keyboard, as `Number` reads them.
 * @param {string} typed
 */
export function plainFigures(typed) {
  return typed
    .normalize("NFKC")
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/[٫。]/g, ".")
    .replace(/[،؛、]/g, ",")
    .replace(/−/g, "-");
}
