// The Options form: its edits are checked as they are typed, and saved together as one command.
import { controlsOf } from "./controls.js";
import { draftOf, forget, keep } from "./drafts.js";
import { send } from "./outbox.js";
import { byId, soon } from "./page.js";
import { post, toast } from "./server.js";

const asked = new WeakMap(); // What each form's charts and notes are of, or soon will be.

// Only what was edited is sent, so another GM's change to something else stands.
// An edition would set its own options, so those go with it, as the form shows them.
const isEdited = (control) => control.value !== control.dataset.saved;
const setBy = (control) => JSON.parse(control.dataset.sets ?? "{}")[control.value] ?? {};
function editsOf(form) {
  const edited = controlsOf(form).filter(isEdited);
  const sent = controlsOf(form).filter((control) => isEdited(control) || edited.some((each) => control.name in setBy(each)));
  return sent.map(({ name, value }) => [name, value]);
}
const stateOf = (form) => JSON.stringify(controlsOf(form).map(({ value, dataset }) => [value, dataset.saved]));

function follow() {
  const form = byId("options");
  if (!form || asked.get(form) === stateOf(form)) return;
  const [fresh, { length }] = [!asked.has(form), controlsOf(form).filter(isEdited)];
  asked.set(form, stateOf(form));
  byId("options-bar").hidden = !length;
  byId("options-bar").firstElementChild.textContent = `${length} unsaved ${length === 1 ? "change" : "changes"}`;
  if (!length && draftOf(form)) forget(form); // An edit that was typed back must not outlast a later change.
  if (fresh) unfold(editsOf(form).map(([name]) => form.elements[name]));
  if (fresh && !length) return;
  byId("options-bar").classList.add("stale");
  soon(form, 200, () => check(form));
}

async function check(form) {
  if (!form.isConnected) return;
  const state = stateOf(form);
  const reply = await post("rules/check", { answers: editsOf(form) });
  if (!form.isConnected || state !== stateOf(form)) return;
  if (reply.again) return soon(form, 1000, () => check(form));
  if (reply.error) return toast(reply.error);
  for (const [id, html] of Object.entries(reply.parts)) byId(id).innerHTML = html;
  byId("options-bar").classList.remove("stale");
}

function unfold(controls) {
  for (const control of controls) control.closest("details").open = true;
}

// The edits leave the form as they are sent, and come back if they are refused.
async function give(label, order, done) {
  const answered = send({ label, text: "", order, basis: null });
  const putBack = byId("options") && forget(byId("options"));
  const reply = await answered;
  if (!reply.error && !reply.dropped) return toast(done, true);
  putBack?.();
  if (reply.error && reply.dealtWith()) toast(reply.error);
}

// With the line down there is no check, and the edits wait in the outbox.
async function save(form) {
  if (form.querySelector(".stale")) await Promise.race([check(form), new Promise((resolve) => setTimeout(resolve, 1500))]);
  const wrong = form.querySelector(".stale") ? [] : [...form.querySelectorAll(".option:has(.refusal) [name]")];
  const answers = editsOf(form);
  if (wrong.length) {
    unfold(wrong);
    wrong[0].focus();
    toast("Nothing is saved yet; correct what is marked in red.");
  } else if (answers.length) give("Save the options", { command: "option", answers }, "The options are saved.");
}

async function load(input) {
  const [file] = input.files;
  const reply = await post("rules/read", file);
  input.value = ""; // The same file may be corrected, and chosen again.
  if (reply.error) toast(reply.error);
  else give(`Load ${file.name}`, { command: reply.command }, "The rules are loaded. Undo takes them back.");
}

document.addEventListener("submit", (event) => {
  if (event.target.id !== "options") return;
  event.preventDefault();
  event.stopPropagation();
  save(event.target);
});

addEventListener("click", ({ target }) => {
  if (target.id === "options-discard") forget(target.form);
  if (target.id === "options-reset") give(target.textContent, { command: "option reset=yes" }, "The texts' rules are back. Undo restores yours.");
});

addEventListener("change", ({ target }) => target.id === "options-file" && target.files.length && load(target));
addEventListener("input", ({ target }) => {
  for (const [name, value] of Object.entries(target.form?.id === "options" ? setBy(target) : {})) {
    target.form.elements[name].value = value;
    keep(target.form.elements[name]);
  }
  follow();
});
addEventListener("refilled", follow);
new MutationObserver(follow).observe(byId("drawer"), { subtree: true, childList: true, attributeFilter: ["data-saved"] });
