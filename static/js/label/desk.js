/** Decides what is on the screen: the post in hand, an earlier answer, a refused one, a quiz's key, or nothing. */

import { gettext, interpolate } from "../i18n.js";
import { concluded } from "./contract.js";
import { Courier } from "./courier.js";
import { Drafts } from "./drafts.js";
import { History } from "./history.js";
import { Outbox } from "./outbox.js";
import { Outage } from "./server.js";
import { Stopwatch } from "./stopwatch.js";

/** @import {Answer, Editor} from "./contract.js" */
/** @import {Entry} from "./outbox.js" */
/** @import {Answered, Feedback, Hand, Item, Progress, Receipt, Server} from "./server.js" */

/**
 * What is being edited. `revision` is the one that the server has, and 0 for a post not yet answered.
 * @typedef {Answered & {source: "queue" | "history" | "returned", reason?: string}} Sitting
 */

export class Desk {
  /** Posts handed to the person and not yet answered. @type {Item[]} */
  queue = [];
  /** @type {Sitting | null} */
  sitting = null;
  /** A quiz answer, first without its feedback and then with it. @type {(Answered & {feedback?: Feedback}) | null} */
  quiz = null;
  /** @type {Progress | null} */
  progress = null;
  /** Why the queue is empty. */
  waiting = "";
  /** Why the last step back went nowhere. */
  remark = "";
  /** The sitting's answer before any edit, as JSON. */
  #untouched = "";

  /**
   * @param {Server} server
   * @param {Editor} editor
   * @param {{render: () => void, refused: () => void}} page
   */
  constructor(server, editor, page) {
    this.server = server;
    this.editor = editor;
    this.page = page;
    this.outbox = new Outbox(server.setup.owner);
    this.drafts = new Drafts(server.setup.owner);
    this.history = new History(server);
    this.stopwatch = new Stopwatch(() => this.#renewHolds());
    this.courier = new Courier(server, this.outbox, {
      stored: (entry, receipt) => this.#stored(entry, receipt),
      refused: (entry) => this.#refused(entry),
      dealt: (hand) => this.#dealt(hand),
      changed: page.render,
    });
  }

  start() {
    for (const entry of this.outbox.pending()) this.history.note(entry);
    this.outbox.unsent.watch((entry) => (entry ? this.#answered(entry) : this.page.render()));
    this.outbox.returned.watch(this.page.render);
    this.#moveOn();
    this.courier.fetchItems();
  }

  get edited() {
    return this.sitting !== null && JSON.stringify(this.editor.answer()) !== this.#untouched;
  }

  /** @param {string} [flag] */
  accept(flag) {
    if (this.quiz?.feedback) {
      this.quiz = null;
      return this.#moveOn();
    }
    const answer = this.sitting && concluded(this.editor);
    if (answer) this.#submit(answer, flag);
  }

  /** @param {string} [flag] */
  skip(flag) {
    this.#submit(null, flag);
  }

  /** Gives up an answer that the server will not take. */
  discard() {
    if (this.sitting?.source !== "returned") return;
    this.outbox.returned.remove(this.sitting.item.id);
    this.drafts.drop(this.sitting.item.id);
    this.#moveOn();
    this.courier.fetchItems();
  }

  async back() {
    const from = this.sitting;
    if (this.quiz) return;
    try {
      const earlier = await this.history.before(from?.source === "history" ? from.item.id : undefined);
      if (this.sitting !== from || this.quiz) return;
      this.keepDraft();
      if (earlier) return this.#open({ ...earlier, source: "history" });
      this.remark = gettext("You have no earlier answer.");
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      this.remark = interpolate(gettext("Your earlier answers could not be fetched. %(cause)s"), {
        cause: error.message,
      });
    }
    this.page.render();
  }

  forward() {
    if (this.sitting?.source !== "history") return;
    this.keepDraft();
    const later = this.history.answers[this.history.indexOf(this.sitting.item.id) - 1];
    if (later) this.#open({ ...later, source: "history" });
    else this.#moveOn();
  }

  keepDraft() {
    const { sitting, edited } = this;
    if (!sitting) return;
    if (!edited && sitting.source === "history") this.drafts.drop(sitting.item.id);
    else this.drafts.keep(sitting, { answer: edited ? this.editor.answer() : null, seconds: this.stopwatch.seconds });
  }

  /** @param {Editor} editor Takes over from the present one, edits and all. */
  useEditor(editor) {
    this.keepDraft();
    this.editor.destroy();
    this.editor = editor;
    this.#open(this.sitting);
  }

  /**
   * @param {Answer | null} answer
   * @param {string | undefined} comment
   */
  #submit(answer, comment) {
    if (!this.sitting) return;
    const { item, source, revision } = this.sitting;
    const flag = comment ?? this.sitting.flag;
    const sameAnswer = this.sitting.answer ? answer !== null && !this.edited : answer === null;
    if (source === "history" && sameAnswer && flag === this.sitting.flag) {
      this.drafts.drop(item.id);
      return this.#moveOn();
    }
    const answered = { item, answer, flag, revision: revision + 1 };
    this.outbox.add(answered, this.stopwatch.seconds);
    if (item.quiz) this.quiz = answered;
    this.#answered(answered);
  }

  /** @param {Answered} answered By this tab or by another. */
  #answered(answered) {
    const { id } = answered.item;
    this.history.note(answered);
    this.drafts.drop(id);
    this.queue = this.queue.filter((item) => item.id !== id);
    this.courier.answered(id);
    if (this.sitting?.item.id === id) this.#moveOn();
    else this.page.render();
  }

  /**
   * @param {Entry} entry
   * @param {Receipt} receipt
   */
  #stored(entry, { saved, feedback }) {
    const known = this.history.answers[this.history.indexOf(entry.item.id)]?.revision ?? entry.revision;
    if (saved.revision > known) {
      const reason = gettext(
        "You have since changed this answer in another browser. Accept again to replace that with this.",
      );
      this.outbox.giveBack({ ...entry, revision: saved.revision + 1 }, reason);
    }
    this.history.note(saved);
    if (this.quiz?.item.id === entry.item.id) this.quiz = feedback ? { ...saved, feedback } : null;
    // After a reload, the feedback that was being waited for.
    else if (feedback && !this.sitting) this.quiz ??= { ...saved, feedback };
  }

