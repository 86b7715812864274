// On a short screen, a move's odds and button stay in sight over the end of its form.
// A tab on top of them names the fields that lie beneath, and a press brings those into the clear.
import { byId } from "./page.js";

const tab = byId("covered");
let covered = [], asked = false;

const nameOf = (field) => field.querySelector("legend, span").firstChild.textContent.trim();

// A field that has only its edge covered can still be seen and used.
function liesBeneath(field, cover) {
  const { right, bottom, height } = field.getBoundingClientRect();
  return right > cover.left && bottom - height / 3 > cover.top;
}

function place() {
  asked = false;
  covered = [];
  for (const form of byId("now").querySelectorAll(".led > .full:not(.terse, .box)")) {
    const cover = form.querySelector(":scope > :is(output:not(:empty), .go)");
    const box = cover.getBoundingClientRect();
    const beneath = [...form.querySelectorAll(":scope > .field:not([hidden])")].filter((field) => liesBeneath(field, box));
    if (!beneath.length || !cover.contains(document.elementFromPoint(box.left + 4, box.top + 4))) continue;
    covered = beneath;
    tab.firstElementChild.textContent = covered.map(nameOf).join(", ");
    tab.style.setProperty("--top", `${box.top}px`);
    tab.style.setProperty("--right", `${form.getBoundingClientRect().right}px`);
    tab.style.setProperty("--width", `${form.offsetWidth}px`);
    break;
  }
  tab.toggleAttribute("hidden", !covered.length);
}

// It waits for the next frame, which lays the page out anyway.
export function showCovered() {
  if (!asked) requestAnimationFrame(place);
  asked = true;
}

tab.addEventListener("click", () => covered[0].scrollIntoView({ block: "center" }));
for (const change of ["scroll", "resize", "click", "toggle"]) addEventListener(change, showCovered, { capture: true, passive: true });
// Odds arrive after their form, and make it taller.
const resized = new ResizeObserver(showCovered);
for (const region of ["rolls", "moves"]) resized.observe(byId(region));
