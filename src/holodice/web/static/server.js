// Asking the server for something, and telling the user how it went.

const RETRY_WAITS = [300, 1000, 2000, 4000];
let toastTimer;

export function toast(text, fine = false) {
  const box = document.getElementById("toast");
  box.textContent = text;
  box.className = fine ? "fine" : "";
  box.onclick = () => toast("");
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(() => toast(""), fine ? 2000 : 9000);
}

// Other sites cannot set this header, which is what keeps them from acting for the user.
export async function post(path, body, { retry = false } = {}) {
  const request = { method: "POST", headers: { "X-Holodice": "1" }, body: body instanceof Blob ? body : JSON.stringify(body) };
  for (const wait of [...(retry ? RETRY_WAITS : []), null]) {
    try {
      const reply = await fetch(path, request);
      if (reply.status === 413) return { error: "That is larger than Holodice takes; try something smaller." };
      return await reply.json();
    } catch {
      if (wait) await new Promise((resume) => setTimeout(resume, wait));
    }
  }
  return { error: "Holodice did not answer. Once it is back, see whether that went through before you try again." };
}

// The id makes a retry safe. (Plain HTTP has no crypto.randomUUID.)
export function command(order) {
  const request = crypto.getRandomValues(new BigUint64Array(2)).join("-");
  return post("do", { ...order, request }, { retry: true });
}

// For a form with data-post. A file or pasted text is the body, and the other fields go in the address.
export async function submit(form, submitter) {
  const values = Object.fromEntries(new FormData(form, submitter));
  const { file, text, ...query } = values;
  form.ariaBusy = "true";
  const reply = file
    ? await post(`${form.dataset.post}?${new URLSearchParams({ ...query, filename: file.name, pasted: file.name ? "" : "yes" })}`, file.name ? file : new Blob([text]))
    : await post(form.dataset.post, values);
  if (!reply.go) form.ariaBusy = null;
  toast(reply.error ?? reply.done ?? "", !reply.error);
  if (reply.go) location.assign(reply.go);
  return reply;
}

export const seats = {
  all: () => JSON.parse(localStorage.getItem("seats") ?? "{}"),
  keep(path, seat) {
    localStorage.setItem("seats", JSON.stringify({ ...seats.all(), [path]: seat }));
  },
};
