// Every command waits here until the server has answered it: once, in order, through any outage or reload.
//
// A seat's tabs share the outbox. Any of them may send its first item, since the server does an id only once.
// An item has its `order` for the server, a `label` and any typed `text` to show, and at last a `reply`.
import { loaded, role } from "./page.js";
import { newId, post } from "./server.js";
import { shelf } from "./storage.js";

const HEAD_START = 1500; // How long an item is left to the tab that made it.
const REMEMBERED = 60_000; // Answered items stay a while, for other tabs to see.
const LONGEST_REMEMBERED = 3600_000; // A post may never show, if the host has gone back to a backup.
const LATE = 4000; // After an outage this long, the user may be looking elsewhere.
export const NEVER = Number.MAX_SAFE_INTEGER;

const stored = shelf(`outbox ${location.pathname} `);
const askers = new Map();
const listeners = [];
let seen = Number(loaded.seen);
let sending, timer, resume, trouble = "", troubledAt = 0;

export const items = () => stored.entries().map(([, item]) => item).sort((one, other) => one.at - other.at || one.id.localeCompare(other.id));
export const waiting = () => items().filter((item) => !item.reply);
export const unseen = (item) => item.reply?.post > seen;
export const lastSeen = () => seen;
export const lastTrouble = () => trouble;
export const lasts = (item) => stored.lasts(item.id);
export const watch = (listener) => listeners.push(listener);

// The page now shows the table as it stood after this post.
export function show(number) {
  seen = number;
  changed();
}

export function amend(id, change) {
  const item = stored.get(id);
  if (item && !item.reply) stored.set(id, { ...item, ...change });
}

export function discard(id) {
  stored.remove(id);
  changed();
}

// `due` holds the last item back while it is still being typed. `basis: null` is for words that never go stale.
export function send(about, replacing = []) {
  const at = Math.max(Date.now(), (items().at(-1)?.at ?? 0) + 1);
  const item = { id: newId(), at, path: "do", due: 0, tries: 0, basis: { seen }, ...about };
  stored.set(item.id, item);
  for (const { id } of replacing) stored.remove(id);
  const answered = new Promise((resolve) => askers.set(item.id, resolve));
  changed();
  // A refusal stays in the strip at the top, unless the caller takes it with `dealtWith` to show it in place.
  // That fails after a long outage, when the user may be looking elsewhere.
  function dealtWith() {
    const inTime = troubledAt < at || Date.now() - at < LATE;
    if (inTime) discard(item.id);
    return inTime;
  }
  return answered.then((reply) => ({ ...reply, dealtWith }));
}

export function giveUp(id) {
  amend(id, { reply: { dropped: true } });
  if (sending?.id === id) hurry();
  changed();
}

// Another tab's user may still be typing, so only a page that has just opened lets go of everything.
export function release(everything = false) {
  for (const item of waiting()) if (item.due > Date.now() && (everything || askers.has(item.id))) amend(item.id, { due: Date.now() });
  changed();
}

// The line is back, and whatever was under way went down the old one.
export function hurry() {
  sending?.abort();
  resume?.();
}

// The user's own earlier posts that must not make this item stale. For a typed line that is all of them.
// For a button it is only edits, and totals typed into the same roll's other boxes.
function basisOf({ basis, order, at, roll, form }) {
  const allowed = (item) => order.stamp == null || item.edit || (roll && item.roll === roll && item.form !== form);
  const earlier = items().filter((item) => item.at < at && item.reply?.post > basis.seen && allowed(item));
  return { own: earlier.map((item) => item.reply.post), ...basis };
}

async function deliver(item) {
  const stop = new AbortController();
  const patience = setTimeout(() => stop.abort(), Math.min(4000 + 1000 * item.tries, 15_000));
  sending.abort = () => stop.abort("hurry");
  amend(item.id, { tries: item.tries + 1 });
  const reply = await post(item.path, { ...item.order, basis: item.basis && basisOf(item) }, { id: item.id, signal: stop.signal });
  clearTimeout(patience);
  trouble = reply.again ? reply.error : "";
  // A player's whisper bears the number of the post before it, which may be anyone's.
  const number = reply.post?.private && role === "player" ? 0 : reply.post?.number;
  if (!reply.again) return amend(item.id, { reply: { error: reply.error, post: number, joined: reply.joined, done: reply.done } });
  troubledAt = Date.now();
  if (stop.signal.reason === "hurry") return;
  changed();
  await new Promise((resolve) => setTimeout((resume = resolve), Math.min(250 * 2 ** item.tries, 3000)));
}

// An item from the future was made before the clock was put back.
const isAnothers = (item) => !askers.has(item.id) && item.at < Date.now() + HEAD_START;

async function drain() {
  if (sending) return;
  clearTimeout(timer);
  const [first, next] = waiting();
  if (!first) return void (trouble = "");
  const wait = Math.max(next ? 0 : first.due, isAnothers(first) ? first.at + HEAD_START : 0) - Date.now();
  if (wait > 0) return void (timer = setTimeout(drain, Math.min(wait, REMEMBERED)));
  sending = { id: first.id };
  await deliver(first);
  sending = null;
  changed();
}

function tidy() {
  const all = items();
  const idle = all.every((item) => item.reply);
  for (const item of all.filter((each) => each.reply)) {
    const retyped = () => all.some((later) => later.field === item.field && later.at > item.at && !later.reply?.dropped);
    const old = idle && Date.now() - item.at > (unseen(item) ? LONGEST_REMEMBERED : REMEMBERED);
    if (item.reply.error ? item.field && retyped() : old) stored.remove(item.id);
  }
}

function changed() {
  for (const [id, resolve] of askers) {
    const { reply } = stored.get(id) ?? { reply: {} };
    if (reply && askers.delete(id)) resolve(reply);
  }
  tidy();
  for (const listener of listeners) listener();
  drain();
}

stored.watch(changed);
addEventListener("beforeunload", (event) => waiting().every(lasts) || event.preventDefault());
