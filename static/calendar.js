// The calendar. Its library knows no named time zones, so every time that passes through here is the
// facility's wall-clock time, without a zone, and the server does the converting.
import { applyDrag, coverSlots, createElement, encodeSpan, encodeTime, parseWallTime, postConfirmed } from "./calendar-edit.js";
import { send } from "./forms.js";
import { follow } from "./live.js";
import { toast } from "./notices.js";

const element = document.getElementById("calendar");
const options = JSON.parse(element.dataset.options);
const phone = matchMedia("(max-width: 48rem)").matches;
const pad = (n) => String(n).padStart(2, "0");
const day = (d) => `${d.getFullYear()}-${pad(d.getMonth() + 1)}-${pad(d.getDate())}`;
const clock = { hour: options.hour12 ? "numeric" : "2-digit", minute: "2-digit", hourCycle: options.hour12 ? "h12" : "h23" };
const spanFormat = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", month: "short", timeZone: "UTC", ...clock });

const views = options.resources
  ? ["resourceTimelineDay", "resourceTimelineWeek"]
  : ["timeGridDay", "timeGridWeek", "dayGridMonth"];
const memory = `calendar:${options.feed}`;
const left = (!options.date && JSON.parse(sessionStorage.getItem(memory))) || {};
let dragging = false;
let missed = false;
let focused;

// choose opens the booking form on a time, and holds that time first if it can.
async function choose({ start, end, allDay, resource }) {
  if (allDay) {
    calendar.unselect();
    return calendar.setOption("date", new Date(start).toISOString().slice(0, 10)).setOption("view", views[0]);
  }
  const instrument = resource?.id ?? options.instrument;
  if (!instrument) return;
  const fields = { instrument, ...encodeSpan(coverSlots({ start, end }, slots[instrument] ?? 60), repeatedHours) };
  await send("/holds", fields);
  location.href = `/reserve?${new URLSearchParams(fields)}`;
}

// saveDrag saves a move or a resize. Whatever the response, the calendar then shows what is stored.
async function saveDrag(change) {
  const { href, span, version, startOccurrence, endOccurrence } = change.event.extendedProps;
  if (change.newResource) {
    change.revert();
    return toast("A reservation stays on its instrument. Cancel it, and reserve the other.", "bad");
  }
  const { start, end } = applyDrag(span, change, slots[change.event.resourceIds[0]] ?? 60);
  if ((change.delta ?? change.endDelta).seconds === 0 || (start === span.start && end === span.end)) return change.revert();

  // A resize into a repeated hour stops at the occurrence that it reaches first.
  const fields = change.delta
    ? encodeSpan({ start, end }, repeatedHours, startOccurrence)
    : encodeTime("end", end, endOccurrence ?? (end < span.end ? "second" : "first"));
  const result = await postConfirmed(href, { ...fields, _version: version ?? "" });
  if (!result || result.error) change.revert();
  refetch();
  await feed;
  if (result?.isUnknown) {
    toast(`${result.error} The calendar shows what is stored as soon as it can be read.`, "warn");
  } else if (result) {
    toast(result.error || `${spanFormat.formatRange(start, end)}: ${result.message}`, result.error ? "bad" : "good");
  }
}

// What is drawn is the feed as it was last fetched, with any newer pushes in place of their instruments'.
const pushed = "push" in document.getElementById("main").dataset && !options.feed.startsWith("mine");
const patches = new Map();
let topic;
let feed;
let agendaBehind = false;
let repeatedHours = [];
let slots = {};

async function fetchFeed(start, end) {
  const answer = await fetch(`/calendar/events?${options.feed}&${new URLSearchParams({ start, end })}`).catch(() => null);
  if (!answer || answer.status >= 500) setTimeout(refetch, 2000);
  return (answer?.ok && (await answer.json().catch(() => null))) || { revisions: {}, events: [], failed: true };
}

