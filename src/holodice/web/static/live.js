// The socket. It says what this screen is looking at, and gets back whatever has changed.

const SILENCE = 45_000; // The server says something more often than this.
const SEAT_GONE = 4401;
const SEAT_CHANGED = 4409;
const TOO_MANY = 4429;

export function connect({ opened, received, gone }) {
  const notice = document.getElementById("offline");
  let socket, watchdog, retry, failures = 0;

  function open() {
    clearTimeout(retry);
    clearTimeout(watchdog);
    if (socket) {
      socket.onclose = socket.onmessage = socket.onopen = null;
      socket.close();
    }
    socket = new WebSocket(new URL("live", location.href).href.replace(/^http/, "ws"));
    watchdog = setTimeout(lost, 10_000);
    socket.onopen = opened;
    socket.onclose = lost;
    socket.onmessage = (event) => {
      failures = 0;
      notice.textContent = "";
      document.body.dataset.live = "";
      clearTimeout(watchdog);
      watchdog = setTimeout(lost, SILENCE);
      received(JSON.parse(event.data));
    };
  }

  function lost(event) {
    clearTimeout(watchdog);
    clearTimeout(retry);
    delete document.body.dataset.live;
    if (event?.code === SEAT_GONE) gone();
    // Deleting the table closes this socket too, and a reload would cut across the way to the start.
    if (event?.code === SEAT_GONE && document.querySelector("#delete-table[aria-busy]")) return;
    if (event?.code === SEAT_GONE || event?.code === SEAT_CHANGED) return location.reload();
    notice.textContent = event?.code === TOO_MANY ? event.reason : "Connection lost. Trying again; nothing is lost.";
    retry = setTimeout(open, Math.min(250 * 2 ** failures++, 4000) * (1 + Math.random() / 2));
  }

  // A phone that wakes up should not have to sit out a timer.
  const wake = () => !document.hidden && socket.readyState > WebSocket.OPEN && open();
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("offline", lost);
  open();
  return (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
}
