// Redrawing part of the page without losing what the user has typed, picked or opened, or their place in it.
import { controlsOf, formsWith, isTyped, keyOf, renamedKey, reset } from "./controls.js";
import { draftOf, renameDrafts, restore } from "./drafts.js";
import { isEdited, renameEdits } from "./fields.js";
import { byId, make } from "./page.js";

// Whether the field in hand keeps its value, because the user is typing in it. Its default still follows the server's.
// A sheet's field with nothing unsaved takes the new value, as after an undo.
function holds(control, next) {
  if (control !== document.activeElement || !control.form || !isTyped(control)) return false;
  const typed = control.form.dataset.saves ? isEdited(control) || next.defaultValue === control.defaultValue : draftOf(control.form)?.values[control.name];
  if (typed && control.defaultValue !== next.defaultValue) control.defaultValue = next.defaultValue;
  return Boolean(typed);
}

export function redraw(region, html) {
  let held;
  Idiomorph.morph(region, html, {
    morphStyle: "innerHTML",
    callbacks: {
      beforeNodeMorphed: (node, next) => {
        // Most of a region is as it was, and the browser sees that far sooner than a walk through it would.
        if (node.isEqualNode(next)) return false;
        if (node.id === next.id && holds(node, next)) held = node;
        return !(node.matches?.("[data-keep], [data-search]") && node.id === next.id);
      },
      beforeAttributeUpdated: (name, node) => name !== "open" && name !== "aria-busy" && !(name === "value" && node === held),
    },
  });
  for (const form of region.closest("form") ? [region.closest("form")] : region.querySelectorAll("form")) {
    if ("instant" in form.dataset) controlsOf(form).forEach(reset); // It has no draft, and shows only what is saved.
    // Morphing one group of radio buttons into another can leave it with none picked.
    else if (form.dataset.command) controlsOf(form).filter(({ type }) => type === "radio").forEach(reset);
    restore(form);
  }
}

export function redrawCard(html) {
  const card = make("template", { innerHTML: html }).content.firstElementChild;
  Idiomorph.morph(byId(card.id), card);
}

// A new name gives a character's forms new ids. What was open and in hand is found again after `draw`.
export function keepingPlace(renames, draw) {
  const follow = (form) => renames.reduce(renamedKey, keyOf(form));
  const folds = (form) => [form.closest("details.offer"), form.querySelector("details.extra")];
  const forms = renames.length ? [...document.querySelectorAll("form.full")] : [];
  const opened = forms.map((form) => [follow(form), folds(form).map((fold) => fold?.open)]);
  const active = document.activeElement;
  const { name, selectionStart, selectionEnd } = active;
  const key = active.form && isTyped(active) && follow(active.form);
  const now = active.closest("#now");
  for (const rename of renames) {
    renameDrafts(rename);
    renameEdits(rename);
  }
  draw();
  for (const [each, states] of opened) {
    for (const form of formsWith(each)) folds(form).forEach((fold, at) => fold && states[at] && (fold.open = true));
  }
  if (document.activeElement !== document.body) return;
  // Tab would go on from where the last character's moves ended, and so skip the next one's.
  now?.focus({ preventScroll: true });
  now?.blur();
  if (!key) return;
  const heir = formsWith(key).flatMap(controlsOf).find((control) => control.name === name);
  heir?.focus({ preventScroll: true });
  if (selectionStart !== null) heir?.setSelectionRange(selectionStart, selectionEnd);
}