let drawn = [];
async function events({ startStr, endStr }) {
  const [start, end] = [startStr, endStr].map((text) => text.slice(0, 10));
  const wanted = `events/${options.instrument ?? ""}/${start}/${end}`;
  if (wanted !== topic) {
    [topic, feed] = [wanted, null];
    patches.clear();
    if (pushed) follow(topic, hear);
  }
  const asked = (feed ??= fetchFeed(start, end));
  const fetched = await asked;
  if (asked !== feed || fetched.failed) return drawn;
  const newer = [...patches.values()].filter(({ instrument, revision }) => revision > fetched.revisions[instrument]);
  const kept = fetched.events.filter(({ resourceId }) => !newer.some(({ instrument }) => instrument === resourceId));
  ({ repeatedHours, slots } = fetched);
  drawn = [...kept, ...newer.flatMap(({ content }) => content)].map((event) => {
    const span = { start: parseWallTime(event.start), end: parseWallTime(event.end) };
    return { ...event, extendedProps: { ...event.extendedProps, span } };
  });
  element.style.setProperty("--overlap", countOverlap(drawn));
  return drawn;
}

// countOverlap returns the greatest number of events at one time, which share the width of a day's column.
function countOverlap(events) {
  const steps = events.filter(({ display }) => !display).flatMap(({ extendedProps: { span } }) => [[span.start, 1], [span.end, -1]]);
  let count = 0;
  return steps.sort((a, b) => a[0] - b[0] || a[1] - b[1]).reduce((most, [, step]) => Math.max(most, (count += step)), 1);
}

async function hear(news) {
  if (news.topic === topic && news.content) {
    if (news.revision < patches.get(news.instrument)?.revision) return;
    patches.set(news.instrument, news);
    redraw();
  } else if (news.topic === topic || (news.revisions && (await differs(news.revisions)))) {
    refetch();
  } else {
    return;
  }
  agendaBehind = true;
  mendAgenda();
}

async function differs(current) {
  const fetched = Object.entries((await feed)?.revisions ?? {});
  return fetched.some(([slug, revision]) => slug in current && current[slug] !== Math.max(revision, patches.get(slug)?.revision ?? 0));
}

// The agenda is not pushed, so the page is read again while it is unfolded.
function mendAgenda() {
  if (!agendaBehind || !document.getElementById("agenda")?.open) return;
  agendaBehind = false;
  document.dispatchEvent(new Event("stale"));
}

function redraw() {
  missed = dragging;
  if (!dragging) calendar.refetchEvents();
}

function refetch() {
  feed = null;
  redraw();
}

function drag(on) {
  return () => {
    dragging = on;
    if (!on && missed) setTimeout(redraw, 500);
  };
}

// formatEventTime replaces the library's "00:00–00:00" for an event that lasts whole days.
function formatEventTime(event, timeText) {
  const isMidnight = (date) => date.getHours() === 0 && date.getMinutes() === 0;
  const isWholeDays = isMidnight(event.start) && isMidnight(event.end) && day(event.start) !== day(event.end);
  return isWholeDays ? "All day" : timeText;
}

function content({ event, timeText }) {
  const part = (className, text) => createElement("span", { className }, text);
  const background = event.display === "background";
  const time = formatEventTime(event, timeText);
  return { domNodes: background ? [] : [part("ec-event-time", time), part("ec-event-title", event.title)] };
}

// mount makes a button only of an entry that leads somewhere. Each update draws all entries anew,
// so the one that had the focus takes it back.
function mount({ el, event, timeText }) {
  el.removeAttribute("role");
  el.removeAttribute("tabindex");
  if (event.display === "background") return;
  el.title = `${formatEventTime(event, timeText)} ${event.title}`;
  const { href } = event.extendedProps;
  if (!href) return;
  const button = Object.assign(el.querySelector(".ec-event-body"), { role: "button", tabIndex: 0 });
  button.dataset.href = href;
  if (href === focused && document.activeElement === document.body) button.focus({ preventScroll: true });
}

