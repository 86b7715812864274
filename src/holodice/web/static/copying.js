// Copying characters and preparation to another table.
import { byId, make } from "./page.js";
import { markBusy, newId, post, toast } from "./server.js";

const listed = new WeakSet();
let request; // Until the form changes, confirming it again is the same request.

function askForLink(form) {
  byId("copy-link").hidden = form.elements.link.disabled = Boolean(form.elements.table.value);
}

export async function listTargets() {
  const form = byId("copying");
  if (!form || listed.has(form)) return;
  listed.add(form);
  const { tables = [] } = await fetch("copy").then((answer) => answer.json()).catch(() => ({}));
  const options = tables.map(({ table, seat }) => Object.assign(new Option(table, table), { seat }));
  form.elements.table.prepend(...options);
  form.elements.table.selectedIndex = form.elements.link.value ? options.length : 0;
  if (!form.isConnected) return;
  byId("copy-targets").hidden = !options.length;
  askForLink(form);
}

// A GM's link proves the right to copy there. If this browser has a seat at that table, the seat is asked for its link.
async function target(form) {
  const option = form.elements.table.selectedOptions[0];
  if (option.seat) option.link ??= (await post(`../${option.seat}/link`, {})).url;
  return option.value ? { table: option.value, link: option.link } : { link: form.elements.link.value };
}

export async function copyToTable(form, submitter) {
  if (form.hasAttribute("aria-busy")) return;
  const [values, confirm] = [new FormData(form), submitter?.name === "confirm"];
  const selection = { parts: values.getAll("parts"), clashes: values.get("clashes") };
  if (!confirm) request = newId();
  markBusy(form, true);
  const reply = await post("copy", { ...(await target(form)), selection, confirm }, { id: request });
  markBusy(form, false);
  if (reply.again) return toast(reply.error);
  const said = make("p", { className: reply.error ? "refusal" : reply.done ? "prompt" : "result", textContent: reply.error ?? reply.done ?? reply.text });
  const go = reply.report && !reply.report.refusal ? [make("button", { className: "primary", name: "confirm", textContent: `Copy to ${reply.table}` })] : [];
  byId("copy-report")?.replaceChildren(said, ...go);
  byId("copy-report")?.scrollIntoView({ block: "nearest" });
}

addEventListener("input", ({ target: { form } }) => {
  if (form?.id !== "copying") return;
  byId("copy-report").replaceChildren();
  askForLink(form);
});
