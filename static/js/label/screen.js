/** Shows the desk's state in the page's template. */

import { part, write } from "./elements.js";
import { SignedOut } from "./server.js";

/** @import {EditorModule} from "./contract.js" */
/** @import {Desk} from "./desk.js" */

const NUMBER = new Intl.NumberFormat("en");

/**
 * @param {Desk} desk
 * @param {EditorModule} kind
 */
export function render(desk, kind) {
  renderBench(desk, kind);
  renderActions(desk);
  renderProgress(desk);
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
  say("flagged", sitting?.flag ? `Flagged: ${sitting.flag}` : "");
}

/** @param {Desk} desk */
function whyEmpty({ courier, outbox, waiting }) {
  if (courier.trouble) return "The next post comes as soon as the server answers.";
  return waiting && !outbox.pending().length ? waiting : "Fetching the next one…";
}

/** @param {Desk} desk */
function occasion({ sitting, quiz, history }) {
  if (sitting?.source === "returned") return "Not saved";
  if (sitting?.source === "history") return `${history.indexOf(sitting.item.id) + 1} back`;
  return quiz || sitting?.item.quiz ? "Quiz" : "";
}

/**
 * @param {Desk} desk
 * @param {EditorModule} kind
 */
function about({ sitting, quiz, edited, server }, kind) {
  if (quiz) return quiz.feedback ? "" : "Checking your answer…";
  if (!sitting) return "";
  if (sitting.source === "returned") return "Correct this answer, and accept it again.";
  if (sitting.source === "history") {
    if (edited) return "Changed, but not submitted. Enter saves it.";
    return sitting.answer ? "Your earlier answer." : `You skipped this ${server.setup.noun}.`;
  }
  const { suggestion, quiz: marked } = sitting.item;
  const offer = suggestion ? kind.describeSuggestion(suggestion) : kind.UNAIDED;
  return marked ? `${offer} You will see the key next.` : offer;
}

/** @param {Desk} desk */
function renderActions(desk) {
  const { sitting, quiz } = desk;
  const earlier = sitting?.source === "history";
  const enabled = { back: !quiz, forward: earlier, flag: sitting, skip: sitting, accept: sitting || quiz?.feedback };
  for (const [id, on] of Object.entries(enabled)) part(id).toggleAttribute("disabled", !on);
  const revising = desk.edited || !sitting?.answer;
  write("verb", quiz ? "Go on" : !earlier ? "Accept" : revising ? "Save change" : "Keep");
}

/** @param {Desk} desk */
function renderProgress({ progress, server }) {
  if (!progress) return;
  write("mine", `${count(progress.mine, "answer")} by you`);
  write("decided", `${NUMBER.format(progress.decided)} of ${count(progress.items, server.setup.noun)} decided`);
  Object.assign(part("progress"), { max: progress.items || 1, value: progress.decided });
}

/** @param {Desk} desk */
function renderSaving({ outbox, courier: { trouble }, sitting }) {
  const returned = outbox.returned.all();
  const unsent = outbox.pending().length;
  const unsaved = unsent + returned.length;
  write("saving", unsaved ? `${count(unsaved, "answer")} not saved` : "All saved");
  part("saving").className = `badge ${returned.length ? "error" : unsent && trouble ? "warning" : "plain"}`;

  const kept = outbox.fragile
    ? "Keep this page open: the browser could not store your answers."
    : "Your answers are kept in this browser, and sent as soon as they can be.";
  part("trouble").hidden = !trouble;
  write("cause", trouble ? `${trouble.message} ${unsent ? kept : "Trying again."}` : "");
  part("sign-in").hidden = !(trouble instanceof SignedOut);

  const reason =
    sitting?.reason ?? (returned.length ? "An answer was refused. It comes back next, for you to correct." : "");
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

/**
 * @param {number} number
 * @param {string} noun
 */
function count(number, noun) {
  return `${NUMBER.format(number)} ${noun}${number === 1 ? "" : "s"}`;
}
