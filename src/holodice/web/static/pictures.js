// Pictures: choosing and sending one, and looking at one closely.
//
// An upload belongs to a form's field and not to an element, so it outlasts a redraw and a closed panel.
import { formsWith, keyOf } from "./controls.js";
import { fill } from "./drafts.js";
import { labelOf } from "./fields.js";
import { send, watch } from "./outbox.js";
import { byId } from "./page.js";
import { toast, upload } from "./server.js";

const NONE = "none";
const RETRY = 2000;
const uploads = new Map(); // Each has a `note` to show, and while it is under way a `stop` and a `share`.
const keyBox = (element) => element.closest(".field.picture")?.querySelector("[data-picture]");
const placeOf = (box) => `${keyOf(box.form)}\n=${box.name}`;
const underWay = (box) => (uploads.get(placeOf(box))?.stop ? uploads.get(placeOf(box)) : null);

export function showPictures() {
  for (const box of document.querySelectorAll("[data-picture]")) {
    const [image, label, unpick, progress, status] = box.nextElementSibling.children;
    const { note = "", share, stop, refused } = uploads.get(placeOf(box)) ?? {};
    const held = box.value && box.value !== NONE;
    if (held && image.getAttribute("src") !== `pictures/${box.value}`) image.src = `pictures/${box.value}`;
    image.hidden = !held;
    label.firstElementChild.textContent = held ? "Change" : "Choose a picture";
    unpick.textContent = stop ? "Cancel" : "Remove";
    unpick.hidden = !held && !stop;
    progress.hidden = !stop;
    if (share < 1) progress.value = share;
    else progress.removeAttribute("value");
    if (status.textContent !== note) status.textContent = note;
    status.className = refused ? "refusal" : "";
  }
}

// This returns the function that saves a picture's key. It reads the form now, which may be gone when the upload ends.
function keeper(box) {
  const [{ name }, key, command, label] = [box, keyOf(box.form), box.form.dataset.saves, labelOf(box)];
  return (picture) => (command ? send({ order: { command, answers: [[name, picture]] }, edit: true, label, basis: null }) : fill(key, name, picture));
}

async function choose(box, file) {
  const [place, key, keep, stop] = [placeOf(box), keyOf(box.form), keeper(box), new AbortController()];
  const largest = Number(box.parentElement.dataset.largest);
  underWay(box)?.stop.abort();
  const state = { stop, share: 0, note: "Sending…" };
  const show = (change) => Object.assign(state, change) && showPictures();
  const progress = (share) => show({ share, note: share < 1 ? `Sending, ${Math.round(share * 100)}%` : "Shrinking it…" });
  uploads.set(place, state);
  show({});

  let reply = file.size > largest ? { error: `A picture can be at most ${largest / 2 ** 20} MB; save it smaller, as a JPEG.` } : null;
  while (!reply && !stop.signal.aborted) {
    const answer = await upload(box.name === "portrait" ? "pictures?portrait=yes" : "pictures", file, progress, stop.signal);
    if (!answer.again) reply = answer;
    else if (!stop.signal.aborted) {
      show({ share: undefined, note: "Not sent yet. Trying again; keep this page open." });
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
  }
  if (stop.signal.aborted) return;
  show({ stop: null, note: reply.error ?? "", refused: Boolean(reply.error) });
  if (reply.error) return formsWith(key).some((form) => form.offsetParent) || toast(reply.error);
  keep(reply.key);
  if (state.submits) formsWith(key)[0]?.requestSubmit();
}

addEventListener("change", ({ target }) => {
  if (target.type !== "file" || !keyBox(target) || !target.files.length) return;
  choose(keyBox(target), target.files[0]);
  target.value = "";
});

// A picture can also be dropped on its form, or pasted into it.
for (const kind of ["dragover", "drop", "paste"]) {
  addEventListener(kind, (event) => {
    const box = event.target.closest?.("form")?.querySelector("[data-picture]");
    const { types, files } = event.dataTransfer ?? event.clipboardData;
    // A word processor copies a picture of its text along with the text.
    if (!box || !types.includes("Files") || (kind === "paste" && types.includes("text/plain"))) return;
    event.preventDefault();
    if (kind !== "dragover") choose(box, files[0]);
  });
}

// A form that is sent while its picture is on the way goes when the picture has arrived.
addEventListener("submit", (event) => {
  const box = event.target.querySelector("[data-picture]");
  const sending = box && underWay(box);
  if (!sending) return box && uploads.delete(placeOf(box));
  event.preventDefault();
  event.stopImmediatePropagation();
  sending.submits = true;
  toast("That will be saved as soon as its picture has arrived.", true);
}, true);

const zoom = byId("zoom");

addEventListener("click", ({ target }) => {
  if (target.closest("#zoom")) return zoom.close();
  if (target.closest("[data-zoom]")) {
    zoom.querySelector("img").src = target.closest("[data-zoom]").querySelector("img").src;
    return zoom.showModal();
  }
  if (!target.matches("[data-unpick]")) return;
  const box = keyBox(target);
  if (underWay(box)) underWay(box).stop.abort();
  else keeper(box)(NONE);
  uploads.delete(placeOf(box));
  showPictures();
});

addEventListener("refilled", showPictures);
addEventListener("beforeunload", (event) => [...uploads.values()].some(({ stop }) => stop) && event.preventDefault());
watch(showPictures);
