/** What a kind's editor module provides. The labelling page and adjudication know nothing else about it. */

/** @typedef {Record<string, any>} Answer The kind's own JSON. */
/** @typedef {{code: string, name: string, key: string}} Label */

/**
 * @typedef {object} Options
 * @property {Label[]} labels
 * @property {string} language
 * @property {() => void} [onChange] Called after each edit, undo and redo.
 * @property {boolean} [readOnly] Draws answers, with no controls.
 */

/**
 * @typedef {object} Showing
 * @property {string} text
 * @property {Answer | null} answer Null for nothing marked.
 * @property {Answer | null} [suggestion] What `answer` shares with this looks suggested until it is touched.
 * @property {Answer | null} [against] What `answer` does not share with this is pointed out.
 */

/**
 * @typedef {object} Editor
 * @property {(showing: Showing) => void} show Puts a post up, and forgets what could be undone.
 * @property {() => Answer} answer
 * @property {(event: KeyboardEvent) => boolean} key Handles a keydown, and says whether it used it.
 * @property {() => void} focus
 * @property {() => void} destroy
 */

/**
 * @typedef {object} EditorModule
 * @property {(root: HTMLElement, options: Options) => Editor} mount
 * @property {[keys: string[], meaning: string][]} KEYS For the key sheet.
 * @property {(suggestion: Answer) => string} describeSuggestion One sentence.
 * @property {(answer: Answer | null, key: Answer, labels: Label[]) => string[]} differences A sentence for each.
 */

export {};