  /** @param {Entry} entry */
  #refused({ item }) {
    if (this.outbox.returned.get(item.id)) this.history.forget(item.id);
    if (this.quiz?.item.id === item.id) this.quiz = null;
    if (!this.sitting || (this.sitting.item.id === item.id && !this.edited)) this.#moveOn();
    this.page.refused();
  }

  /** @param {Hand} hand */
  #dealt({ items, waiting, progress }) {
    this.waiting = waiting;
    this.progress = progress;
    const shown = this.sitting?.source === "queue" ? this.sitting.item : null;
    if (!shown) {
      this.queue = items;
      if (!this.sitting) this.#moveOn();
      return this.#prepare();
    }
    // The post on screen stays even if its hold has lapsed: a late answer is still kept.
    const again = items.find((item) => item.id === shown.id) ?? shown;
    this.queue = [again, ...items.filter((item) => item !== again)];
    // Handed out anew, it may have another suggestion, and the server takes that for the one that was seen.
    if (JSON.stringify([again.text, again.suggestion]) !== JSON.stringify([shown.text, shown.suggestion])) {
      this.keepDraft();
      this.#open(firstSitting(again));
    }
    this.#prepare();
  }

  #prepare() {
    for (const item of this.queue) this.editor.prepare?.(item);
  }

  #moveOn() {
    const [returned] = this.outbox.returned.all().sort((a, b) => a.order - b.order);
    if (this.quiz) this.#open(null);
    else if (returned)
      this.#open({ ...returned, revision: returned.revision - 1, source: "returned" }, returned.seconds);
    else this.#open(this.queue.length ? firstSitting(this.queue[0]) : null);
  }

  /**
   * @param {Sitting | null} sitting
   * @param {number} seconds Spent on it, and not yet reported.
   */
  #open(sitting, seconds = 0) {
    this.sitting = sitting;
    this.remark = "";
    if (sitting) {
      const { item } = sitting;
      const suggestion = sitting.answer ? null : item.suggestion;
      const draft = this.drafts.find(sitting);
      this.editor.show({ ...item, answer: sitting.answer ?? suggestion, suggestion });
      this.#untouched = JSON.stringify(this.editor.answer());
      if (draft?.answer) this.editor.show({ ...item, answer: draft.answer, suggestion });
      this.stopwatch.restart(draft?.seconds ?? seconds);
    }
    this.page.render();
  }

  /** Only signs of life renew holds, so those of someone who has left lapse and go to others. */
  #renewHolds() {
    const due = Date.now() - this.courier.dealtAt > (this.server.setup.holdMinutes * 60_000) / 3;
    if (!due || this.courier.trouble) return;
    this.courier.dealtAt = Date.now();
    this.courier.fetchItems();
  }
}

/**
 * @param {Item} item
 * @returns {Sitting}
 */
function firstSitting(item) {
  return { item, answer: null, flag: "", revision: 0, source: "queue" };
}
