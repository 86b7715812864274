// Bringing into sight whatever now waits for this seat.
import { isTyped } from "./controls.js";
import { draftOf } from "./drafts.js";
import { byId, role } from "./page.js";
import { look, lookAt, openPanel } from "./panel.js";
import { holdUpNew, storyMoved } from "./stage.js";
import { holds } from "./states.js";

const title = document.title;
let turn, questions = [], cued = false;
let moved = false; // The user has just taken one of their moves.
let picked = false; // The GM has just pressed a card.

export function attend({ regions, posts }) {
  if (regions.rolls) showNewRoll();
  // The moves of a card that was just pressed may be taller than those that they replace.
  if (picked && regions.moves) showMoves();
  picked = false;
  if (posts) moved = false;

  // The GM's attention goes back to whoever is up when the turn moves, unless they are in the middle of a move.
  const now = byId("status").firstElementChild.dataset.turn;
  if (turn !== undefined && turn !== now && look.focus && !midMove()) lookAt({ focus: "" });
  storyMoved(turn !== now);
  turn = now;
  if ("handouts" in regions && role === "spectator") holdUpNew();
  if (role === "player") cue(holds("own-turn") || holds("asked"));
}

function midMove() {
  const form = document.activeElement.closest("#moves form:not([aria-busy])");
  return Boolean(form && (draftOf(form) || form.closest("details.offer[open]")));
}

const showMoves = () => byId("moves").scrollIntoView({ block: "nearest" });

// Rolls open above the moves. The GM can answer everyone's, so their view shifts only for a move of their own.
function showNewRoll() {
  const rolls = [...byId("rolls").querySelectorAll(".yours")];
  // A roll that has come to a new choice counts as a new roll.
  const question = (roll) => [roll.id, ...[...roll.querySelectorAll("form")].map((form) => form.dataset.command)].join();
  const fresh = rolls.find((roll) => !questions.includes(question(roll)));
  questions = rolls.map(question);
  if (moved || (role === "player" && !isTyped(document.activeElement))) fresh?.scrollIntoView({ block: "nearest" });
}

function cue(mine) {
  if (mine === cued) return;
  cued = mine;
  document.title = mine ? `Your move! ${title}` : title;
  if (mine && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(120);
  if (mine && !document.activeElement.matches("input, textarea")) scrollTo(0, 0);
}

addEventListener("submit", ({ target }) => (moved = Boolean(target.closest("#moves"))));

// The GM presses a card once for its moves, and again for its sheet.
addEventListener("click", ({ target }) => {
  const name = target.closest("[data-focus]")?.dataset.focus;
  if (!name) return;
  if (look.focus === name) return openPanel("sheet", name);
  lookAt({ focus: name, ...(look.panel === "sheet" && { name }) });
  showMoves();
  picked = true;
});
