// What every script on a seat's page needs to know about it.

export const byId = (id) => document.getElementById(id);
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const refusal = (textContent) => make("p", { className: "refusal", textContent });

// The seat's name, the last post that the page came with, and which regions it came with.
export const loaded = byId("top").dataset;
export const role = document.documentElement.dataset.role;

const timers = new WeakMap();

// Each owner has one job waiting at most, so a later job replaces an earlier one.
export function soon(owner, wait, job) {
  cancel(owner);
  timers.set(owner, setTimeout(job, wait));
}

export const cancel = (owner) => clearTimeout(timers.get(owner));
