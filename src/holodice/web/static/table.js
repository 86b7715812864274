// A seat's page. The server draws everything; this keeps it live and passes clicks back.
import { commandBar } from "./bar.js";
import { forget, redraw } from "./drafts.js";
import { connect } from "./live.js";
import { fold, refresh, take } from "./offers.js";
import { post, seats, submit, toast } from "./server.js";
import { addPosts } from "./story.js";

const byId = (id) => document.getElementById(id);
const drawer = byId("drawer");
const { table, seat, role } = byId("top").dataset;
const title = document.title;
const look = { focus: "", panel: "", name: "", tab: "", ...history.state };
let opener, onceOpen, turn, cued = false, retreating = false;

const send = connect({ opened: () => send({ look }), received, gone: () => seats.keep(location.pathname, null) });
seats.keep(location.pathname, { table, name: seat, role });

function lookAt(change) {
  send({ look: Object.assign(look, change) });
  markHistory();
}

function open(panel, name = "", tab = "") {
  if (!drawer.contains(document.activeElement)) opener = document.activeElement;
  lookAt({ panel, name, tab });
}

function close() {
  lookAt({ panel: "" });
  drawer.hidden = true;
  opener?.focus({ preventScroll: true });
}

// An open panel is one step of history: Back closes it, and a reload finds it again.
function markHistory() {
  const { panel, name, tab } = look;
  if (retreating) return;
  if (panel) history[history.state ? "replaceState" : "pushState"]({ panel, name, tab }, "");
  else if ((retreating = Boolean(history.state))) history.back();
}

addEventListener("popstate", ({ state }) => {
  const ours = retreating;
  retreating = false;
  if (ours) markHistory();
  else if (state) lookAt(state);
  else close();
});

function received({ regions = {}, posts, reset, look: renamed }) {
  Object.assign(look, renamed);
  if (renamed) markHistory();
  for (const [id, html] of Object.entries(regions)) {
    const region = byId(id);
    if (!region || (region === drawer && look.panel === "" && html)) continue;
    redraw(region, html);
    refresh(region);
  }
  if (regions.drawer && look.panel) showDrawer();
  if (posts) addPosts(posts, reset);

  // The GM's attention goes back to whoever is up when the turn moves.
  const now = byId("status").firstElementChild.dataset.turn;
  if (turn !== undefined && turn !== now && look.focus) lookAt({ focus: "" });
  turn = now;
  if (role === "player") cue(Boolean(document.querySelector("[data-cue], .roll.yours")));
}

function showDrawer() {
  if (drawer.hidden) {
    drawer.hidden = false;
    drawer.focus();
  }
  onceOpen?.();
  onceOpen = null;
  drawer.querySelectorAll("[data-search]").forEach(search);
}

function cue(mine) {
  document.title = mine ? `Your move! ${title}` : title;
  if (mine && !cued && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(120);
  if (mine && !cued && !document.activeElement.matches("input, textarea")) scrollTo(0, 0);
  cued = mine;
}

function search(box) {
  const page = box.closest(".page");
  const wanted = box.value.trim().toLowerCase();
  page.classList.toggle("searching", Boolean(wanted));
  for (const row of page.querySelectorAll(".row")) {
    row.classList.toggle("unmatched", !row.firstElementChild.textContent.toLowerCase().includes(wanted));
  }
  for (const section of page.querySelectorAll("section")) {
    section.classList.toggle("unmatched", Boolean(wanted) && !section.querySelector(".row:not(.unmatched)"));
  }
}

async function sendForm(form, submitter) {
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const reply = await submit(form, submitter);
  const into = byId(form.dataset.into);
  if (into) into.innerHTML = reply.html ?? "";
  if (reply.html) into.scrollIntoView({ block: "nearest" });
  else if (!reply.error && !("instant" in form.dataset)) forget(form);
  return reply;
}

async function askForecast(form, submitter) {
  if (submitter?.name !== "apply") return send({ forecast: Object.fromEntries(new FormData(form, submitter)) });
  const reply = await post("tune", JSON.parse(submitter.value));
  toast(reply.error ?? reply.done, !reply.error);
  if (!reply.error) submitter.remove();
}

addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.ariaBusy || form.dataset.saves) return;
  if ("forecast" in form.dataset) return askForecast(form, event.submitter);
  const closes = form.closest("[data-closes]") && !matchMedia("(min-width: 75rem)").matches;
  const reply = await (form.dataset.command ? take(form) : sendForm(form, event.submitter));
  if (reply?.joined) open("sheet", reply.joined);
  else if (closes && !reply.error) close();
});

addEventListener("click", ({ target }) => {
  const { dataset } = target.closest("[data-look], [data-focus], [data-close]") ?? {};
  if (!target.closest("#tools details, #bar")) document.querySelectorAll("#tools details.offer[open]").forEach(fold);
  if (!dataset) return;
  if ("close" in dataset) close();
  else if ("look" in dataset) open(dataset.panel, dataset.name, dataset.tab);
  else if (look.focus === dataset.focus) open("sheet", dataset.focus);
  else {
    lookAt({ focus: dataset.focus, ...(look.panel === "sheet" && { name: dataset.focus }) });
    byId("moves").scrollIntoView({ block: "nearest" });
  }
});

addEventListener("input", ({ target }) => {
  if ("search" in target.dataset) search(target);
  else if (target.form && "instant" in target.form.dataset) target.form.requestSubmit();
  else if (target.form?.dataset.into) byId(target.form.dataset.into).replaceChildren(); // Its preview is out of date.
});
addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target.matches("input, textarea")) target.form?.requestSubmit();
  if (key !== "Escape") return;
  const unfolded = target.closest("details.offer[open]");
  if (unfolded) fold(unfolded);
  else if (!drawer.hidden) close();
});

if (byId("bar")) {
  commandBar((topic) => {
    onceOpen = () => (drawer.querySelector("[data-search]").value = topic);
    if (look.panel === "help") showDrawer();
    open("help");
  });
}
