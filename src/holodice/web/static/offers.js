// Taking offers: sending their forms, saving fields as they are typed, and showing odds beforehand.
import { forget } from "./drafts.js";
import { command, post, toast } from "./server.js";

const SAVE_AFTER = 900;
const timers = new WeakMap();

export function soon(owner, wait, job) {
  clearTimeout(timers.get(owner));
  timers.set(owner, setTimeout(job, wait));
}

// A field can depend on another's value, as a strain does on a balanced trait.
function applyNeeds(form) {
  const picked = [...form.querySelectorAll(":checked")].map((choice) => choice.value);
  for (const field of form.querySelectorAll("[data-needs]")) {
    field.hidden = field.disabled = !JSON.parse(field.dataset.needs).some((value) => picked.includes(value));
  }
}

function order(form) {
  const answers = [...new FormData(form)].filter(([, value]) => value.trim());
  for (const flag of form.querySelectorAll("[data-flag]")) {
    if (flag.defaultChecked && !flag.checked) answers.push([flag.name, "no"]);
  }
  return { command: form.dataset.command, answers };
}

async function foresee(form) {
  const output = form.querySelector("output");
  if (!output || form.closest("details:not([open])")) return;
  if (!form.checkValidity()) return output.replaceChildren();
  const asked = JSON.stringify(order(form));
  const reply = await post("preview", { ...order(form), words: form.dataset.shows === "result" });
  if (asked !== JSON.stringify(order(form))) return;
  const pushes = !output.innerHTML && form.closest("details.offer")?.firstElementChild === document.activeElement;
  output.innerHTML = reply.html ?? "";
  if (pushes) form.querySelector(".go").scrollIntoView({ block: "nearest" }); // The odds came after the form unfolded.
}

export function refresh(root) {
  for (const form of root.matches("form") ? [root] : root.querySelectorAll("form.full")) {
    applyNeeds(form);
    if (form.dataset.shows) soon(form, 120, () => foresee(form));
  }
}

// The keyboard's place goes back to the button that opened the form.
export function fold(details) {
  if (details.contains(document.activeElement)) details.firstElementChild.focus({ preventScroll: true });
  details.open = false;
}

export async function take(form) {
  const stamp = form.dataset.stamp === undefined ? null : Number(form.dataset.stamp);
  const unfolded = form.closest("details.offer");
  // Without a stamp, as on a stepper, every tap counts.
  form.ariaBusy = stamp !== null || form.matches(".full") ? "true" : null;
  const reply = await command({ ...order(form), stamp });
  form.ariaBusy = null;
  toast(reply.error ?? "");
  if (!reply.error) {
    forget(form);
    applyNeeds(form);
    if (unfolded) fold(unfolded);
  }
  return reply;
}

const saving = new WeakMap();

async function save(control) {
  const { form, name } = control;
  const value = "flag" in control.dataset ? (control.checked ? "yes" : "no") : control.value;
  const typed = control.matches("textarea, input:not([type=checkbox], [type=radio])");
  if (!form || (typed && value === (saving.get(control) ?? control.defaultValue))) return;
  saving.set(control, value);
  const reply = await command({ command: form.dataset.saves, answers: [[name, value]] });
  saving.delete(control);
  toast(reply.error ?? "");
  if (reply.error && !typed) forget(form);
  else if (!reply.error && (!typed || control !== document.activeElement)) forget(form, name);
}

addEventListener("input", ({ target }) => {
  if (target.form?.dataset.command) refresh(target.form);
  else if (target.form?.dataset.saves && target.matches("textarea, input:not([type])")) soon(target, SAVE_AFTER, () => save(target));
});
addEventListener("change", ({ target }) => target.form?.dataset.saves && soon(target, 0, () => save(target)));
addEventListener("focusout", ({ target }) => {
  if (target.form?.dataset.saves && target.value === target.defaultValue) forget(target.form, target.name);
});

// Opening one form folds its neighbours away.
addEventListener("toggle", ({ target }) => {
  if (!target.open || !target.matches("details.offer")) return;
  for (const other of target.parentElement.querySelectorAll(":scope > details[open]")) other.open = other === target;
  refresh(target);
  target.querySelector(":is(input:not([type=radio]), textarea)[required]")?.focus();
  target.querySelector(".go").scrollIntoView({ block: "nearest" });
}, true);

// The second click of a double click would land on whatever the first one put there.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[data-stamp] button")) event.preventDefault();
}, true);
