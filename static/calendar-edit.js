// Turns selections and drags on the calendar into requests.
//
// A wall time is the facility's date and time of day, as milliseconds in UTC. The Date objects of the
// calendar's library are never used for it, since they cannot hold a time that the browser's zone skips.
import { post } from "./forms.js";

export const parseWallTime = (text) => Date.parse(`${text}Z`);

// createElement returns an element with the given properties and children.
export function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// coverSlots extends a selection to whole slots of the instrument's grid.
export function coverSlots({ start, end }, slotSeconds) {
  const slot = slotSeconds * 1000;
  return { start: Math.floor(start / slot) * slot, end: Math.ceil(end / slot) * slot };
}

// applyDrag returns an event's span after a move or a resize, on the nearest lines of its grid.
export function applyDrag({ start, end }, { delta, endDelta }, slotSeconds) {
  const slot = slotSeconds * 1000;
  const shift = (time, { seconds }) => Math.round((time + seconds * 1000) / slot) * slot;
  const newStart = delta ? shift(start, delta) : start;
  return { start: newStart, end: Math.max(shift(end, delta ?? endDelta), (Math.floor(newStart / slot) + 1) * slot) };
}

// encodeTime returns the fields of one end of a span. The occurrence matters only in a repeated hour.
export function encodeTime(name, time, occurrence) {
  const [date, timeOfDay] = new Date(time).toISOString().slice(0, 16).split("T");
  const fields = { [`${name}_date`]: date, [`${name}_time`]: timeOfDay };
  if (occurrence) fields[`${name}_which`] = occurrence;
  return fields;
}

// encodeSpan chooses the occurrences that give a span the length with which it is drawn. If both ends
// are in a repeated hour, they get the preferred one.
export function encodeSpan({ start, end }, repeatedHours, preferred = "first") {
  const [isStartRepeated, isEndRepeated] = [start, end].map((time) =>
    repeatedHours.some((hour) => time >= parseWallTime(hour.start) && time < parseWallTime(hour.end)));
  const [startOccurrence, endOccurrence] = isStartRepeated && isEndRepeated ? [preferred, preferred] : ["second", "first"];
  return {
    ...encodeTime("start", start, isStartRepeated && startOccurrence),
    ...encodeTime("end", end, isEndRepeated && endOccurrence),
  };
}

// askToConfirm shows the server's question and effects, and resolves to whether the person agrees.
function askToConfirm([question, ...effects]) {
  const dialog = createElement("dialog", { className: "card", ariaLabel: question },
    createElement("form", { className: "stack", method: "dialog" },
      createElement("h2", {}, question),
      createElement("ul", { id: "effects", className: "points" }, ...effects.map((effect) => createElement("li", {}, effect))),
      createElement("div", { className: "row" },
        createElement("button", { autofocus: true }, "Keep it as it was"),
        createElement("button", { className: "danger", value: "confirmed" }, "Change the reservation"))));
  dialog.setAttribute("aria-describedby", "effects");
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "confirmed");
  }));
}

// postConfirmed is post, with a dialog whenever the server requires a confirmation. It resolves to null
// if the person declines.
export async function postConfirmed(action, fields) {
  const result = await post(action, fields);
  if (!result.confirmation) return result;
  if (!(await askToConfirm(result.error.split("\n")))) return null;
  return postConfirmed(action, { ...fields, _confirmation: result.confirmation });
}
