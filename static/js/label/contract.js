/** What a kind's editor module provides. The labelling page and adjudication know nothing else about it. */

/** @typedef {Record<string, any>} Answer The kind's own JSON. */
/** @typedef {{code: string, name: string, key: string, description?: string, bearing?: string}} Label */
/** @typedef {{start: number, end: number, text: string, type: string}} Subject */
/**
 * Sends a GET, or a POST if there is content. It fails with an `Outage` whose message can be shown.
 * @typedef {(address: string, content?: object) => Promise<any>} Ask
 */

/**
 * What an answer is about.
 * @typedef {object} Topic
 * @property {string} text
 * @property {number} [id] The item's.
 * @property {import("../media/gallery.js").Medium[]} [media] The page shows these, not the editor.
 * @property {Subject | null} [subject] The part of the post, where it is not the whole.
 * @property {string} [context] The address of whatever else the editor shows.
 * @property {string} [why] The address at which its suggestion is explained.
 * @property {Answer | null} [suggestion] What `answer` shares with this looks suggested until it is touched.
 */

/**
 * @typedef {object} Options
 * @property {Label[]} labels
 * @property {string} language
 * @property {Record<string, any>} [settings] The value of each of the kind's options.
 * @property {{offline?: string, online?: string}} [searches] Where to search for places.
 * @property {Ask} [ask]
 * @property {() => void} [onChange] Called after each edit, undo and redo.
 * @property {() => void} [onDone] Sends the answer as it stands, for an editor in which one key answers.
 * @property {boolean} [readOnly] Draws answers, with no controls.
 */

/**
 * `answer` is null for nothing marked. What it does not share with `against` is pointed out.
 * @typedef {Topic & {answer: Answer | null, against?: Answer | null}} Showing
 */

/**
 * @typedef {object} Editor
 * @property {(showing: Showing) => void} show Puts a post up, and forgets what could be undone.
 * @property {() => Answer} answer As it stands, finished or not. Only an edit changes it.
 * @property {() => Answer | null} [conclude] The answer to send; or null, once the editor has said what it lacks.
 * @property {(topic: Topic) => void} [prepare] Fetches what a coming item needs.
 * @property {() => boolean} [busy] While true, the editor has every key, the page's too.
 * @property {(event: KeyboardEvent) => boolean} key Handles a keydown, and says whether it used it.
 * @property {() => void} focus
 * @property {() => void} destroy
 */

/**
 * @typedef {object} EditorModule
 * @property {(root: HTMLElement, options: Options) => Editor} mount
 * @property {[keys: string[], meaning: string][]} KEYS For the key sheet.
 * @property {{decided: (items: number) => string, skipped: string}} [NOUN] The sentences that name an item, where it is
 *   not a post. `decided` leaves places for the counts `decided` and `items`.
 * @property {string} UNAIDED One sentence, for an item with no suggestion.
 * @property {(root: HTMLElement, answers: Answer[], topic: Topic, options: Options) => void} [overview] Draws rival
 *   answers together, for review.
 * @property {(suggestion: Answer, labels: Label[]) => string} describeSuggestion One sentence.
 * @property {(answer: Answer | null, key: Answer, labels: Label[]) => string[]} differences A sentence for each.
 */

/**
 * @param {Editor} editor
 * @returns {Answer | null} Null if it cannot be sent yet.
 */
export function concluded(editor) {
  return editor.conclude ? editor.conclude() : editor.answer();
}
