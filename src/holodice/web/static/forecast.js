// The GM's forecast panel. A forecast belongs to the socket that asked for it, and ends with that socket.
import { isLive, tell } from "./live.js";
import { send } from "./outbox.js";
import { byId, refusal } from "./page.js";
import { toast } from "./server.js";

let running = false;

export function forecastDrawn() {
  running = Boolean(byId("forecast")?.querySelector("progress"));
}

export function forecastLost() {
  if (running) byId("forecast")?.replaceChildren(refusal("The connection was lost, which stopped this forecast; press Forecast to start again."));
  running = false;
}

async function apply(button) {
  const { basis, ...order } = JSON.parse(button.value);
  const label = button.textContent;
  button.remove();
  const reply = await send({ path: "tune", order, basis, label });
  if (reply.done || (reply.error && reply.dealtWith())) toast(reply.error ?? reply.done, !reply.error);
}

export function askForecast(form, submitter) {
  if (submitter?.name === "apply") return apply(submitter);
  if (isLive() && tell({ forecast: Object.fromEntries(new FormData(form, submitter)) })) running = true;
  else toast("A forecast needs the connection; ask again when it is back.");
}

// Enter would press the form's first button, which is Forecast.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".tune input")) return;
  event.preventDefault();
  event.target.closest(".tune").querySelector("button").click();
});
