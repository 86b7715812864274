// Redrawing part of the page without losing what the user has typed, picked or opened.

const drafts = new Map(); // By form id, then field name. They outlast a form that is away for a moment.
const isBox = (control) => control.type === "checkbox" || control.type === "radio";
const isTyping = (node) => node === document.activeElement && node.matches("input, textarea") && !isBox(node) && drafts.get(node.form?.id)?.has(node.name);

addEventListener("input", ({ target }) => {
  if (!target.form?.id || !target.name || target.type === "file" || "instant" in target.form.dataset) return;
  if (!drafts.has(target.form.id)) drafts.set(target.form.id, new Map());
  drafts.get(target.form.id).set(target.name, new FormData(target.form).getAll(target.name));
}, true);

export function forget(form, name) {
  if (name) return drafts.get(form.id)?.delete(name);
  drafts.delete(form.id);
  form.reset();
}

function restore(form) {
  for (const [name, values] of drafts.get(form.id) ?? []) {
    const controls = [...form.elements].filter((control) => control.name === name);
    const choices = controls.flatMap((control) => (control.options ? [...control.options] : control.type === "radio" ? [control] : []));
    if (choices.length && !choices.some((choice) => choice.value === values[0])) continue; // That choice has gone.
    for (const control of controls) {
      if (isBox(control)) control.checked = values.includes(control.value);
      else if (control.value !== values[0]) control.value = values[0];
    }
  }
}

// A field keeps what is being typed, but must still learn what is saved. With nothing unsaved, it follows an undo.
function follow(control, saved) {
  if (saved === control.defaultValue) return;
  if (control.form.dataset.saves && control.value.trim() === control.defaultValue) forget(control.form, control.name);
  else control.defaultValue = saved;
}

export function redraw(region, html) {
  Idiomorph.morph(region, html, {
    morphStyle: "innerHTML",
    callbacks: {
      beforeNodeMorphed: (node, next) => {
        if (isTyping(node) && node.id === next.id) follow(node, next.defaultValue);
        return !(node.matches?.("[data-keep], [data-search]") && node.id === next.id);
      },
      beforeAttributeUpdated: (name, node) => name !== "open" && name !== "aria-busy" && !(name === "value" && isTyping(node)),
    },
  });
  region.querySelectorAll("form").forEach(restore);
}
