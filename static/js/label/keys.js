/** Names key presses the same way whatever the keyboard's layout or input method. */

/** @type {Record<string, string>} */
const PUNCTUATION = {
  BracketLeft: "[",
  BracketRight: "]",
  Comma: ",",
  Period: ".",
  Minus: "-",
  Equal: "=",
  Slash: "/",
};

/**
 * Such as `x`, `3`, `Shift+ArrowLeft` or `Ctrl+z`. A Mac's Command key counts as Ctrl.
 * @param {KeyboardEvent} event
 */
export function chord(event) {
  if (event.key === "?") return "Shift+/";
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  const name = keyName(event);
  // Some layouts need Shift for their digits.
  return [...held.filter((modifier) => modifier && !(modifier === "Shift" && /^\d$/.test(event.key))), name].join("+");
}

/**
 * What is printed on the key if that is Latin, and otherwise what a US keyboard has in its place.
 * @param {KeyboardEvent} event
 */
function keyName({ key, code, shiftKey }) {
  if (/^[a-z\d]$/i.test(key)) return key.toLowerCase();
  if (/^[A-Z][a-z]+([A-Z][a-z]+)?$/.test(key) && !["Process", "Dead", "Unidentified"].includes(key)) return key;
  if (!shiftKey && !code.startsWith("Digit") && Object.values(PUNCTUATION).includes(key)) return key;
  return PUNCTUATION[code] ?? code.replace(/^(Key|Digit|Numpad)(\w)$/, (_, __, sign) => sign.toLowerCase());
}

/**
 * Whether the focused control has its own use for this key: typing in a field, or pressing a button.
 * @param {KeyboardEvent} event
 */
export function belongsToControl(event) {
  if (!(event.target instanceof Element)) return false;
  if (event.target.closest("input, textarea, select")) return true;
  return ["Enter", "Space"].includes(chord(event)) && event.target.closest("button, a, summary") !== null;
}
