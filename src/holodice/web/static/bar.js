// The GM's command bar: completion, history and a preview of what Enter will do.
import { keep } from "./drafts.js";
import { items, send } from "./outbox.js";
import { byId, cancel, make, refusal, soon } from "./page.js";
import { showHelp } from "./panel.js";
import { currentPreview, preview } from "./previews.js";
import { toast } from "./server.js";
import { shelf } from "./storage.js";

const kept = shelf("", "sessionStorage");

export function commandBar() {
  const [bar, input, list, output] = ["bar", "command", "completions", "preview"].map(byId);
  const history = kept.get("history") ?? [];
  let recalled = history.length, completions = [], completed = null, chosen = -1, refused;

  function showCompletions(found, line) {
    [completions, completed, chosen] = [found, line, -1];
    list.replaceChildren(...found.slice(0, 30).map(({ text, hint }, at) => make("li", { id: `completion-${at}`, role: "option", textContent: text, title: hint })));
    list.hidden = !found.length;
    input.ariaExpanded = String(found.length > 0);
    input.removeAttribute("aria-activedescendant");
  }

  async function look(completing = true) {
    const line = input.value;
    const reply = line.trim() ? await preview({ command: line, words: true, complete: completing }) : {};
    if (line !== input.value) return;
    // While a word can still be completed, it is too early to call it wrong.
    if (completing) showCompletions(reply.completions ?? [], line);
    output.innerHTML = reply.refused && completions.length && completed === line ? "" : (reply.html ?? "");
  }

  function choose(at) {
    const count = list.children.length;
    const { start, text } = completions[(chosen = (at + count) % count)];
    const done = count === 1;
    input.value = [...completed].slice(0, start).join("") + text + (done && !text.endsWith("=") ? " " : "");
    keep(input);
    [...list.children].forEach((item, index) => (item.ariaSelected = String(index === chosen)));
    input.setAttribute("aria-activedescendant", `completion-${chosen}`);
    list.children[chosen].scrollIntoView({ block: "nearest", inline: "nearest" });
    look(done);
  }

  function put(line) {
    input.value = line;
    keep(input);
    showCompletions([], null);
    output.replaceChildren();
  }

  async function run(line) {
    const retyped = items().filter((item) => item.reply?.error && item.text === line);
    const reply = await send({ order: { command: line }, label: "Command", text: line }, retyped);
    if (!reply.error || input.value || !reply.dealtWith()) return;
    put((refused = line));
    output.replaceChildren(refusal(`${line.slice(0, 60)}: ${reply.error}`));
  }

  bar.addEventListener("submit", (event) => {
    event.preventDefault();
    event.stopPropagation();
    const line = input.value.trim();
    if (!line) return;
    if (history.at(-1) !== line) history.push(line);
    recalled = history.length;
    kept.set("history", history.slice(-200));
    put("");
    cancel(input);
    if (/^help\b/i.test(line)) return showHelp(line.slice(4).trim());
    run(line);
  });

  input.addEventListener("input", () => {
    completed = refused = null;
    soon(input, 60, look);
  });

  input.addEventListener("keydown", async (event) => {
    const exhausted = completed === input.value && !completions.length; // Then Tab leaves, as it does anywhere.
    if (event.key === "Tab" && input.value && !exhausted) {
      event.preventDefault();
      cancel(input);
      if (completed === null) await look();
      if (completions.length && completed !== null) choose(event.shiftKey ? Math.max(chosen, 0) - 1 : chosen + 1);
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      event.preventDefault();
      recalled = Math.min(Math.max(recalled + (event.key === "ArrowUp" ? -1 : 1), 0), history.length);
      put(history[recalled] ?? "");
      look(false);
    } else if (event.key === "Escape") {
      put("");
    }
  });

  // The preview can offer something to do first. The line stays in the bar, to be entered afterwards.
  output.addEventListener("click", async ({ target }) => {
    const { command, stamp } = target.dataset;
    if (!command) return;
    target.remove();
    input.focus();
    const reply = await send({ order: { command, stamp: stamp && Number(stamp) }, label: target.textContent });
    if (reply.error && reply.dealtWith()) toast(reply.error);
  });

  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (event.target.parentElement === list) choose([...list.children].indexOf(event.target));
  });

  // Game chat goes to the form that asks before using it, if this table has one.
  input.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    const area = document.querySelector('#tools form[data-shows="result"] textarea');
    if (!area || !/\n.|^\s*\[/.test(text)) return;
    event.preventDefault();
    area.closest("details").open = true;
    area.value = text;
    area.dispatchEvent(new Event("input", { bubbles: true }));
    setTimeout(() => area.form.querySelector(".go").focus(), 50);
    area.form.onsubmit = () => {
      if (!currentPreview(area.form)) return;
      area.form.onsubmit = null;
      input.focus();
    };
  });

  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, textarea, select")) return;
    event.preventDefault();
    input.focus();
  });

  if (matchMedia("(pointer: fine)").matches) input.focus({ preventScroll: true });

  // What a line would do changes with the table. The refusal of a line that was sent stays until it is edited.
  return { refresh: () => input.value && input.value !== refused && soon(output, 60, () => look(false)) };
}
