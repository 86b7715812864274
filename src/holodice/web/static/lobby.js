// The first screen, and the page that a link opens.
import { post, seats, submit } from "./server.js";

const byId = (id) => document.getElementById(id);

function listSeats(list, wanted) {
  for (const [path, seat] of Object.entries(seats.all()).filter(([, seat]) => seat && wanted(seat))) {
    const item = list.appendChild(document.createElement("li"));
    item.appendChild(document.createElement("span")).textContent = `${seat.name}, at ${seat.table}`;
    Object.assign(item.appendChild(document.createElement("a")), { href: path, className: "button", textContent: "Go back" });
  }
  return list.children.length > 0;
}

// The token follows a #, so it never reaches a log or a referrer. It leaves the address bar at once.
async function openDoor() {
  const token = location.hash.slice(1) || history.state?.token || "";
  history.replaceState({ token }, "", location.pathname);
  const reply = await post("/join", { token });
  if (reply.go) return location.replace(reply.go);
  byId("door-title").textContent = reply.table ? `Join ${reply.table}` : "That link did not open";
  byId("door-text").textContent = reply.error ?? "Give a name that the GM will know. You choose a character next.";
  const form = byId("door").querySelector("form");
  form.hidden = !reply.table;
  form.elements.token.value = token;
  byId("door-seats").replaceChildren();
  byId("door-seats").hidden = !listSeats(byId("door-seats"), (seat) => seat.table === reply.table && seat.role === "player");
  form.elements.name.focus();
}

addEventListener("submit", (event) => {
  event.preventDefault();
  if (!event.target.ariaBusy) submit(event.target, event.submitter);
});

if (byId("door")) {
  addEventListener("hashchange", openDoor);
  openDoor();
}
if (byId("remembered")) byId("remembered").hidden = !listSeats(byId("remembered").querySelector("ul"), () => true);

// Back can bring this page out of the browser's cache, with a form still marked as busy.
addEventListener("pageshow", (event) => event.persisted && location.reload());
