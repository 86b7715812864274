// The log: new posts and older pages.
import { byId, loaded, make } from "./page.js";
import { toast } from "./server.js";

const MOST_POSTS = 400;
const [story, posts, earlier, bookkeeping] = ["story", "posts", "earlier", "bookkeeping"].map(byId);
const numbered = () => [...posts.querySelectorAll(":scope > [data-number]")];
const firstNumber = () => Number(numbered()[0]?.dataset.number ?? 1);
let whispers = [];

export const latestPost = () => Number(numbered().at(-1)?.dataset.number ?? 0);

// A player's whispers come apart from the story that everyone shares. Each goes after the post that it followed.
export function weave(html) {
  if (html !== undefined) whispers = [...make("template", { innerHTML: html }).content.children];
  const [first, shared] = [firstNumber(), numbered()];
  for (const whisper of whispers) {
    const [after, shown] = [Number(whisper.dataset.after), byId(whisper.id)];
    if (shown) shown.className = whisper.className;
    else if (after >= first || first <= 1) posts.insertBefore(whisper.cloneNode(true), shared.find(({ dataset }) => dataset.number > after) ?? null);
  }
  foldChores();
  earlier.hidden = first <= 1;
}

// Of a long run of bookkeeping, only the last two posts show until the rest is asked for.
function foldChores() {
  let run = 0, any = false;
  for (const post of [...posts.children].reverse()) {
    run = post.classList.contains("chore") ? run + 1 : 0;
    any ||= run > 2;
    post.classList.toggle("buried", run > 2 && bookkeeping.ariaPressed === "false");
  }
  bookkeeping.toggleAttribute("hidden", !any);
}

export function addPosts(html, reset) {
  if (reset) posts.innerHTML = html.join("");
  for (const each of reset ? [] : html) {
    posts.insertAdjacentHTML("beforeend", each);
    const post = posts.lastElementChild;
    post.classList.add("fresh");
    setTimeout(() => post.classList.remove("fresh"), 2000);
    byId(`post-${post.dataset.reverses}`)?.classList.toggle("undone");
    // A whisper to the GM must not be lost among the rolls.
    if (post.dataset.by && post.dataset.by !== loaded.seat && !post.dataset.reverses) toast(post.querySelector(".told").textContent.trim(), true, 9000);
  }
  while (posts.children.length > MOST_POSTS && story.scrollTop > -50) posts.firstElementChild.remove();
  while (firstNumber() > 1 && posts.firstElementChild.dataset.after) posts.firstElementChild.remove();
  weave();
}

earlier.addEventListener("click", async () => {
  const before = firstNumber();
  const reply = await fetch(`log?before=${before}`).then((r) => r.json()).catch(() => ({ error: "Holodice did not answer; try again." }));
  toast(reply.error ?? "");
  if (before === firstNumber()) posts.insertAdjacentHTML("afterbegin", reply.html ?? "");
  weave();
});

// On a narrow screen a tap opens or shuts the story. On any, bookkeeping can be unfolded.
story.addEventListener("click", ({ target }) => {
  if (target.closest("summary")) return;
  const toggle = target.closest("button") ?? (getSelection().isCollapsed && byId("whole-story"));
  if (toggle?.ariaPressed) toggle.ariaPressed = String(toggle.ariaPressed === "false");
  foldChores();
});
