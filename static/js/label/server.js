/** Calls the API, and tells an answer that was refused from one that should be sent again. */

import { gettext, interpolate } from "../i18n.js";

/** @import {Answer, Ask, Label, Options, Topic} from "./contract.js" */

/**
 * @typedef {object} Setup
 * @property {string} owner Names this installation, project and person.
 * @property {string} csrf
 * @property {string} editor
 * @property {Label[]} labels
 * @property {Options["searches"]} searches
 * @property {string} language
 * @property {Record<string, any>} settings
 * @property {string} guideline HTML, which the server made from Markdown with markup escaped.
 * @property {number} holdMinutes
 * @property {boolean} distressing Whether pictures and clips start blurred.
 * @property {Record<"setup" | "project" | "next" | "answers" | "grid", string>} addresses
 */

/** @typedef {Topic & {id: number, suggestion: Answer | null, model: number | null, quiz: boolean}} Item */
/** @typedef {{item: Item, answer: Answer | null, flag: string, revision: number}} Answered */
/** @typedef {{items: number, decided: number, mine: number}} Progress */
/** @typedef {{items: Item[], waiting: string, progress: Progress}} Hand */
/** @typedef {{answer: Answer, score: number, standing: string}} Feedback */
/** @typedef {Hand & {saved: Answered, feedback?: Feedback}} Receipt */

// Longer than the server waits for its database.
const PATIENCE = 35_000;

/** The server understood, and will say the same again. */
export class Refusal extends Error {}

/** Worth trying again. */
export class Outage extends Error {}

/** Worth trying again once the person has signed in. */
export class SignedOut extends Outage {}

export class Server {
  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
  }

  /**
   * @param {keyof Setup["addresses"]} name
   * @param {string} query
   */
  async get(name, query = "") {
    const { status, body } = await exchange(this.setup.addresses[name] + query, {});
    if (status === 403 || status === 404) throw new Outage(gettext("You are no longer a member of this project."));
    if (status !== 200) throw failure(status);
    return body;
  }

  /**
   * The token is the page's and not the cookie's. Signing in changes it, so nothing is ever sent in the name of
   * someone else who has since signed in to this browser.
   * @param {keyof Setup["addresses"]} name
   * @param {object} content
   */
  async post(name, content) {
    const send = () => exchange(this.setup.addresses[name], posting(content, this.setup.csrf));
    let reply = await send();
    if (reply.status === 403 || reply.status === 404) {
      await this.refresh();
      reply = await send();
    }
    if (reply.status === 200) return reply.body;
    const reason = reply.body?.detail;
    if (![400, 403, 404].includes(reply.status) || typeof reason !== "string") throw failure(reply.status);
    throw reason.startsWith("CSRF")
      ? new Outage(interpolate(gettext("The server turned this page away (%(reason)s)"), { reason }))
      : new Refusal(reason);
  }

  async refresh() {
    /** @type {Setup} */
    const setup = await this.get("setup");
    if (setup.owner !== this.setup.owner) throw new SignedOut(gettext("Someone else has signed in to this browser."));
    this.setup = setup;
  }
}

/**
 * @param {() => string} csrf
 * @returns {Ask}
 */
export function asker(csrf) {
  return async (address, content) => {
    const { status, body } = await exchange(address, content ? posting(content, csrf()) : {});
    if (status === 200) return body;
    throw typeof body?.detail === "string" ? new Outage(body.detail) : failure(status);
  };
}

/**
 * @param {object} content
 * @param {string} csrf
 */
function posting(content, csrf) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrf };
  return { method: "POST", headers, body: JSON.stringify(content) };
}

/**
 * @param {string} address
 * @param {RequestInit} request
 * @returns {Promise<{status: number, body: any}>}
 */
async function exchange(address, request) {
  const options = { ...request, redirect: /** @type {const} */ ("manual"), signal: AbortSignal.timeout(PATIENCE) };
  const response = await fetch(address, options).catch(() => {
    throw new Outage(gettext("The server cannot be reached."));
  });
  if (response.status === 401 || response.type === "opaqueredirect")
    throw new SignedOut(gettext("You are signed out."));
  const body = await response.json().catch(() => null);
  // A hotel's sign-in page also says 200.
  if (response.ok && body === null) throw new Outage(gettext("The server's reply did not arrive whole."));
  return { status: response.status, body };
}

/** @param {number} status */
function failure(status) {
  return new Outage(interpolate(gettext("The server has a fault (%(status)s)."), { status }));
}
