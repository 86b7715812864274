// The import form. The server keeps nothing, so the file is sent again with every correction.
import { empty } from "./files.js";
import { byId, cancel, refusal, soon } from "./page.js";
import { openPanel } from "./panel.js";
import { markBusy, newId, post, toast } from "./server.js";
import { shelf } from "./storage.js";

const [PAUSE, RETRY] = [500, 2000];
const report = () => byId("import-report");
const kept = shelf(`import ${location.pathname} `, "sessionStorage");
// Each holds for as long as its character's part of the file stays the same, even through a reload.
let corrections = kept.get("corrections") ?? {};
let id = newId(); // Until the form is answered or changed, pressing Import again is the same request.
let latest = 0;

async function send(form, confirm) {
  const { file, text, ...options } = Object.fromEntries(new FormData(form));
  const { encoding = "", ...boxes } = corrections;
  const head = new Blob([JSON.stringify(boxes)]);
  const query = new URLSearchParams({ ...options, confirm, encoding, corrections: head.size, filename: file.name, pasted: file.name ? "" : "yes" });
  const reply = await post(`import?${query}`, new Blob([head, file.name ? file : text]), { id });
  // A browser will not read a file that has been saved again since it was chosen.
  if (!reply.again || !file.name || (await file.slice(0, 1).text().catch(() => null)) !== null) return reply;
  form.elements.file.value = "";
  report()?.replaceChildren();
  return { error: `${file.name} has changed; choose it again. Your corrections are kept for the characters who are the same.` };
}

async function preview(form) {
  const turn = ++latest;
  const reply = await send(form, "");
  if (turn !== latest || !form.isConnected) return; // More has been typed since.
  if (!reply.error) return Idiomorph.morph(report(), reply.html, { morphStyle: "innerHTML", ignoreActiveValue: true });
  const footer = report().querySelector("footer");
  if (!footer) return toast(reply.error);
  // What is on show is out of date, so it must not be imported.
  const why = reply.again ? "Holodice is not answering. Your corrections are kept, and it will be asked again." : reply.error;
  footer.replaceChildren(refusal(why));
  if (reply.again) soon(report(), RETRY, () => preview(form));
}

function callOff() {
  latest++;
  cancel(report());
}

// A player is shown the sheet that they have brought.
export async function sendImport(form, submitter) {
  if (form.hasAttribute("aria-busy")) return;
  callOff();
  markBusy(form, true);
  if (submitter?.name === "confirm") {
    const reply = await send(form, submitter.value);
    toast(reply.error ?? reply.done, !reply.error);
    if (!reply.again) id = newId();
    if (!reply.error) {
      corrections = {};
      kept.remove("corrections");
      report()?.replaceChildren();
      empty(form);
      if (reply.joined) openPanel("sheet", reply.joined);
    } else if (!reply.again && report()?.firstChild) await preview(form); // It marks the box that is wrong.
  } else {
    toast("");
    const first = !report().firstChild;
    await preview(form);
    if (first) report()?.firstElementChild?.scrollIntoView({ block: "start" });
  }
  markBusy(form, false);
}

function correct(box, wait) {
  corrections[box.dataset.box] = box.type === "checkbox" ? (box.checked ? "yes" : "no") : box.value;
  kept.set("corrections", corrections);
  const { form } = box;
  soon(report(), wait, () => preview(form));
}

addEventListener("input", ({ target }) => {
  if (target.form?.id !== "import") return;
  id = newId();
  callOff();
  if (target.dataset.box) return correct(target, target.type === "text" ? PAUSE : 0);
  const { form } = target;
  if (target.options && report().firstChild) return soon(report(), 0, () => preview(form));
  if (target.name === "file") delete corrections.encoding;
  // A chosen file would be read in place of the text.
  if (target.name === "text") form.elements.file.value = "";
  report().replaceChildren(); // It is out of date.
});

addEventListener("click", ({ target }) => target.matches("button[data-box]") && correct(target, 0));
