// The strip at the top: whether the line is down, what has not been saved yet, and what was refused.
import { discard, giveUp, items, lasts, lastTrouble, watch } from "./outbox.js";
import { byId } from "./page.js";
import { NO_ANSWER, toast } from "./server.js";

const SLOW = 1500; // Anything quicker is not worth moving the page for.
const [strip, notice, refusals, queue, pattern] = ["outbox", "offline", "refusals", "queue", "unsent-row"].map(byId);
let outage = "", timer;

export function showOutage(text) {
  outage = text;
  draw();
}

function headline(waiting) {
  if (!waiting.length) return outage && `${outage} Trying again.`;
  const cause = outage || (lastTrouble() !== NO_ANSWER && lastTrouble()) || "No answer yet.";
  return `${cause} ${waiting.every(lasts) ? `${waiting.length} to send.` : "Keep this page open, or this will be lost:"}`;
}

function row({ id, label, text = "", reply }) {
  const made = pattern.content.firstElementChild.cloneNode(true);
  const part = (name) => made.querySelector(`[data-part="${name}"]`);
  made.id = `unsent-${id}`;
  made.dataset.item = id;
  made.className = reply ? "refused" : "";
  part("state").textContent = reply ? "Not done" : "Not saved yet";
  part("label").textContent = text ? `${label}:` : label;
  part("text").textContent = part("copy").dataset.copy = text;
  part("why").textContent = reply?.error ?? "";
  part("copy").hidden = !(reply && text);
  part("drop").textContent = reply ? "Dismiss" : "Give up";
  return made;
}

function draw() {
  const all = items();
  const waiting = all.filter((item) => !item.reply);
  const wait = waiting.length ? Math.max(waiting[0].at, waiting.length > 1 ? 0 : waiting[0].due) + SLOW - Date.now() : 0;
  // A field's later text holds its earlier text.
  const shown = outage || wait <= 0 ? waiting.filter((item) => !item.field || waiting.findLast((other) => other.field === item.field) === item) : [];
  const refused = all.filter((item) => item.reply?.error);
  const said = headline(shown);
  clearTimeout(timer);
  if (wait > 0) timer = setTimeout(draw, Math.min(wait, SLOW));
  if (strip.hidden && !said && !refused.length) return;
  if (notice.textContent !== said) notice.textContent = said;
  Idiomorph.morph(refusals, refused.map(row), { morphStyle: "innerHTML" });
  Idiomorph.morph(queue, shown.map(row), { morphStyle: "innerHTML" });
  queue.parentElement.hidden = !said;
  strip.hidden = !said && !refused.length;
}

strip.addEventListener("click", ({ target }) => {
  const all = items();
  const item = target.matches('[data-part="drop"]') && all.find(({ id }) => id === target.closest("li").dataset.item);
  if (!item) return;
  if (item.reply) return item.reply.error && discard(item.id);
  const dropped = all.filter((other) => other === item || (item.field && other.field === item.field && !other.reply));
  for (const { id } of dropped.reverse()) giveUp(id);
  if (dropped.some((each) => each.tries)) toast("That will not be sent again, but it may have arrived already; look at the story.");
});

// A refusal that its asker deals with at once should never flash up here.
watch(() => {
  clearTimeout(timer);
  timer = setTimeout(draw);
});
new ResizeObserver(() => document.documentElement.style.setProperty("--outbox", `${strip.offsetHeight}px`)).observe(strip);
