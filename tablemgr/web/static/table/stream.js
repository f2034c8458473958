// The one event stream of a page, kept open whatever happens to the link.

import { API } from "../shared/api.js";

const SILENCE_MS = 12000; // Two missed pings.
const RECONNECT_MS = 1000;

/** Calls `onView(view)` and `onLink(up)`. Returns a function that stops it. */
export function follow(path, onView, onLink) {
  let source;
  let timer;

  function stop() {
    clearTimeout(timer);
    source.close();
  }

  function expectMore() {
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE_MS);
  }

  // EventSource gives up for good after an HTTP error, so reconnecting is done here.
  function lost() {
    stop();
    timer = setTimeout(connect, RECONNECT_MS);
    onLink(false);
  }

  function heard() {
    expectMore();
    onLink(true);
  }

  function connect() {
    source = new EventSource(API + path);
    source.addEventListener("message", (event) => {
      heard();
      onView(JSON.parse(event.data));
    });
    source.addEventListener("ping", heard);
    source.addEventListener("error", lost);
    expectMore();
  }

  connect();
  return stop;
}
