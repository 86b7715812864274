// What the user has typed or picked in a form and not yet sent. It outlasts a redraw, a form that is away, and a reload.
import { controlsOf, formsWith, isTyped, keyOf, renamedKey, reset, setValues } from "./controls.js";
import { shelf } from "./storage.js";

const KEPT = 7 * 24 * 3600_000;
const RECENT = 3600_000;
const LARGEST = 100_000; // A huge paste must not take the room that the outbox needs.
const drafts = shelf(`draft ${location.pathname} `);
const unshown = new Set(); // Drafts from before a reload, which must not hide in a fold.

for (const [key, { at }] of drafts.entries()) {
  if (Date.now() - at > KEPT) drafts.remove(key);
  else unshown.add(key);
}

export const draftOf = (form) => drafts.get(keyOf(form));

export function keep(control) {
  const { form, name } = control;
  const values = { ...draftOf(form)?.values, [name]: new FormData(form).getAll(name) };
  const typed = controlsOf(form).some((each) => isTyped(each) && values[each.name]?.[0]);
  drafts.set(keyOf(form), { at: Date.now(), values, typed }, JSON.stringify(values).length < LARGEST && !("fleeting" in form.dataset));
}

export function restore(form) {
  const draft = draftOf(form);
  for (const [name, values] of Object.entries(draft?.values ?? {})) setValues(form, name, values);
  // A target who has fallen since they were picked is now listed under Others, and must not be attacked unseen.
  if (draft) for (const picked of form.querySelectorAll(".chips > .extra :checked")) picked.closest(".extra").open = true;
  if (!draft || !unshown.delete(keyOf(form))) return;
  for (const control of controlsOf(form)) if (draft.values[control.name]?.includes(control.value)) control.closest("details.extra")?.setAttribute("open", "");
  if (draft.typed && Date.now() - draft.at < RECENT) form.closest("details.offer")?.setAttribute("open", "");
}

function redo(key) {
  for (const form of formsWith(key)) {
    controlsOf(form).forEach(reset);
    restore(form);
    form.dispatchEvent(new Event("refilled", { bubbles: true }));
  }
}

// This returns a function that puts the draft back, unless the form has gone or holds something newer.
export function forget(form) {
  const [key, draft] = [keyOf(form), draftOf(form)];
  drafts.remove(key);
  controlsOf(form).forEach(reset);
  redo(key);
  return () => {
    if (!draft || drafts.get(key)?.typed || !formsWith(key).length) return false;
    drafts.set(key, draft);
    redo(key);
    return true;
  };
}

// For an answer that comes by itself, perhaps while its form is away.
export function fill(key, name, value) {
  const draft = drafts.get(key);
  drafts.set(key, { at: Date.now(), values: { ...draft?.values, [name]: [value] }, typed: true });
  redo(key);
}

export function renameDrafts(rename) {
  for (const [key, draft] of drafts.entries()) {
    for (const values of Object.values(draft.values)) values.forEach((value, at) => value === rename[0] && (values[at] = rename[1]));
    const lasting = drafts.lasts(key);
    drafts.set(renamedKey(key, rename), draft, lasting);
    if (renamedKey(key, rename) !== key) drafts.remove(key);
  }
}

addEventListener("input", ({ target }) => {
  const { form } = target;
  if (form?.id && !form.matches("[data-saves], [data-instant]") && target.type !== "file" && controlsOf(form).includes(target)) keep(target);
}, true);

// When one tab sends a draft, the others empty their forms, so that it is not sent twice.
drafts.watch(redo);
