/** The link editor. `label/contract.js` says what it offers a page. */

import { gettext, pgettext } from "/static/js/i18n.js";
import { element, keepFocusOffButtons } from "/static/js/label/elements.js";
import { belongsToControl, chord } from "/static/js/label/keys.js";
import { aimOn } from "./aiming.js";
import { Chart } from "./chart.js";
import { Contexts } from "./contexts.js";
import { control } from "/static/js/label/controls.js";
import { FixingPane } from "./fixing.js";
import { Judgements } from "./judgements.js";
import { Linking } from "./linking.js";
import { Lookout } from "./lookout.js";
import { namesakesPane, promised, reach } from "./namesakes.js";
import { PinPane } from "./pin.js";
import { PlacesPane } from "./places.js";
import { Post } from "./post.js";
import { reasonsPane } from "./reasons.js";
import { Search } from "./search.js";
import { mountViewer } from "./viewer.js";
import { sharingOf, statementOf } from "./wording.js";

export { overview } from "./viewer.js";
export { KEYS, NOUN, UNAIDED, describeSuggestion, differences } from "./wording.js";

/** @import {Editor, Options, Showing} from "/static/js/label/contract.js" */
/** @import {Bench, Pane} from "./bench.js" */

const NEEDED = gettext("Pick a place with a digit, search with /, drop a pin with P, or press X if it is unlinkable.");
/** @type {Record<string, string>} */
const ALIASES = { "Ctrl+z": "z", "Ctrl+Shift+z": "Shift+z", "Ctrl+y": "Shift+z", "Shift+=": "=" };

/**
 * @param {HTMLElement} root
 * @param {Options} options
 * @returns {Editor}
 */
