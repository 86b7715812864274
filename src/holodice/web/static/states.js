// Classes on the body, by which the stylesheets lay the page out.
//
// A :has() on a large element could say the same, but then any change inside it restyles the whole page.

const STATES = {
  "panel-open": "#drawer:not([hidden])",
  "whole-story": '#whole-story[aria-pressed="true"]',
  "every-tool": "#all-tools[open]",
  "top-unfolded": "#tools [open], .scene [open]",
  "no-cast": "#cast > .empty",
  "roll-open": "#rolls > .roll",
  "terse-rolls": "#rolls > .terse",
  "asked": "#rolls > .yours", // A roll waits for this seat's answer.
  "own-news": "#rolls > .own:is(.crit, .fumble, .bad)",
  "own-turn": "#moves > [data-cue]",
  "leading-move": "#moves .led",
  "peeking": "#moves .peek[open]",
};

export const holds = (state) => document.body.classList.contains(state);

export function markStates() {
  for (const [state, selector] of Object.entries(STATES)) document.body.classList.toggle(state, Boolean(document.querySelector(selector)));
}

// Whoever adds or removes elements calls it, since they may measure the page before an observer would run.
new MutationObserver(markStates).observe(document.body, { subtree: true, attributeFilter: ["open", "aria-pressed"] });
markStates();
