// Ignores the second tap of a double tap, which would otherwise land on whatever the first tap put
// there: a button of the next page, of a live update or of a dialog.
//
// This is a classic script, not a module, so that it runs before any of the page can be tapped.
{
  const DOUBLE_TAP_MS = 800;
  const TOLERANCE_PX = 16;

  const findControl = (event) => event.target.closest?.("a, button, summary, label, input, select, textarea");

  function describeTap(event) {
    const control = findControl(event);
    const { clientX: x, clientY: y } = event;
    const { left = x, right = x, top = y, bottom = y } = control?.getBoundingClientRect() ?? {};
    return {
      time: performance.timeOrigin + event.timeStamp,
      label: (control?.labels?.[0] ?? control)?.textContent ?? "",
      left: Math.min(left, x - TOLERANCE_PX),
      right: Math.max(right, x + TOLERANCE_PX),
      top: Math.min(top, y - TOLERANCE_PX),
      bottom: Math.max(bottom, y + TOLERANCE_PX),
    };
  }

  // A control that has the same label and posts nothing, such as "next week", can be tapped at any rate.
  function isSecondTap(event, first) {
    const { time, label } = describeTap(event);
    const { clientX: x, clientY: y } = event;
    const control = findControl(event);
    const isSoon = Math.abs(time - first.time) < DOUBLE_TAP_MS;
    const isNear = x >= first.left && x <= first.right && y >= first.top && y <= first.bottom;
    const submits = control?.type === "submit" && control.form?.method === "post";
    return isSoon && isNear && (submits || label !== first.label);
  }

  function guardTap(event) {
    const isClick = event.type === "click";
    // The detail of a click is 0 if a key or a script caused it.
    if (isClick && event.detail === 0) return;
    let tap = describeTap(event);
    const first = JSON.parse(sessionStorage.lastTap ?? "null");
    if (first && isSecondTap(event, first)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      // A third tap belongs to the same gesture.
      tap = { ...first, time: tap.time };
    }
    if (isClick) sessionStorage.lastTap = JSON.stringify(tap);
  }

  // The calendar acts on pointer events, and everything else on clicks.
  addEventListener("pointerdown", guardTap, { capture: true });
  addEventListener("click", guardTap, { capture: true });
}
