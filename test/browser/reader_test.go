package browser

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// This file stands in for a screen reader. It reads the focus from Chromium's accessibility tree,
// and listens to all live regions.

// listening records the text that comes into any live region of a page that has been parsed.
var listening = withScript(`
	window.heard = [];
	addEventListener("DOMContentLoaded", () => new MutationObserver((changes) => {
		const live = "[aria-live], [role=status], [role=alert], [role=log]";
		for (const { type, target, addedNodes } of changes) {
			for (const node of type === "childList" ? addedNodes : [target]) {
				const el = node.closest ? node : node.parentElement;
				if (el?.closest(live) && (el.checkVisibility() || !el.isConnected)) heard.push(node.textContent.trim());
			}
		}
	}).observe(document, { childList: true, characterData: true, attributeFilter: ["hidden"], subtree: true }));
`)

// waitForAnnouncements waits until just these announcements, each given by its start, have come since it last did.
func (b *tab) waitForAnnouncements(starts ...string) *tab {
	b.t.Helper()
	return b.waitUntil("to hear", `(...starts) => {
		if (heard.length !== starts.length || !starts.every((start, i) => heard[i].startsWith(start))) throw new Error("heard " + JSON.stringify(heard));
		heard = [];
		return true;
	}`, anys(starts)...)
}

// focus returns the role, name and description of what has the focus.
func (b *tab) focus() string {
	b.t.Helper()
	var parts []string
	b.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		active, err := cdp.Call(ctx, target, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.activeElement"})
		if err != nil {
			return err
		}
		tree, err := cdp.Call(ctx, target, accessibility.GetPartialAXTree, accessibility.GetPartialAXTreeParams{ObjectID: active.Result.ObjectID, FetchRelatives: new(false)})
		if err != nil {
			return err
		}
		node := tree.Nodes[0]
		for _, value := range []*accessibility.Value{node.Role, node.Name, node.Description} {
			if text := ""; value != nil && json.Unmarshal(value.Value, &text) == nil && text != "" {
				parts = append(parts, strings.TrimSpace(text))
			}
		}
		return nil
	}))
	return strings.Join(parts, " | ")
}

// isOn waits until the focus is somewhere, which has to read so at its start.
func (b *tab) isOn(start string) *tab {
	b.t.Helper()
	b.waitUntil("for anything to have the focus", "() => document.activeElement !== document.body")
	if focus := b.focus(); !strings.HasPrefix(focus, start) {
		b.t.Fatalf("%s is on %q, want %q", b.name, focus, start)
	}
	return b
}

// goesTo presses Tab until the focus reads so at its start. Each stop has to be ringed and in sight.
func (b *tab) goesTo(start string) *tab {
	b.t.Helper()
	var passed []string
	for range 60 {
		b.pressKeys(kb.Tab).waitUntil("to see the focus", `() => {
			const el = document.activeElement, { x, y, width, height } = el.getClientRects()[0];
			const ringed = [el, el.parentElement].some((one) => getComputedStyle(one).outlineStyle !== "none");
			return el === document.body || ringed && el.contains(document.elementFromPoint(x + width / 2, y + height / 2));
		}`)
		focus := b.focus()
		if passed = append(passed, focus); strings.HasPrefix(focus, start) {
			return b
		}
	}
	b.t.Fatalf("%s cannot reach %q with the Tab key, only:\n%s", b.name, start, strings.Join(passed, "\n"))
	return b
}

// readsOut waits until the focus is on a message.
func (b *tab) readsOut(text string) *tab {
	b.t.Helper()
	return b.waitUntil("for the focus on the message", `(text) => document.activeElement.matches("[role=status], [role=alert]") && nameOf(document.activeElement).includes(text)`, text)
}
