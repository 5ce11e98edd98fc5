/** The grid: deals a screen of cards, takes changes by key or click, and confirms them all in one request. */

import { Choices } from "../choices.js";
import { gettext, interpolate } from "../i18n.js";
import { keepFocusOffButtons, part, write } from "../label/elements.js";
import { belongsToControl, chord } from "../label/keys.js";
import { Outage, Refusal, Server, SignedOut } from "../label/server.js";
import { Stopwatch } from "../label/stopwatch.js";
import { toggleVeil } from "../media/veil.js";
import { Card } from "./card.js";

/** @import {Hand} from "../label/server.js" */

// A second press of Enter must not confirm a screen that nobody has read.
const GLANCE = 700;
const RETRY = 2000;

const server = new Server(JSON.parse(part("setup").textContent ?? ""));
const stopwatch = new Stopwatch(() => {});
const confirmButton = /** @type {HTMLButtonElement} */ (part("confirm"));
const choices = new Choices(server.setup.labels, (code) => edit((card) => card.choose(code)));
/** @type {Card[]} */
let cards = [];
let place = 0;
/** While a request is out the cards cannot change, since the server may already have them. */
let sending = false;

/** @param {(card: Card) => void} change */
function edit(change) {
  if (sending || !cards.length) return;
  change(cards[place]);
  render();
}

/** @param {number} wanted */
function select(wanted) {
  if (wanted < 0 || wanted >= cards.length) return;
  place = wanted;
  cards[place].element.scrollIntoView({ block: "nearest" });
  render();
}

function render() {
  cards.forEach((card, index) => (card.element.ariaSelected = String(index === place)));
  part("cards").hidden = part("controls").hidden = !cards.length;
  part("waiting").hidden = cards.length > 0;
  part("cards").classList.toggle("sending", sending);
  if (!cards.length) return;
  const { chosen, suggested, changed, rejected, element } = cards[place];
  part("cards").setAttribute("aria-activedescendant", element.id);
  choices.show(rejected ? [] : chosen, changed ? [] : suggested);
  const kept = cards.filter((card) => !card.rejected).length;
  const verb = kept === cards.length ? gettext("Confirm all %(all)s") : gettext("Confirm %(kept)s of %(all)s");
  write("verb", interpolate(verb, { kept, all: cards.length }));
}

/** @param {Hand} hand */
function show({ items, waiting, progress }) {
  cards = items.map((item) => new Card(item, server.setup)).sort((one, other) => one.group - other.group);
  cards.forEach((card, index) => (card.element.onclick = () => select(index)));
  part("cards").replaceChildren(...cards.map((card) => card.element));
  place = 0;
  write("why", waiting);
  write("progress", interpolate(gettext("%(mine)s by you · %(decided)s of %(items)s decided"), progress));
  stopwatch.restart(0);
  scrollTo(0, 0);
}

/** Sends what is on the screen, if anything, until the server has it. */
async function send() {
  if (sending) return;
  sending = confirmButton.disabled = true;
  render();
  const kept = cards.filter((card) => !card.rejected);
  const seconds = stopwatch.seconds / (kept.length || 1);
  const content = {
    answers: kept.map(({ key, item, chosen }) => ({ key, item: item.id, answer: { labels: chosen }, seconds })),
    rejected: cards.filter((card) => card.rejected).map((card) => card.item.id),
  };
  for (;;) {
    try {
      show(await server.post("grid", content));
      say(kept.length ? interpolate(gettext("%(count)s saved"), { count: kept.length }) : "");
      break;
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Outage)) throw error;
      const next =
        error instanceof Refusal ? gettext("Set that post aside, or reload the page.") : gettext("Trying again.");
      say([gettext("Not saved."), error.message, next].join(" "), error);
      write("why", error.message);
      if (error instanceof Refusal) break;
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
  }
  sending = false;
  render();
  part("cards").focus({ preventScroll: true });
  setTimeout(() => (confirmButton.disabled = sending), GLANCE);
}

/**
 * @param {string} text
 * @param {Error} [trouble]
 */
function say(text, trouble) {
  write("saving", text);
  part("saving").classList.toggle("trouble", Boolean(trouble));
  part("sign-in").hidden = !(trouble instanceof SignedOut);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (document.querySelector("dialog[open]") || belongsToControl(event) || choices.key(event)) return;
  const { gridTemplateColumns, direction } = getComputedStyle(part("cards"));
  const [columns, right] = [gridTemplateColumns.split(" ").length, direction === "rtl" ? -1 : 1];
  /** @type {Record<string, () => unknown>} */
  const commands = {
    ArrowLeft: () => select(place - right),
    ArrowRight: () => select(place + right),
    ArrowUp: () => select(place - columns),
    ArrowDown: () => select(place + columns),
    x: () => event.repeat || part("reject").click(),
    Enter: () => event.repeat || confirmButton.click(),
    "Shift+v": toggleVeil,
  };
  const command = commands[chord(event)];
  if (!command) return;
  event.preventDefault();
  command();
}

part("labels").append(choices.element);
part("reject").onclick = () => edit((card) => card.toggleRejection());
confirmButton.onclick = send;
keepFocusOffButtons(part("controls"));
document.addEventListener("keydown", onKey);
for (const topic of ["model", "members"]) document.body.addEventListener(`live-${topic}`, () => cards.length || send());
addEventListener("beforeunload", (event) => {
  if (cards.some((card) => sending || card.changed)) event.preventDefault();
});
send();
