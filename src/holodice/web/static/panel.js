// What this screen is looking at, and the side panel. The server draws both from `look`.
import { tell } from "./live.js";
import { byId } from "./page.js";
import { fitScene } from "./stage.js";
import { markStates } from "./states.js";

const [DOUBLE_TAP, FINGER] = [400, 20]; // Milliseconds and pixels.
export const drawer = byId("drawer");
export const look = { focus: "", panel: "", name: "", tab: "", menu: "", ...history.state };
let opener, searchFor, closingTap, goingBack = false;

export function lookAt(change) {
  tell({ look: Object.assign(look, change) });
  markHistory();
}

export function openPanel(panel, name = "", tab = "") {
  if (!drawer.contains(document.activeElement)) opener = document.activeElement;
  lookAt({ panel, name, tab });
}

export function closePanel() {
  lookAt({ panel: "" });
  drawer.hidden = true;
  markStates();
  fitScene();
  opener?.focus({ preventScroll: true });
}

// A panel stays hidden until its drawing has come.
export function showPanel() {
  if (drawer.hidden) {
    drawer.hidden = false;
    markStates();
    drawer.focus();
  }
  for (const box of drawer.querySelectorAll("[data-search]")) {
    box.value = searchFor ?? box.value;
    search(box);
  }
  searchFor = null;
}

export function showHelp(topic) {
  searchFor = topic;
  if (look.panel === "help") showPanel();
  openPanel("help");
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

// An open panel is one step of history: Back closes it, and a reload finds it again.
export function markHistory() {
  const { panel, name, tab } = look;
  if (goingBack) return;
  if (panel) history[history.state ? "replaceState" : "pushState"]({ panel, name, tab }, "");
  else if (history.state) {
    goingBack = true;
    history.back();
  }
}

addEventListener("popstate", ({ state }) => {
  const ours = goingBack;
  goingBack = false;
  if (ours) markHistory();
  else if (state) lookAt(state);
  else closePanel();
});

addEventListener("input", ({ target }) => "search" in target.dataset && search(target));

addEventListener("click", ({ target }) => {
  const opens = target.closest("[data-look]")?.dataset;
  if (opens) openPanel(opens.panel, opens.name, opens.tab);
  else if (target.closest("[data-close]")) closePanel();
});

// The second tap of a double tap on Close would press whatever lay beneath it.
addEventListener("click", (event) => {
  const { timeStamp, x, y } = closingTap ?? {};
  if (event.timeStamp - timeStamp < DOUBLE_TAP && Math.hypot(event.x - x, event.y - y) < FINGER) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.detail && event.target.closest("[data-close], [data-shut], #zoom button")) closingTap = event;
}, true);
