// The socket. It says what this screen is looking at, and gets back whatever has changed.
import { loaded } from "./page.js";

const SILENCE = 8000; // The server says something more often than this.
const ECHO = 2000; // It answers a probe sooner than this.
const HANDSHAKE = 4000;
const FIRST_DRAWING = 20_000;
const BLIP = 1000; // An outage shorter than this is not worth a notice.
const SEAT_GONE = 4401;
const SEAT_CHANGED = 4409;
const OUTDATED = 4426;
const TOO_MANY = 4429;
// The version of this page's files. After an upgrade the server has others, and the page loads again.
const files = import.meta.url.split("/").at(-2);
// A quick tunnel that breaks comes back at another address.
const LOST = `Connection lost.${location.hostname.endsWith(".trycloudflare.com") ? " If it lasts, ask the GM for a new invite." : ""}`;
// A phone, or a screen beyond the host's own network, gains more from small messages than packing them costs.
const packed = location.protocol === "https:" || matchMedia("(pointer: coarse)").matches;

const unpack = (data) => (typeof data === "string" ? JSON.parse(data) : new Response(new Response(data).body.pipeThrough(new DecompressionStream("deflate"))).json());

let page, socket, watchdog, retry, notice, failures = 0, probing = false, inOrder = Promise.resolve();
let { drawn } = loaded; // The regions that the page came with need not be sent again.

export const isLive = () => "live" in document.body.dataset;

// It says whether the message could be sent.
export function tell(message) {
  const ready = socket.readyState === WebSocket.OPEN;
  if (ready) socket.send(JSON.stringify(message));
  return ready;
}

// `opened` is called for each new socket, and `received` for each update.
// `outage` is told why the line is down, and "" when it is up again.
export function connect({ look, opened, received, outage }) {
  page = { look, opened, received, outage };
  document.addEventListener("visibilitychange", () => document.hidden || probe());
  for (const sign of ["online", "offline", "pageshow", "focus"]) addEventListener(sign, probe);
  open();
}

function expect(within) {
  clearTimeout(watchdog);
  watchdog = setTimeout(lost, within);
}

function open() {
  clearTimeout(retry);
  retry = null;
  if (socket) {
    socket.onclose = socket.onmessage = socket.onopen = null;
    socket.close();
  }
  // With the look in the address, even the first drawing holds the field that the user is typing in.
  const address = new URL(`live?${new URLSearchParams({ look: JSON.stringify(page.look), packed, files })}&${drawn}`, location.href);
  socket = new WebSocket(address.href.replace(/^http/, "ws"));
  expect(HANDSHAKE + Math.min(500 * failures, HANDSHAKE));
  socket.binaryType = "arraybuffer";
  socket.onclose = lost;
  socket.onopen = () => {
    expect(FIRST_DRAWING);
    tell({ look: page.look });
    page.opened();
  };
  // Unpacking takes a moment, in which a later message must not overtake, and the socket may close.
  socket.onmessage = ({ data, target }) => {
    inOrder = inOrder.then(() => unpack(data)).then((update) => target.readyState === WebSocket.OPEN && heard(update)).catch(reportError);
  };
}

function heard(update) {
  for (const timer of [retry, notice]) clearTimeout(timer);
  [failures, probing, retry, notice] = [0, false, null, null];
  if (!isLive()) page.outage("");
  document.body.toggleAttribute("data-live", true);
  expect(SILENCE);
  drawn = "";
  page.received(update);
}

function lost(event) {
  clearTimeout(watchdog);
  clearTimeout(retry);
  delete document.body.dataset.live;
  // Deleting the table closes this socket too, and a reload would cut across the way to the start.
  if (event?.code === SEAT_GONE && document.querySelector("#delete-table[aria-busy]")) return;
  if ([SEAT_GONE, SEAT_CHANGED, OUTDATED].includes(event?.code)) return location.reload();
  if (event?.code === TOO_MANY) page.outage(event.reason);
  else notice ??= setTimeout(page.outage, event ? BLIP : 0, LOST);
  retry = setTimeout(open, Math.min(250 * 2 ** failures++, 2500) * (1 + Math.random() / 2));
}

// A dead socket can read as open for minutes, so only an answer shows that it is alive.
export function probe() {
  if (retry) return open();
  if (probing || !isLive()) return;
  probing = true;
  tell({ beat: true });
  expect(ECHO);
}
