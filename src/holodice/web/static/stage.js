// The scene's fold, and what is new to this screen: a handout or a whisper that it has not opened yet.
import { byId, role } from "./page.js";
import { shelf } from "./storage.js";

const MOST_NEWS = 3;
const MOST_REMEMBERED = 1000;
const FEW = 12;
const MOST_ACROSS = 7;
const HELD_FOR = 60_000;
const opened = shelf(`opened ${location.pathname} `);
const held = byId("held-up");
let given, timer, fitted, chosen, scene = document.querySelector(".scene")?.id;

export function showNews() {
  const read = new Set(opened.get("ids"));
  const inSight = [...document.querySelectorAll("#drawer:not([hidden]) [data-read]:not(details:not([open]) *)")].map(({ dataset }) => dataset.read);
  if (inSight.some((id) => !read.has(id))) opened.set("ids", [...new Set([...read, ...inSight])].slice(-MOST_REMEMBERED));
  const buttons = [...document.querySelectorAll("[data-news]")];
  const unread = buttons.filter(({ dataset: { news } }) => !read.has(news) && !inSight.includes(news)).slice(-MOST_NEWS);
  for (const button of buttons) button.hidden = !unread.includes(button);
}

// On a wide screen a scene stands open while the cast still fits, until the user folds or unfolds it.
export function fitScene() {
  const [fold, cast] = [document.querySelector(".scene > details"), byId("cast")];
  const [cards, crowded] = [cast.querySelectorAll(".card").length, !byId("drawer").hidden];
  const asked = `${fold?.id} ${cards} ${crowded}`;
  if (!fold || held || fold.id === chosen || asked === fitted || !matchMedia("(min-width: 60rem)").matches) return;
  fitted = asked;
  fold.open = true;
  if ("fighting" in fold.dataset || (role === "gm" && (cards > FEW || crowded))) fold.open = cast.scrollHeight <= cast.clientHeight;
}

// Nobody scrolls a TV. The stylesheet goes by the number of cards, which does not allow for crews, chases or many tags.
export function fitCast() {
  const [cast, cards] = [byId("cast"), document.querySelector(".spectator .cards")];
  if (!cards) return;
  cards.style.removeProperty("--across");
  let across = Number(getComputedStyle(cards).getPropertyValue("--across"));
  while (across && across < MOST_ACROSS && cast.scrollHeight > cast.clientHeight) cards.style.setProperty("--across", ++across);
}

// A new scene comes into sight, and the turn's or the scene's changing ends a TV's look at a handout.
export function storyMoved(turnChanged) {
  const [was, typing] = [scene, document.activeElement.matches("input, textarea")];
  scene = document.querySelector(".scene")?.id;
  if (turnChanged || scene !== was) putDown();
  if (scene && scene !== was && !typing) scrollTo(0, 0);
}

function putDown() {
  clearTimeout(timer);
  held?.replaceChildren();
}

// A TV holds up a handout as it is given, for a minute or until the story moves on.
export function holdUpNew() {
  const all = [...document.querySelectorAll("[data-held-up]")];
  const fresh = given && all.findLast(({ dataset }) => !given.includes(dataset.heldUp));
  if (fresh || all.length < given?.length) putDown();
  given = all.map(({ dataset }) => dataset.heldUp);
  if (!fresh) return;
  held.append(fresh.content.cloneNode(true));
  timer = setTimeout(putDown, HELD_FOR);
}

addEventListener("click", ({ target }) => (chosen = target.closest(".scene summary")?.parentElement.id ?? chosen));
addEventListener("resize", fitCast);
held?.addEventListener("click", putDown);
addEventListener("toggle", ({ target }) => target.matches(".handout") && showNews(), true);
opened.watch(showNews);
