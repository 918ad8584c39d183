// Keeps the page current. The server pushes the parts that many people watch, and for the rest gives a
// hint on which the page reads itself again. Either is morphed in place, which keeps focus, scroll
// position and half-typed text.
import { startClock } from "./clock.js";
import { announceNotices } from "./notices.js";
import { pause, share } from "./stream.js";

const main = () => document.getElementById("main");

// encodePreview returns the values of the fields on which the rest of the page depends.
function encodePreview() {
  const fields = [...main().querySelectorAll("[data-preview]")].filter(({ value }) => value);
  return String(new URLSearchParams(fields.map(({ name, value }) => [name, value])));
}

// keepDrafts moves a form out of the page's live part if an update would remove it along with text that
// was typed into a [data-draft] field. The attribute's value explains why the form is still there.
function keepDrafts(target, fresh) {
  for (const field of target.querySelectorAll("[data-draft] input")) {
    if (!field.value || fresh.querySelector(`#${CSS.escape(field.id)}`)) continue;
    const hadFocus = field.matches(":focus");
    const card = Object.assign(document.createElement("div"), { className: "card lit warn stack", role: "alert" });
    card.append(field.closest("[data-draft]").dataset.draft, field.form);
    main().before(card);
    if (hadFocus) field.focus();
  }
}

// morph makes elements into the HTML that has their identifiers, without disturbing whoever uses them.
export async function morph(html, prepare = () => {}) {
  const parts = [...new DOMParser().parseFromString(html, "text/html").body.children];
  const field = main().querySelector(":is(input, select, textarea):focus");
  const top = () => field.getBoundingClientRect().top;
  const before = field && { top: top(), scrollY };
  await Promise.all(parts.map((fresh) => {
    const target = document.getElementById(fresh.id);
    if (!target) return;
    prepare(fresh);
    keepDrafts(target, fresh);
    // htmx would move the focus back to these after every swap.
    for (const root of [target, fresh]) root.querySelectorAll("[autofocus]").forEach((el) => (el.autofocus = false));
    return htmx.swap({ text: fresh.outerHTML, sourceElement: target, target, swap: "outerMorph" });
  }));
  // The field being typed in stays put, whatever has grown above it.
  const inView = before && before.top > 0 && before.top < innerHeight;
  if (inView && field.matches(":focus") && top() + scrollY !== before.top + before.scrollY) scrollBy(0, top() - before.top);
}

// reread returns a function that reads one part of the page again. Calls that come while it is at
// work are merged into one more reading, and a reading that the server fails is tried again. One that
// arrives while held() is true is dropped.
export function reread(url, done, held = () => false) {
  let busy = false;
  let again = false;
  return async () => {
    again = true;
    if (busy) return;
    try {
      for (busy = true; again; await pause(150)) {
        again = false;
        const asked = url();
        const headers = { "HX-Request": "true", "Leasebook-Preview": encodePreview() };
        const answer = await fetch(asked, { headers }).catch(() => null);
        // Reloading leads to the sign-in page. Nothing more is read meanwhile, so this never returns.
        if (answer?.status === 401) await new Promise(() => location.reload());
        const html = await answer?.text().catch(() => undefined);
        if (html === undefined || answer.status >= 500) {
          again = true;
          await pause(2000);
        } else if (answer.ok && asked === url() && !held()) {
          await morph(html);
          done();
        }
      }
    } finally {
      busy = false;
    }
  };
}

const live = () => main().dataset.live?.split(" ") ?? [];
const rereadsAt = (slug) => live().some((name) => name === slug || name === "*");
const revisions = () => JSON.parse(main().dataset.revisions ?? "null");

// patches has the latest of each instrument, since a reading that was under way can be older.
const patches = new Map();

function apply(patch, refresh) {
  const shown = revisions();
  if (!shown || patch.revision < shown[patch.instrument]) return;
  if (!patch.content || rereadsAt(patch.instrument) || encodePreview()) return refresh();
  main().dataset.revisions = JSON.stringify({ ...shown, [patch.instrument]: patch.revision });
  morph(patch.content, (fresh) => fresh.querySelectorAll("[name=_page]").forEach((field) => (field.value = main().dataset.page)));
}

// reapply follows each reading of the page.
export function reapply(refresh) {
  const shown = revisions();
  for (const patch of patches.values()) if (patch.revision > shown?.[patch.instrument]) apply(patch, refresh);
}

// missed reports whether the page differs from how things stood when its stream opened.
function missed(current) {
  const shown = revisions();
  const lacks = (slug) => main().dataset.push === "row" && !(slug in shown);
  return !shown || Object.keys(current).some((slug) => lacks(slug) || (shown[slug] ?? current[slug]) !== current[slug]);
}

let edition;

// keepUp acts on one piece of news. It calls refresh where the page has to be read again.
export function keepUp(news, refresh, isOurs = (topic) => topic === main().dataset.push) {
  if (news.topic && isOurs(news.topic)) {
    if (!(news.revision < patches.get(news.instrument)?.revision)) patches.set(news.instrument, news);
    apply(news, refresh);
  }
  if (news.revisions) patches.clear();
  if (news.signedOut || (news.revisions && missed(news.revisions))) refresh();
  if (news.edition && news.edition !== (edition ?? news.edition)) setTimeout(refresh, Math.random() * (news.within ?? 0));
  edition = news.edition ?? edition;
}

const rereadBell = reread(() => "/inbox/bell", announceNotices);
const rereadPage = reread(() => main().dataset.page, () => {
  startClock();
  reapply(refresh);
  subscribe();
  document.dispatchEvent(new Event("refreshed"));
});

// A hidden tab catches up when it is shown, unless its title is counting down.
const awake = () => !document.hidden || document.querySelector("[data-title][data-countdown]");
const whollyPushed = () => "push" in main().dataset && main().dataset.live === "@";

function refresh() {
  if (main().dataset.live && awake()) rereadPage();
}

let calendar;
let show;

// follow has a calendar hear all news, among which is that of its topic.
export function follow(topic, hear) {
  calendar = { topic, hear };
  subscribe();
}

function subscribe() {
  const hints = live().filter((name) => name !== "@").map((name) => (name === "*" ? "hint" : `hint/${name}`));
  const page = main().dataset.push ? [main().dataset.push] : hints.length > 8 ? ["hint"] : hints;
  show?.(awake() ? [...page, calendar?.topic].filter(Boolean) : []);
}

function hear(news) {
  document.getElementById("offline").hidden = !news.offline;
  keepUp(news, refresh);
  calendar?.hear(news);
  if ((!main().dataset.push && news.instruments?.some(rereadsAt)) || (news.inbox && live().includes("@"))) refresh();
  if (news.inbox || news.revisions || news.signedOut) rereadBell();
}

export function startLive() {
  // The server pushes what follows the end of a countdown in a pushed part, and what the clock changes.
  document.addEventListener("stale", ({ target }) => (whollyPushed() && target.closest?.("#now")) || refresh());
  setInterval(() => whollyPushed() || refresh(), 60_000);
  document.addEventListener("visibilitychange", () => {
    subscribe();
    refresh();
  });
  announceNotices();
  show = share(hear);
  subscribe();
}
