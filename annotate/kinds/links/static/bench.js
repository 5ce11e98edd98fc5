/** What the editor's parts share. */

/** @import {Options, Topic} from "/static/js/label/contract.js" */
/** @import {Chart, Scene} from "./chart.js" */
/** @import {Context} from "./contexts.js" */
/** @import {Linking} from "./linking.js" */

/**
 * @typedef {object} Bench
 * @property {Options} options
 * @property {Topic} topic
 * @property {Linking} linking
 * @property {Context | null} context
 * @property {string} trouble Why there is no context.
 * @property {Chart} chart
 * @property {() => void} render
 * @property {() => void} focus Takes the keys back from a field.
 * @property {() => void} leave Closes whatever is open, and shows the places again.
 * @property {(complaint: string) => void} complain
 */

/**
 * What stands beside the map. One is open at a time.
 * @typedef {object} Pane
 * @property {HTMLElement} element
 * @property {() => void} [open]
 * @property {() => void} render
 * @property {() => Record<string, () => void>} commands By chord.
 * @property {(event: KeyboardEvent) => boolean} [capture] Has every key that is not among its commands.
 * @property {() => boolean} [finish] Puts its work into the answer, or says why it cannot.
 */

export {};
