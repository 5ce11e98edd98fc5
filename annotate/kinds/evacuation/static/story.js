/** One author's timeline as the server gives it, and what follows from it. A post is its place in the columns. */

import { LOCALE } from "/static/js/i18n.js";
import { kilometresApart } from "/static/js/map/boxes.js";

/** @import {Medium} from "/static/js/media/gallery.js" */
/** @typedef {number[]} Point Latitude and longitude. */
/** @typedef {{centre: Point, posts: number, home_posts: number, bins: number[]}} Cluster */
/**
 * @typedef {object} Timeline
 * @property {string} pseudonym
 * @property {string} summary
 * @property {string} caution
 * @property {number | null} onset In seconds since 1970, like every time here.
 * @property {string} time_zone
 * @property {Point | null} home The first cluster's centre, if it is one.
 * @property {Cluster[]} clusters
 * @property {string} zones An address.
 * @property {Record<string, string>} fixes What each `fix` means.
 * @property {Record<number, Medium[]>} media By a post's key.
 * @property {{key: number[], time: number[], text: string[], lat: number[], lon: number[], box: (number[] | null)[],
 *   fix: string[], cluster: number[], relevant: number[]}} posts
 */

export const HOUR = 3600;
export const DAY = 24 * HOUR;
const SAME_PLACE_KM = 0.2;

export class Story {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.posts = timeline.posts;
    const { time, key } = this.posts;
    this.count = key.length;
    this.places = new Map(key.map((each, post) => [each, post]));
    const [first, last] = [time[0], time[this.count - 1]];
    const onset = timeline.onset ?? first;
    const margin = Math.max(HOUR, (last - first) / 100);
    this.start = Math.min(first - margin, onset - DAY);
    this.end = Math.max(last + margin, onset + DAY);
    /** @type {Intl.DateTimeFormatOptions} */
    const local = { timeZone: knownZone(timeline.time_zone), hourCycle: "h23" };
    this.timeZone = local.timeZone;
    this.days = new Intl.DateTimeFormat(LOCALE, { ...local, weekday: "short", day: "numeric", month: "short" });
    // As 23:59 in every language, since `midnight` reads it back.
    this.clocks = new Intl.DateTimeFormat("en-GB", { ...local, hour: "2-digit", minute: "2-digit" });
  }

  /** @param {number} time */
  day(time) {
    return this.days.format(time * 1000).replace(",", "");
  }

  /** @param {number} time */
  clock(time) {
    return this.clocks.format(time * 1000);
  }

  /** @param {number} time */
  when(time) {
    return `${this.day(time)} ${this.clock(time)}`;
  }

  /** The local midnight before it. @param {number} time */
  midnight(time) {
    const sinceMidnight = (/** @type {number} */ at) => Date.parse(`1970-01-01T${this.clock(at)}Z`) / 1000;
    const guess = Math.floor(time / 60) * 60 - sinceMidnight(time);
    // That is an hour out if the clocks have changed since.
    const over = sinceMidnight(guess);
    return guess - (over > DAY / 2 ? over - DAY : over);
  }

  /** The first post at or after it, or `count`. @param {number} time */
  firstFrom(time) {
    return firstAtLeast(this.posts.time, time);
  }

  /** @param {number} time */
  nearest(time) {
    const after = Math.min(this.firstFrom(time), this.count - 1);
    return after && time - this.posts.time[after - 1] < this.posts.time[after] - time ? after - 1 : after;
  }

  /** @param {number} post */
  located(post) {
    return this.posts.fix[post] === "point";
  }

  /** Its cluster's centre, or else its own point. @param {number} post */
  placeOf(post) {
    const { cluster, lat, lon } = this.posts;
    return this.timeline.clusters[cluster[post]]?.centre ?? (this.located(post) ? [lat[post], lon[post]] : null);
  }

  /**
   * Whether a post is known to be from another place than the other. Any place differs from none.
   * @param {number} post
   * @param {number} other
   */
  apart(post, other) {
    const [here, there] = [this.placeOf(post), this.placeOf(other)];
    if (!here || !there) return Boolean(here);
    return kilometresApart({ lat: here[0], lon: here[1] }, { lat: there[0], lon: there[1] }) > SAME_PLACE_KM;
  }

  /** In km, for each post. NaN with no home or no usable point. @param {Point | null} home */
  distances(home) {
    const { lat, lon } = this.posts;
    return Float64Array.from(lat, (_, post) =>
      home && this.located(post)
        ? kilometresApart({ lat: home[0], lon: home[1] }, { lat: lat[post], lon: lon[post] })
        : NaN,
    );
  }
}

/**
 * @param {ArrayLike<number>} sorted
 * @param {number} value
 */
export function firstAtLeast(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A browser's list of zones may be older than the server's. @param {string} timeZone */
function knownZone(timeZone) {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return timeZone;
  } catch {
    return "UTC";
  }
}
