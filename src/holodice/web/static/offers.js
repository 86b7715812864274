// Taking offers: unfolding their forms, and sending them through the outbox.
import { controlsOf, isTyped, keyOf } from "./controls.js";
import { draftOf, forget } from "./drafts.js";
import { items, send } from "./outbox.js";
import { currentPreview, orderOf, refresh, showsResult } from "./previews.js";
import { markBusy, toast } from "./server.js";

const BOXES = ".roll input[type=number]:not(.extra *, [aria-busy] *)";
let boxesIn; // The region in which the user has just typed what some dice showed.

// The keyboard's place goes back to the button that opened the form.
export function fold(details) {
  if (details.contains(document.activeElement)) details.firstElementChild.focus({ preventScroll: true });
  details.open = false;
}

// A folded form's box counts only if the roll cannot go on without it.
const waits = (box) => !box.closest("details:not([open])") || (box.required && box.closest("details").firstElementChild.matches(".urgent"));

// Real dice are read out one after another. The next box may only come with the next redraw.
export function focusNextBox() {
  const idle = document.activeElement === document.body || document.activeElement.closest("form[aria-busy]");
  const box = idle && [...(boxesIn?.querySelectorAll(BOXES) ?? [])].find(waits);
  if (!box) return;
  box.closest("details.offer")?.setAttribute("open", "");
  box.focus();
}

function describe(form) {
  const button = form.querySelector(".go") ?? form.querySelector("button");
  const typed = controlsOf(form).filter((control) => isTyped(control) && !control.hidden && control.value.trim() && control.value !== control.defaultValue);
  return { form: keyOf(form), label: button.dataset.label ?? button.getAttribute("aria-label") ?? button.textContent, text: typed.map((control) => control.value).join("\n") };
}

// The form is emptied as it is sent, so whatever is typed into it next is a new draft.
// This returns the server's reply, or nothing if the form was not sent.
export async function take(form) {
  const about = { ...describe(form), order: orderOf(form) };
  if (showsResult(form)) {
    const shown = currentPreview(form);
    if (!shown) return toast("The preview is not ready; read it when it comes, then confirm.");
    about.basis = { seen: shown.seen, own: [] }; // Any post since the preview makes it stale, which a stamp would miss.
  } else if (form.dataset.stamp) about.order.stamp = Number(form.dataset.stamp);
  const { stamp, answers } = about.order;
  about.edit = stamp === undefined && !form.matches(".full"); // On a stepper, every tap counts.
  if (form.querySelector("input[type=number][required]")) about.roll = form.closest(".roll")?.id;
  const earlier = items().filter((item) => item.form === about.form);
  const alike = (item) => JSON.stringify(item.order.answers) === JSON.stringify(answers);
  const repeats = (item) => !item.reply && item.order.stamp === stamp && (stamp !== undefined || alike(item));
  const twin = !about.edit && earlier.find(repeats);
  if (twin) {
    if (alike(twin)) forget(form);
    return toast("That is already on its way.", true);
  }
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;

  const box = [...form.querySelectorAll(BOXES)].find((each) => each === document.activeElement || form.matches(".box"));
  boxesIn = box?.closest("#rolls, #drawer");
  toast("");
  const answered = send(about, earlier.filter((item) => item.reply?.error && alike(item)));
  const putBack = forget(form);
  markBusy(form, !about.edit);
  focusNextBox();
  const reply = await answered;
  markBusy(form, false);
  if (reply.error || reply.dropped) {
    const safe = putBack() || !about.text;
    if (reply.error && safe && reply.dealtWith()) toast(reply.error);
    if (box && document.activeElement.matches(BOXES) && !document.activeElement.value) box.focus();
  } else if (form.closest("details.offer") && !draftOf(form)) fold(form.closest("details.offer"));
  return reply;
}

// A click elsewhere folds the toolbar's forms.
addEventListener("click", ({ target }) => target.closest("#tools details, #bar") || document.querySelectorAll("#tools details.offer[open]").forEach(fold));

// Opening one form folds its neighbours away.
addEventListener("toggle", ({ target }) => {
  if (!target.open || !target.matches("details.offer")) return;
  for (const other of target.parentElement.querySelectorAll(":scope > details[open]")) other.open = other === target;
  refresh(target);
  if (!(isTyped(document.activeElement) && target.contains(document.activeElement))) target.querySelector(":is(input:not([type=radio]), textarea)[required]")?.focus();
  target.querySelector(".go").scrollIntoView({ block: "nearest" });
}, true);

// The second click of a double click would land on whatever the first one put there.
addEventListener("click", (event) => {
  if (event.detail) boxesIn = null;
  if (event.detail > 1 && event.target.closest("form[data-stamp] button, form[data-command] .go")) event.preventDefault();
}, true);
