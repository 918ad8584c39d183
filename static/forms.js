// Small comforts for forms, which all work without them.
const main = document.getElementById("main");

// A refused form answers at the address it was sent to. Reloading should show the page instead.
if (main.dataset.page !== location.pathname + location.search) history.replaceState(null, "", main.dataset.page);

// post sends fields as a form would. In its result, error is empty on success, message says what was
// done, and confirmation is the digest of any effects to confirm. If the response is lost or is a
// proxy's, the outcome is unknown.
export async function post(action, fields) {
  const request = { method: "POST", body: new URLSearchParams(fields), headers: { Accept: "text/plain" }, keepalive: true };
  const response = await fetch(action, request).catch(() => null);
  if (response?.ok) return { error: "", message: decodeURIComponent(response.headers.get("Leasebook-Message") ?? "") };
  const isOurs = response?.status < 500 || response?.status === 503;
  const error = isOurs && response.headers.get("Content-Type")?.startsWith("text/plain") && (await response.text().catch(() => ""));
  if (!error) return { error: "The server did not answer, so this may or may not have been saved.", isUnknown: true };
  return { error: error.trim(), confirmation: response.headers.get("Leasebook-Confirm") };
}

export const send = async (action, fields) => (await post(action, fields)).error;

// keepLength moves the end with the start, on the wall clock, so that a time is moved in one go.
function keepLength({ start_date, start_time, end_date, end_time }) {
  const wall = (date, time) => Date.parse(`${date}T${time}Z`);
  const [start, end] = [wall(start_date.value, start_time.value), wall(end_date.value, end_time.value)];
  if (!(start > Date.UTC(2000))) return;
  const length = end - (start_date.dataset.was ?? wall(start_date.defaultValue, start_time.defaultValue));
  start_date.dataset.was = start;
  for (const field of [start_date, start_time, end_date, end_time]) field.setAttribute("hx-morph-skip", "");
  if (length > 0) [end_date.value, end_time.value] = new Date(start + length).toISOString().slice(0, 16).split("T");
}

document.addEventListener("input", ({ target }) => {
  // What somebody has typed is theirs: a live update leaves that field alone.
  // An edit form keeps all its values and its version, so that saving it reports a colleague's change.
  const isEditForm = Boolean(target.form?.elements._version);
  for (const field of isEditForm ? target.form.querySelectorAll("input, select, textarea") : [target]) {
    field.setAttribute("hx-morph-skip", "");
  }

  if (target.form?.closest("[data-filter]")) {
    main.dataset.page = `${location.pathname}?${new URLSearchParams(new FormData(target.form))}`;
    history.replaceState(null, "", main.dataset.page);
    document.dispatchEvent(new Event("stale"));
  }
  if ("preview" in target.dataset) {
    // A refused form is exempt from live updates. From here on, only its fields are.
    for (const field of main.querySelectorAll("form[hx-morph-skip] :is(input, select, textarea)")) {
      field.setAttribute("hx-morph-skip", "");
    }
    target.form.removeAttribute("hx-morph-skip");
    for (const name of ["aria-invalid", "aria-describedby"]) target.removeAttribute(name);
    document.dispatchEvent(new Event("stale"));
  }
  if (/^start_(date|time)$/.test(target.name) && target.form.elements.end_date) keepLength(target.form.elements);
});

document.addEventListener("submit", ({ target }) => target.setAttribute("aria-busy", "true"));
addEventListener("pageshow", () => document.querySelector("[aria-busy]")?.removeAttribute("aria-busy"));

for (const button of document.querySelectorAll("[data-copy]")) {
  const field = document.getElementById(button.dataset.copy);
  button.addEventListener("click", async () => {
    field.select();
    await navigator.clipboard?.writeText(field.value);
    button.dataset.say = button.lastChild.textContent = navigator.clipboard ? "Copied" : "Selected";
  });
}

const zones = document.getElementById("zones");
if (zones) {
  zones.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
  document.querySelector("[list=zones]").value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}
