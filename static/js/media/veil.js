/** Blurs what may be distressing. Whatever is put on the page starts blurred, so one reveal never shows the next post. */

/**
 * @param {HTMLElement} holder Of pictures and clips.
 * @param {boolean} revealed
 */
export function reveal(holder, revealed) {
  holder.classList.toggle("revealed", revealed);
  for (const video of holder.querySelectorAll("video")) {
    video.inert = isHidden(holder);
    if (video.inert) video.pause();
  }
}

/** @param {HTMLElement} holder */
export function isHidden(holder) {
  return holder.matches(".veiled:not(.revealed)");
}

/** Reveals everything on the page; or, if nothing is blurred, blurs it again. */
export function toggleVeil() {
  const holders = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".veiled"))];
  const revealed = holders.some(isHidden);
  for (const holder of holders) reveal(holder, revealed);
}
