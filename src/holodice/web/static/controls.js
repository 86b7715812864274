// Reading and setting a form's controls, and knowing a form again after it has been redrawn.

const WORD = /"[^"]*"|[^\s="]+/g;
const bare = (word) => word.replaceAll('"', "");

const isBox = (control) => control.type === "checkbox" || control.type === "radio";
export const isTyped = (control) => control.matches("input, textarea") && !isBox(control) && control.type !== "file";

// A preview's controls are the server's to draw.
export const controlsOf = (form) => [...form.elements].filter((control) => control.name && control.matches("input, select, textarea") && !control.closest("output"));

// The first word is the verb, which stays even if a character has the same name.
export const renamed = (command, [old, name]) => command.replace(WORD, (word, at) => (at && bare(word) === old ? `"${name}"` : word));

// A form's id changes with a character's name, but its place and its command can be followed through that.
export function keyOf(form) {
  const command = form.dataset.command ?? form.dataset.saves;
  return command ? keyFor(form.closest(".roll[id], #rolls, #moves, #tools, #drawer, #stage, #menu")?.id, command) : form.id;
}

const keyFor = (place, command) => [place, ...command.match(WORD).map(bare)].join("\n");
export const renamedKey = (key, [old, name]) => key.split("\n").map((word, at) => (at > 1 && word === old ? name : word)).join("\n");
export const formsWith = (key) => [...document.forms].filter((form) => keyOf(form) === key);

export function setValues(form, name, values) {
  const controls = controlsOf(form).filter((control) => control.name === name);
  const choices = controls.flatMap((control) => (control.options ? [...control.options] : control.type === "radio" ? [control] : []));
  // A choice that has gone leaves the form as it would be drawn afresh, and not with nothing picked.
  if (choices.length && !choices.some((choice) => choice.value === values[0])) return controls.forEach(reset);
  for (const control of controls) {
    if (isBox(control)) control.checked = values.includes(control.value);
    else if (control.value !== values[0]) control.value = values[0];
  }
}

export function reset(control) {
  if (isBox(control)) control.checked = control.defaultChecked;
  else if (control.options) control.selectedIndex = Math.max([...control.options].findIndex((option) => option.defaultSelected), 0);
  else if (control.value !== control.defaultValue || control.validity.badInput) control.value = control.defaultValue;
}
