// Forms that are not table commands, and downloads.
import { controlsOf } from "./controls.js";
import { forget, keep } from "./drafts.js";
import { byId, make } from "./page.js";
import { newId, submit, toast } from "./server.js";

const ids = new WeakMap(); // Until a form is answered or changed, pressing it again is the same request.

export async function sendForm(form, submitter) {
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  if (!ids.has(form)) ids.set(form, newId());
  const reply = await submit(form, submitter, ids.get(form));
  if (reply.again) return reply;
  ids.delete(form);
  const into = byId(form.dataset.into);
  if (into) into.innerHTML = reply.html ?? "";
  if (reply.html) into?.scrollIntoView({ block: "nearest" });
  else if (!reply.error && !("instant" in form.dataset)) empty(form);
  return reply;
}

// The choices stay, so that a second batch of hidden NPCs does not arrive in full view.
export function empty(form) {
  const choices = controlsOf(form).filter((control) => control.options).map((select) => [select, select.value]);
  forget(form);
  for (const [select, value] of form.id ? choices : []) {
    select.value = value;
    keep(select);
  }
}

addEventListener("input", ({ target }) => {
  const { form } = target;
  if (!form?.dataset.post) return;
  ids.delete(form);
  if ("instant" in form.dataset) form.requestSubmit();
  else byId(form.dataset.into)?.replaceChildren(); // Its preview is out of date.
});

// A browser reports a refusal as a failed download and hides the reason, so the page asks first.
addEventListener("click", async (event) => {
  const link = event.target.closest('a[download][href^="download/"]');
  if (!link) return;
  event.preventDefault();
  try {
    const answer = await fetch(link.href);
    if (!answer.ok) return toast((await answer.json()).error);
    answer.body.cancel();
    make("a", { href: link.href, download: "" }).click();
  } catch {
    toast("Holodice did not answer; try again when it is back.");
  }
});
