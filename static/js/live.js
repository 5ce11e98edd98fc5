/**
 * Listens to the project's websocket, and turns each hint into a `live-TOPIC` event on the body.
 * A hint carries no data: whoever hears one fetches what it shows.
 */

const TOPICS = ["progress", "model", "job", "settings", "members"];
const NOT_A_MEMBER = 4403;
const LONGEST_PAUSE = 10_000;

/** @param {string} topic */
function tell(topic) {
  document.body.dispatchEvent(new Event(`live-${topic}`));
}

/**
 * @param {string} path
 * @param {number} pause Milliseconds to wait before trying again.
 */
function listen(path, pause) {
  const socket = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}${path}`);
  socket.onopen = () => {
    pause = 500;
    document.body.dataset.live = "on";
    // Anything may have changed while there was no socket.
    TOPICS.forEach(tell);
  };
  socket.onmessage = (message) => tell(JSON.parse(message.data).topic);
  socket.onclose = (closing) => {
    document.body.dataset.live = "off";
    if (closing.code !== NOT_A_MEMBER) setTimeout(() => listen(path, Math.min(2 * pause, LONGEST_PAUSE)), pause);
  };
}

// An event's map follows several projects.
for (const meta of document.querySelectorAll("meta[name=live]")) listen(meta.getAttribute("content") ?? "", 500);
