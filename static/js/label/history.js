/** The person's earlier answers, newest first: those given on this page, then pages of older ones as they are wanted. */

/** @import {Answered, Server} from "./server.js" */

export class History {
  /** @type {Answered[]} */
  answers = [];
  /** Whether the server has no older ones. */
  complete = false;
  #query = "";

  /** @param {Server} server */
  constructor(server) {
    this.server = server;
  }

  /** @param {number} item */
  indexOf(item) {
    return this.answers.findIndex((answered) => answered.item.id === item);
  }

  /**
   * A revised answer keeps its place. Quiz answers are left out, since they cannot be changed.
   * @param {Answered} answered
   * @param {"unshift" | "push"} atEnd
   */
  note({ item, answer, flag, revision }, atEnd = "unshift") {
    const index = this.indexOf(item.id);
    if (item.quiz || revision < (this.answers[index]?.revision ?? 0)) return;
    if (index < 0) this.answers[atEnd]({ item, answer, flag, revision });
    else this.answers[index] = { item, answer, flag, revision };
  }

  /** @param {number} item */
  forget(item) {
    this.answers = this.answers.filter((answered) => answered.item.id !== item);
    // The server may still have an earlier revision.
    this.complete = false;
    this.#query = "";
  }

  /**
   * The answer before this item's, or the newest one.
   * @param {number | undefined} item
   */
  async before(item) {
    const older = () => this.answers.at(item === undefined ? 0 : this.indexOf(item) + 1);
    while (!older() && !this.complete) {
      /** @type {{answers: (Answered & {id: number})[]}} */
      const { answers } = await this.server.get("answers", this.#query);
      for (const answered of answers) this.note(answered, "push");
      this.complete = !answers.length;
      this.#query = `?before=${answers.at(-1)?.id}`;
    }
    return older();
  }
}
