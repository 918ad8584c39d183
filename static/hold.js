// Holds the time in the booking form for as long as the form is open.
import { send } from "./forms.js";

const form = document.querySelector("[data-holds] form");
const problem = document.getElementById("hold-problem");
let submitting = false;
let timer;
let hasRequestedHold = false;

async function hold() {
  hasRequestedHold = true;
  const fields = new FormData(form);
  fields.delete("_key");
  problem.textContent = await send("/holds", fields);
  problem.hidden = !problem.textContent;
}

function holdSoon() {
  clearTimeout(timer);
  timer = setTimeout(hold, 500);
}

// replaceParameters returns url with those of its parameters that match pattern taken from the form.
function replaceParameters(url, pattern) {
  const { pathname, searchParams } = new URL(url, location);
  const kept = [...searchParams].filter(([name]) => !pattern.test(name));
  const replaced = [...new FormData(form)].filter(([name]) => pattern.test(name));
  return `${pathname}?${new URLSearchParams([...kept, ...replaced])}`;
}

// The page is read again with the time that the form now names, so that its cost follows.
function describe() {
  const { dataset } = document.getElementById("main");
  dataset.page = replaceParameters(dataset.page, /^(instrument|start|end|with|repeat|skip)/);
  return dataset.page;
}

// A reload must show the time that is held, and the series with its skipped dates.
const initialURL = describe();
if (form.elements.skip) history.replaceState(null, "", initialURL);
form.addEventListener("change", ({ target }) => {
  const url = describe();
  if (/^(start|end|with)/.test(target.name)) holdSoon();
  if (/^(start|end|with|repeat|skip)/.test(target.name)) history.replaceState(null, "", url);
  document.dispatchEvent(new Event("stale"));
});
form.addEventListener("submit", () => {
  submitting = true;
  clearTimeout(timer);
});

// The hold ends at once only if the page is known to be left. Otherwise this may be a reload, so the
// hold is marked as abandoned, and ends unless the reloaded page requests it again.
let isLeaving = false;
window.navigation?.addEventListener("navigate", ({ navigationType, destination }) => {
  isLeaving = navigationType !== "reload" && !destination.sameDocument;
});
addEventListener("pagehide", () => {
  const held = document.querySelector("[data-hold]");
  if (held && !submitting) send(`/holds/${held.dataset.hold}/end`, isLeaving ? {} : { abandoned: "on" });
});
if (form.parentElement.dataset.holds === "now") holdSoon();

// Say so when the hold goes, rather than let it vanish.
let held = Boolean(document.querySelector("[data-held]"));
document.addEventListener("refreshed", () => {
  // The request of the page before a reload, or of another tab, can arrive after this page's.
  if (hasRequestedHold && !submitting && problem.hidden && document.querySelector("[data-abandoned]")) holdSoon();
  const was = held;
  held = Boolean(document.querySelector("[data-held]"));
  if (was && !held && !submitting && problem.hidden) {
    problem.textContent = "The time is no longer held for you. You can still reserve it, unless somebody else does first.";
    problem.hidden = false;
  }
});
