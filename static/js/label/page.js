/** Starts the labelling page: loads the kind's editor, and joins it to the desk, the buttons and the keys. */

import { MediaPane } from "../media/pane.js";
import { Desk } from "./desk.js";
import { keepFocusOffButtons, part } from "./elements.js";
import { FeedbackPanel } from "./feedback.js";
import { belongsToControl, chord } from "./keys.js";
import { flagDialog, guidelinePanel, keySheet } from "./panels.js";
import { render } from "./screen.js";
import { Server, asker } from "./server.js";
import { followProject } from "./status.js";

const server = new Server(JSON.parse(part("setup").textContent ?? ""));
/** @type {import("./contract.js").EditorModule} */
const kind = await import(server.setup.editor);
const feedback = new FeedbackPanel(kind);
const media = new MediaPane(part("media"));
let applied = server.setup;

/** @type {Desk} */
const desk = new Desk(server, mountEditor(), {
  render() {
    render(desk, kind);
    feedback.render(desk.quiz, server.setup);
    media.show((desk.sitting ?? desk.quiz)?.item, desk.queue, server.setup.distressing);
  },
  // The usual cause is a label that has been withdrawn.
  refused: () => refreshSettings(),
});
const refreshSettings = followProject(desk, applySettings);

/** By the id of the button that does the same. @type {Record<string, {chord: string, act: () => unknown}>} */
const COMMANDS = {
  accept: { chord: "Enter", act: () => desk.accept() },
  skip: { chord: "s", act: () => desk.skip() },
  discard: { chord: "Shift+s", act: () => desk.discard() },
  flag: { chord: "f", act: flagDialog(desk) },
  back: { chord: "b", act: () => desk.back() },
  forward: { chord: "Shift+b", act: () => desk.forward() },
  guide: { chord: "g", act: guidelinePanel(server.setup.owner) },
  keys: { chord: "Shift+/", act: keySheet(kind) },
};
// A key held down, or a double click, must not answer a post that nobody has read.
const UNREPEATABLE = [COMMANDS.accept, COMMANDS.skip, COMMANDS.discard];

function mountEditor() {
  const { labels, language, settings, searches } = server.setup;
  const ask = asker(() => server.setup.csrf);
  function onChange() {
    desk.keepDraft();
    desk.remark = "";
    desk.page.render();
  }
  return kind.mount(part("editor"), { labels, language, settings, searches, ask, onDone: () => desk.accept(), onChange });
}

function applySettings() {
  const { guideline, labels, language, settings } = server.setup;
  if (guideline !== applied.guideline) part("guidance").innerHTML = guideline;
  if (JSON.stringify([labels, language, settings]) !== JSON.stringify([applied.labels, applied.language, applied.settings]))
    desk.useEditor(mountEditor());
  applied = server.setup;
  desk.page.render();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const pressed = chord(event);
  if (event.repeat && pressed === "Enter") event.preventDefault();
  if (event.defaultPrevented || document.querySelector("dialog[open]") || belongsToControl(event)) return;
  if (desk.sitting && desk.editor.busy?.()) return void desk.editor.key(event);
  if (media.key(event)) return;
  const command = Object.values(COMMANDS).find((one) => one.chord === pressed);
  if (command) {
    event.preventDefault();
    if (!(event.repeat && UNREPEATABLE.includes(command))) command.act();
    return;
  }
  // With the focus in the guideline, the keys that scroll are left to it.
  const scrolling = event.target === part("guideline") && /^(ArrowUp|ArrowDown|Home|End|Space)$/.test(pressed);
  if (desk.sitting && !scrolling) desk.editor.key(event);
}

for (const [id, command] of Object.entries(COMMANDS)) {
  part(id).onclick = (event) => {
    if (!(event.detail > 1 && UNREPEATABLE.includes(command))) command.act();
  };
}
keepFocusOffButtons(part("desk"));
document.addEventListener("keydown", onKey);
addEventListener("pagehide", () => desk.keepDraft());
addEventListener("beforeunload", (event) => {
  if (desk.outbox.fragile) event.preventDefault();
});
desk.start();
