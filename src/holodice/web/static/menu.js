// A card's own menu, for the GM: conditions, range and cover, right beside the button that opens it.
import { byId } from "./page.js";
import { look, lookAt } from "./panel.js";

const GAP = 6;
const menu = byId("menu");
let region; // Where it was opened: a card has a button for it, and so have the moves.
const buttonOf = (name) => [region, byId("cast")].flatMap((each) => [...each.querySelectorAll("[data-menu]")]).find(({ dataset }) => dataset.menu === name);

// It keeps its place while it is open, so that nothing moves under the pointer unless it must.
function place(button) {
  const { left, top, bottom } = (button.closest(".card") ?? button).getBoundingClientRect();
  const below = bottom + GAP + menu.offsetHeight < innerHeight;
  menu.style.setProperty("--left", `${Math.max(Math.min(left, innerWidth - menu.offsetWidth - GAP), GAP)}px`);
  menu.style.setProperty("--top", `${Math.max(below ? bottom + GAP : top - GAP - menu.offsetHeight, GAP)}px`);
}

export function closeMenu() {
  if (!look.menu) return;
  // The condition that was just pressed may have been redrawn away already.
  if (document.activeElement.matches("#menu, #menu *, body")) buttonOf(look.menu)?.focus({ preventScroll: true });
  menu.hidden = true;
  lookAt({ menu: "" });
}

function open(button) {
  region = button.closest("#cast, #moves");
  menu.hidden = true;
  lookAt({ menu: button.dataset.menu });
}

// It stays hidden until its drawing has come. Then it outlasts its button, or a press would land on what lies beneath.
export function showMenu() {
  const [button, drawn] = [buttonOf(look.menu), menu.firstElementChild?.dataset.name === look.menu];
  if (menu.hidden ? !button : !drawn) return closeMenu();
  if (!menu.hidden || !drawn) return;
  menu.hidden = false;
  place(button);
  menu.focus({ preventScroll: true });
}

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-menu]");
  if (button && button.dataset.menu !== look.menu) open(button);
  else if (!target.closest("#menu") || target.closest("[data-shut]")) closeMenu();
});
addEventListener("contextmenu", (event) => {
  const button = event.target.closest(".card")?.querySelector("[data-menu]");
  if (!button) return;
  event.preventDefault();
  open(button);
});