export function mount(root, options) {
  const { ask, searches = {}, onChange } = options;
  if (options.readOnly || !ask) return mountViewer(root, options);

  const contexts = new Contexts(ask, render);
  const search = new Search(ask, searches, render);
  /** @type {Bench} */
  const bench = {
    options,
    topic: { text: "" },
    linking: new Linking({ text: "", answer: null }, changed),
    get context() {
      return contexts.current?.context ?? null;
    },
    get trouble() {
      return contexts.current?.trouble ?? "";
    },
    chart: new Chart({ keyboard: false, zoomControl: false }),
    render,
    focus: () => whole.focus({ preventScroll: true }),
    leave: () => open(places),
    complain(text) {
      complaint = text;
      render();
    },
  };
  const post = new Post(options);
  const places = new PlacesPane(bench, search);
  const [reasons, namesakes, pin] = [reasonsPane(bench), namesakesPane(bench), new PinPane(bench)];
  const fixing = new FixingPane(bench, (words) => places.find(words));
  const lookout = new Lookout(bench, places);
  const judgements = new Judgements(bench);
  /** @type {Pane} */
  let pane = places;
  let complaint = "";

  const sharing = element("span", "");
  const share = Object.assign(control(sharing, "L", toggleSharing, "quiet small share"), { role: "checkbox" });
  const undo = control(gettext("Undo"), "Z", () => travel("undo"));
  const redo = control(gettext("Redo"), "Shift Z", () => travel("redo"));
  const online = control(gettext("Online"), "I", () => places.searchOnline(), "small");
  const doors = new Map([
    door(pin, pgettext("verb", "Pin"), "P", "small choice"),
    door(reasons, gettext("Unlinkable"), "X", "small choice"),
    door(namesakes, pgettext("verb", "View"), "V", "quiet small choice"),
  ]);
  const [toPin, toReasons, toNamesakes] = doors.values();
  const fixes = [
    control(gettext("Fix mention"), "M", () => open(fixing)),
    control(gettext("Add missed"), "A", () => open(fixing)),
  ];
  const verdict = Object.assign(element("p", "verdict"), { role: "status" });
  const box = element("label", "search", places.field, element("kbd", "", "/"));
  const panes = [places, reasons, namesakes, pin];
  const whole = element(
    "div",
    "links",
    post.element,
    element(
      "div",
      "chooser",
      element("div", "finding", box, ...(searches.online ? [online] : []), toPin, toReasons),
      ...panes.map((each) => each.element),
    ),
    lookout.element,
    fixing.element,
    element("div", "summary", verdict, judgements.confidence),
    judgements.usefulness,
    element("div", "extras", share, toNamesakes, element("span", "gap"), ...fixes, undo, redo),
  );
  // As an application, so that a screen reader passes the digits and letters on.
  Object.assign(whole, { tabIndex: 0, role: "application", ariaLabel: gettext("Link the mention") });
  keepFocusOffButtons(whole);
  bench.chart.map.on("click", ({ latlng }) => pane === pin && pin.put(latlng));
  // In the pin's own pane it only moves the pin, whose name is still being typed.
  aimOn(bench.chart.map, (latlng) => {
    if (pane === pin) return pin.put(latlng);
    bench.focus();
    bench.leave();
    pin.dropAt(latlng);
  });
  root.replaceChildren(whole);

  /**
   * @param {Pane} to
   * @param {string} name
   * @param {string} keys
   * @param {string} className
   * @returns {[Pane, HTMLButtonElement]}
   */
  function door(to, name, keys, className) {
    function toggle() {
      bench.focus();
      open(pane === to ? places : to);
    }
    return [to, control(name, keys, toggle, className)];
  }

  /** @param {Pane} next */
  function open(next) {
    if (next === pane) return;
    pane = next;
    complaint = "";
    reveal();
    pane.open?.();
    render();
  }

  function reveal() {
    for (const each of [...panes, fixing]) each.element.hidden = each !== pane;
    for (const [to, button] of doors) button.ariaPressed = String(to === pane);
    whole.classList.toggle("placing", pane === pin);
    whole.classList.toggle("busy", !!pane.capture);
  }

  /** @param {Showing} showing */
  function show(showing) {
    // Or the next item's keys would be typed into a field.
    if (whole.contains(document.activeElement)) bench.focus();
    bench.topic = showing;
    bench.linking = new Linking(showing, changed);
    search.item = showing.id;
    search.clear();
    places.field.value = complaint = "";
    lookout.reset();
    contexts.open(showing);
    pane = bench.linking.link.reason && !bench.linking.suggested ? reasons : places;
    reveal();
    render();
  }

  /** @param {"undo" | "redo"} way */
  function travel(way) {
    const before = bench.linking.link.mention.text;
    bench.linking[way]();
    // Or a digit would pick among places found for words that are no longer the mention's.
    const { text } = bench.linking.link.mention;
    if (text !== before) places.find(text === bench.topic.subject?.text ? "" : text);
  }

  function changed() {
    complaint = "";
    render();
    onChange?.();
  }

  function render() {
    const { context, linking, topic } = bench;
    const { link, settled, suggested } = linking;
    // The post is hidden behind the span editor, and marks cannot be placed on what has no size.
    if (pane !== fixing) post.show(topic.text, link.mention, link.added, context?.thread);
    post.underline(context?.others ?? []);
    judgements.render();
    pane.render();
    lookout.render(pane === pin ? pin.spot : undefined);

    const said = complaint || statementOf(link, context?.area);
    if (verdict.textContent !== said) verdict.textContent = verdict.title = said;
    verdict.dataset.state = complaint ? "lacking" : !settled ? "open" : suggested ? "suggested" : "chosen";
    sharing.textContent = sharingOf(link, context && reach(bench));
    share.disabled = reworded();
    share.ariaChecked = String(!!link.share && !reworded());
    share.title = reworded() ? gettext("A link for other words says nothing of this name's other mentions.") : "";
    undo.disabled = !linking.past.length;
    redo.disabled = !linking.future.length;
  }

  function reworded() {
    const [now, before] = [bench.linking.link.mention, bench.topic.subject].map((span) => {
      return span?.text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
    });
    return now !== before;
  }

  function toggleSharing() {
    bench.linking.edit({ share: bench.linking.link.share ? null : { except: [] } });
  }

  function conclude() {
    if (pane.finish && !pane.finish()) return null;
    if (bench.linking.settled) return { ...bench.linking.link, features: judgements.given, share: promised(bench) };
    bench.complain(NEEDED);
    return null;
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    if (belongsToControl(event)) return false;
    const pressed = ALIASES[chord(event)] ?? chord(event);
    const own = pane.commands()[pressed];
    if (!own && pane.capture) return pane.capture(event);
    /** @type {Record<string, () => void>} */
    const general = {
      ...lookout.commands(),
      "/": () => places.startSearch(),
      ...(pane !== places && { Escape: bench.leave }),
    };
    // Every other key presses the button that it is written on.
    const button = [...whole.querySelectorAll("button:not(.option, .pane *)")].find(
      (each) => each.ariaKeyShortcuts?.toLowerCase() === pressed.toLowerCase(),
    );
    // A held key must not send a search to another host again and again.
    const press = button instanceof HTMLElement && !(event.repeat && button === online) ? () => button.click() : null;
    const command = own ?? general[pressed] ?? press;
    if (!command) return false;
    event.preventDefault();
    command();
    return true;
  }

  return {
    show,
    key,
    conclude,
    focus: bench.focus,
    answer: () => bench.linking.link,
    prepare: (topic) => contexts.prepare(topic),
    busy: () => !!pane.capture,
    destroy() {
      contexts.close();
      search.clear();
      for (const part of [post.view, fixing.editor, bench.chart]) part.destroy();
      whole.remove();
    },
  };
}
