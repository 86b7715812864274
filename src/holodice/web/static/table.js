// A seat's page. The server draws everything; this keeps it live and passes forms back.
import { attend } from "./attention.js";
import { commandBar } from "./bar.js";
import "./clipboard.js";
import { isTyped } from "./controls.js";
import { copyToTable, listTargets } from "./copying.js";
import { showCovered } from "./covered.js";
import { restore } from "./drafts.js";
import { showFields } from "./fields.js";
import { sendForm } from "./files.js";
import { askForecast, forecastDrawn, forecastLost } from "./forecast.js";
import { sendImport } from "./importing.js";
import { connect, isLive, probe } from "./live.js";
import { closeMenu, showMenu } from "./menu.js";
import { focusNextBox, fold, take } from "./offers.js";
import "./options.js";
import { hurry, items, release, show, unseen, watch } from "./outbox.js";
import { byId, role, soon } from "./page.js";
import { closePanel, drawer, look, markHistory, openPanel, showPanel } from "./panel.js";
import { showPictures } from "./pictures.js";
import { refresh } from "./previews.js";
import { keepingPlace, redraw, redrawCard } from "./redraw.js";
import { fitCast, fitScene, showNews } from "./stage.js";
import { markStates } from "./states.js";
import { addPosts, latestPost, weave } from "./story.js";
import { showOutage } from "./unsent.js";

connect({ look, opened, received, outage });
for (const form of document.forms) restore(form);
refresh(document.body);
fitScene();
fitCast();
release(true);
const bar = role === "gm" ? commandBar() : null;

// A command that gets no answer, or whose post never comes, is the first sign of a dead line.
const overdue = (item) => (item.reply ? unseen(item) : item.tries);
watch(() => soon(probe, 1000, () => items().some(overdue) && isLive() && probe()));

function opened() {
  forecastLost();
  hurry();
}

function outage(text) {
  if (text) forecastLost();
  showOutage(text);
}

// Everything is drawn before anything is measured, so that the browser lays the page out once.
function received({ regions = {}, cards = [], posts, reset, look: renamed, renames = [] }) {
  Object.assign(look, renamed);
  if (renamed) markHistory();
  keepingPlace(renames, () => drawRegions(regions, cards));
  if (posts) drawPosts(posts, reset);
  if ("whispers" in regions) weave(regions.whispers);
  if (regions.forecast) forecastDrawn();

  if (regions.drawer && look.panel) {
    showPanel();
    listTargets();
  }
  if (regions.drawer || regions.handouts) showNews();
  if (regions.scene || regions.cast || cards.length || regions.drawer) fitScene();
  if ("scene" in regions || regions.cast || cards.length) fitCast();
  if (look.menu) showMenu();
  if (regions.rolls || regions.drawer) focusNextBox();
  // A field that is redrawn away gets no word that it was left.
  if (regions.drawer && !isTyped(document.activeElement)) release();
  attend({ regions, posts });
  showCovered();
}

function drawRegions(regions, cards) {
  cards.forEach(redrawCard);
  for (const [id, html] of Object.entries(regions)) {
    const region = byId(id);
    // A drawing of the drawer can cross with the user's opening or closing it.
    if (!region || (region === drawer && Boolean(look.panel) !== Boolean(html))) continue;
    redraw(region, html);
    refresh(region);
  }
  showFields();
  showPictures();
  markStates();
}

function drawPosts(posts, reset) {
  addPosts(posts, reset);
  show(latestPost());
  document.querySelectorAll('form[data-shows="result"]').forEach(refresh);
  bar?.refresh();
}

addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (form.dataset.saves || (form.dataset.post && form.hasAttribute("aria-busy"))) return;
  if ("forecast" in form.dataset) return askForecast(form, submitter);
  if ("copying" in form.dataset) return copyToTable(form, submitter);
  if (form.id === "import") return sendImport(form, submitter);
  // On a narrow screen the panel would cover the result of a roll that was made from it.
  const closesPanel = form.closest("[data-closes]") && !matchMedia("(min-width: 75rem)").matches;
  const closesMenu = form.closest("#menu .once");
  const looked = JSON.stringify(look);
  const reply = await (form.dataset.command ? take(form) : sendForm(form, submitter));
  if (!reply || reply.error) return;
  if (closesMenu) closeMenu();
  if (reply.joined) openPanel("sheet", reply.joined);
  else if (closesPanel && !reply.dropped && looked === JSON.stringify(look)) closePanel();
});

addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target.matches("input, textarea")) target.form?.requestSubmit();
  if (key !== "Escape" || target.closest("#zoom")) return;
  const unfolded = target.closest("details.offer[open]");
  if (unfolded) fold(unfolded);
  else if (look.menu) closeMenu();
  else if (!drawer.hidden) closePanel();
});
