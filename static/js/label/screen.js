/** Shows the desk's state in the page's template. */

import { gettext, interpolate, ngettext } from "../i18n.js";
import { part, write } from "./elements.js";
import { SignedOut } from "./server.js";

/** @import {EditorModule} from "./contract.js" */
/** @import {Desk} from "./desk.js" */

/** @type {NonNullable<EditorModule["NOUN"]>} */
const POST = {
  decided: (items) =>
    ngettext("%(decided)s of %(items)s post decided", "%(decided)s of %(items)s posts decided", items),
  skipped: gettext("You skipped this post."),
};

/**
 * @param {Desk} desk
 * @param {EditorModule} kind
 */
export function render(desk, kind) {
  renderBench(desk, kind);
  renderActions(desk);
  renderProgress(desk, kind);
  renderSaving(desk);
}

/**
 * @param {Desk} desk
 * @param {EditorModule} kind
 */
function renderBench(desk, kind) {
  const { sitting, quiz } = desk;
  const editing = sitting !== null && !quiz;
  const resumed = editing && (part("editor").hidden || part("editor").inert);
  part("editor").hidden = !editing && !(quiz && !quiz.feedback);
  part("editor").inert = !editing;
  part("waiting").hidden = editing || quiz !== null;
  if (resumed && document.activeElement === document.body) desk.editor.focus();

  write("why", whyEmpty(desk));
  say("occasion", occasion(desk));
  write("about", desk.remark || about(desk, kind));
  part("about").classList.toggle("unaided", sitting?.source === "queue" && !sitting.item.suggestion);
  say("flagged", sitting?.flag ? interpolate(gettext("Flagged: %(comment)s"), { comment: sitting.flag }) : "");
}

/** @param {Desk} desk */
function whyEmpty({ courier, outbox, waiting }) {
  if (courier.trouble) return gettext("The next post comes as soon as the server answers.");
  return waiting && !outbox.pending().length ? waiting : gettext("Fetching the next one…");
}

/** @param {Desk} desk */
function occasion({ sitting, quiz, history }) {
  if (sitting?.source === "returned") return gettext("Not saved");
  if (sitting?.source === "history")
    return interpolate(gettext("%(steps)s back"), { steps: history.indexOf(sitting.item.id) + 1 });
  return quiz || sitting?.item.quiz ? gettext("Quiz") : "";
}

/**
 * @param {Desk} desk
 * @param {EditorModule} kind
 */
function about({ sitting, quiz, edited, server }, kind) {
  if (quiz) return quiz.feedback ? "" : gettext("Checking your answer…");
  if (!sitting) return "";
  if (sitting.source === "returned") return gettext("Correct this answer, and accept it again.");
  if (sitting.source === "history") {
    if (edited) return gettext("Changed, but not submitted. Enter saves it.");
    return sitting.answer ? gettext("Your earlier answer.") : (kind.NOUN ?? POST).skipped;
  }
  const { suggestion, quiz: marked } = sitting.item;
  const offer = suggestion ? kind.describeSuggestion(suggestion, server.setup.labels) : kind.UNAIDED;
  return marked ? [offer, gettext("You will see the key next.")].join(" ") : offer;
}

/** @param {Desk} desk */
function renderActions(desk) {
  const { sitting, quiz } = desk;
  const earlier = sitting?.source === "history";
  const enabled = { back: !quiz, forward: earlier, flag: sitting, skip: sitting, accept: sitting || quiz?.feedback };
  for (const [id, on] of Object.entries(enabled)) part(id).toggleAttribute("disabled", !on);
  const revising = desk.edited || !sitting?.answer;
  write(
    "verb",
    quiz ? gettext("Go on") : !earlier ? gettext("Accept") : revising ? gettext("Save change") : gettext("Keep"),
  );
}

/**
 * @param {Desk} desk
 * @param {EditorModule} kind
 */
function renderProgress({ progress }, { NOUN = POST }) {
  if (!progress) return;
  write("mine", interpolate(ngettext("%(mine)s answer by you", "%(mine)s answers by you", progress.mine), progress));
  write("decided", interpolate(NOUN.decided(progress.items), progress));
  Object.assign(part("progress"), { max: progress.items || 1, value: progress.decided });
}

/** @param {Desk} desk */
function renderSaving({ outbox, courier: { trouble }, sitting }) {
  const returned = outbox.returned.all();
  const unsent = outbox.pending().length;
  const unsaved = unsent + returned.length;
  write(
    "saving",
    unsaved
      ? interpolate(ngettext("%(unsaved)s answer not saved", "%(unsaved)s answers not saved", unsaved), { unsaved })
      : gettext("All saved"),
  );
  part("saving").className = `badge ${returned.length ? "error" : unsent && trouble ? "warning" : "plain"}`;

  const kept = outbox.fragile
    ? gettext("Keep this page open: the browser could not store your answers.")
    : gettext("Your answers are kept in this browser, and sent as soon as they can be.");
  part("trouble").hidden = !trouble;
  write("cause", trouble ? [trouble.message, unsent ? kept : gettext("Trying again.")].join(" ") : "");
  part("sign-in").hidden = !(trouble instanceof SignedOut);

  const reason =
    sitting?.reason ??
    (returned.length ? gettext("An answer was refused. It comes back next, for you to correct.") : "");
  part("refusal").hidden = !reason;
  write("reason", reason);
  part("discard").hidden = sitting?.source !== "returned";
}

/**
 * @param {string} id
 * @param {string} text Empty to hide the part.
 */
function say(id, text) {
  write(id, text);
  part(id).hidden = !text;
}