// The library marks itself up as a table, which screen readers cannot follow since it is none. The
// agenda has the same in words.
function mendRoles() {
  for (const el of element.querySelectorAll("[role=table], [role^=row], [role=columnheader], [role=cell]")) {
    for (const name of ["role", "aria-colindex", "aria-colspan"]) el.removeAttribute(name);
  }
  for (const el of element.querySelectorAll("aside")) el.role = "none";
  const scroller = element.querySelector(".ec-main:not([tabindex])");
  if (scroller) Object.assign(scroller, { tabIndex: 0, role: "group", ariaLabel: "Calendar" });
}

new MutationObserver(mendRoles).observe(element, { childList: true, subtree: true });
document.addEventListener("focusin", ({ target }) => (focused = target.dataset?.href));

const calendar = EventCalendar.create(element, {
  view: left.view ?? views[phone || options.resources ? 0 : 1],
  date: left.date ?? (options.date || options.today),
  timeZone: options.offset,
  locale: "en-GB",
  firstDay: 1,
  height: phone ? "35rem" : "41rem",
  headerToolbar: { start: "prev,next today", center: "title", end: views.join(",") },
  buttonText: (text) => ({ ...text, today: "Today", dayGridMonth: "Month", ...Object.fromEntries(views.slice(0, 2).map((view, i) => [view, ["Day", "Week"][i]])) }),
  allDaySlot: false,
  nowIndicator: true,
  slotEventOverlap: false,
  scrollTime: options.scrollTime,
  slotDuration: "00:30",
  slotHeight: 22,
  snapDuration: { seconds: options.snap },
  slotLabelFormat: options.hour12 ? { hour: "numeric", hourCycle: "h12" } : clock,
  eventTimeFormat: clock,
  dayMaxEvents: true,
  views: {
    timeGridWeek: {
      dayHeaderFormat: { weekday: phone ? "narrow" : "short", day: "numeric" },
      // The week scrolls sideways rather than make overlapping events too narrow to tap.
      columnWidth: "minmax(calc(var(--overlap, 1) * 2.5rem - 0.5rem), 1fr)",
    },
    timeGridDay: { titleFormat: { weekday: "short", day: "numeric", month: "short" } },
    dayGridMonth: { displayEventEnd: false },
    resourceTimelineDay: { slotDuration: "01:00", slotWidth: 56, scrollTime: phone ? options.thisHour : options.scrollTime, titleFormat: { weekday: "short", day: "numeric", month: "short" } },
    resourceTimelineWeek: { slotDuration: "06:00", slotWidth: 44, scrollTime: "00:00" },
  },
  resources: options.resources ?? [],
  resourceLabelContent: ({ resource }) => ({
    domNodes: [Object.assign(document.createElement("a"), { className: "plain", href: `/instruments/${resource.id}`, textContent: resource.title })],
  }),
  eventSources: [{ events }],
  lazyFetching: false,
  datesSet: ({ view }) => sessionStorage.setItem(memory, JSON.stringify({ view: view.type, date: day(view.currentStart) })),
  eventContent: content,
  eventDidMount: mount,
  eventClick: ({ event }) => event.extendedProps.href && (location.href = event.extendedProps.href),

  // By touch, choosing and dragging begin only after a long press, so scrolling never books.
  longPressDelay: 450,
  selectable: Boolean(options.instrument || options.resources),
  select: (info) => choose({ ...info, start: parseWallTime(info.startStr), end: parseWallTime(info.endStr) }),
  // A click, unlike a tap, cannot be the start of scrolling, so it chooses an hour.
  dateClick: ({ dateStr, allDay, resource, jsEvent }) => {
    const start = parseWallTime(dateStr);
    if (allDay || jsEvent.pointerType === "mouse") choose({ start, end: start + 3_600_000, allDay, resource });
  },
  eventStartEditable: false,
  eventDurationEditable: false,
  eventDrop: saveDrag,
  eventResize: saveDrag,
  eventResizableFromStart: false,
  eventDragStart: drag(true),
  eventResizeStart: drag(true),
  eventDragStop: drag(false),
  eventResizeStop: drag(false),
});

document.addEventListener("refreshed", refetch);
document.addEventListener("toggle", mendAgenda, { capture: true });
if (!options.agenda) document.getElementById("agenda")?.removeAttribute("open");
