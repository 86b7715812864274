// What a form would send, and what would come of it.
import { lastSeen } from "./outbox.js";
import { refusal, soon } from "./page.js";
import { post } from "./server.js";

const PATIENCE = 10_000;
const previewed = new WeakMap(); // What each form's preview is of, and the post that it was made after.

export const preview = (order) => post("preview", order, { signal: AbortSignal.timeout(PATIENCE) });

// A field can depend on another's value, as a strain does on a balanced trait.
function applyNeeds(form) {
  const picked = [...form.querySelectorAll(":checked")].map((choice) => choice.value);
  for (const field of form.querySelectorAll("[data-needs]")) {
    field.hidden = field.disabled = !JSON.parse(field.dataset.needs).some((value) => picked.includes(value));
  }
}

// HTML cannot require one tick of several, and a handout given to nobody in particular would go to everyone.
function requireTicks(form) {
  for (const field of form.querySelectorAll("[data-required]")) {
    field.querySelector("input")?.setCustomValidity(field.querySelector(":checked") ? "" : "Choose at least one.");
  }
}

export function orderOf(form) {
  const answers = [...new FormData(form)].filter(([, value]) => value.trim());
  // A browser leaves out an unticked box. It must say "no" if it was ticked by default, or if it is in a preview,
  // whose defaults are only what was last sent.
  for (const box of form.querySelectorAll("[data-flag], output [type=checkbox][name]")) {
    if (!box.checked && (box.closest("output") ? !box.disabled : box.defaultChecked)) answers.push([box.name, "no"]);
  }
  return { command: form.dataset.command, answers };
}

const asking = (form) => JSON.stringify(orderOf(form));
export const showsResult = (form) => form.dataset.shows === "result" && Boolean(form.querySelector("output"));

// The preview on show, if it is of just what the form holds and of the table as it now is.
export function currentPreview(form) {
  const shown = previewed.get(form);
  return shown?.asked === asking(form) && shown.seen === lastSeen() ? shown : null;
}

function markReady(form) {
  if (showsResult(form)) form.querySelector(".go").setAttribute("aria-disabled", String(!currentPreview(form)));
}

async function showPreview(form) {
  const output = form.querySelector("output");
  if (!output || !form.isConnected || form.closest("details:not([open])")) return;
  if (!form.checkValidity()) {
    previewed.delete(form);
    return output.replaceChildren();
  }
  const [asked, seen] = [asking(form), lastSeen()];
  const reply = await preview({ ...orderOf(form), words: showsResult(form) });
  if (asked !== asking(form) || seen < previewed.get(form)?.seen) return;
  // The user's choices in the old preview are kept for the next try.
  if (reply.again && showsResult(form)) return soon(form, 1000, () => showPreview(form));
  const pushes = !output.innerHTML && form.closest("details.offer")?.firstElementChild === document.activeElement;
  Idiomorph.morph(output, reply.html ?? (showsResult(form) ? refusal(reply.error).outerHTML : ""), { morphStyle: "innerHTML" });
  previewed.set(form, { asked: asking(form), seen });
  markReady(form);
  if (pushes) form.querySelector(".go").scrollIntoView({ block: "nearest" }); // The odds came after the form unfolded.
}

export function refresh(root) {
  for (const form of root.matches("form") ? [root] : root.querySelectorAll("form.full")) {
    applyNeeds(form);
    requireTicks(form);
    markReady(form);
    if (form.dataset.shows) soon(form, 120, () => showPreview(form));
  }
}

// Choices made in a preview are about the text that it was a preview of.
function changed({ target }) {
  const form = target.closest("form[data-command]");
  if (!form) return;
  if (!target.closest("output")) for (const control of form.querySelectorAll("output [name]")) control.disabled = true;
  refresh(form);
}

addEventListener("input", changed);
addEventListener("refilled", changed);
