package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// waitTimeout limits a wait for a condition. It is under the minute after which a page reads itself
// again anyway, which would hide a lost live update.
const waitTimeout = 45 * time.Second

// navigationTimeout limits a page load or a browser command. Neither waits for a live update, so it can
// allow for a busy machine.
const navigationTimeout = 5 * time.Minute

// tab is one page in one person's browser. Its methods wait until they can do what they say.
type tab struct {
	t    *testing.T
	site *site
	ctx  context.Context
	name string
	// timeout limits each wait for a condition.
	timeout time.Duration
}

// tabOption prepares a new tab.
type tabOption func(*tab)

func withoutScripts(b *tab) {
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
}

func withPhoneViewport(b *tab) {
	b.do(chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

// withScript runs a script in each page, before the page's own.
func withScript(source string) tabOption {
	return func(b *tab) {
		call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
	}
}

// openBrowser opens a tab in a new profile, which shares no cookies with any other.
func (s *site) openBrowser(name string, settings ...tabOption) *tab {
	return s.newTab(chromium, name, settings, chromedp.WithNewBrowserContext())
}

// openTab opens a page beside this one, in the same profile.
func (b *tab) openTab(path string) *tab {
	b.t.Helper()
	return b.site.newTab(b.ctx, b.name, nil).navigate(path)
}

func (s *site) newTab(parent context.Context, name string, settings []tabOption, options ...chromedp.ContextOption) *tab {
	var (
		mu     sync.Mutex
		faults []string
	)
	ctx, closeTab := chromedp.NewContext(parent, append(options, chromedp.WithListener(func(event any) {
		if fault := s.describeConsoleError(event); fault != "" {
			mu.Lock()
			defer mu.Unlock()
			faults = append(faults, fault)
		}
	}))...)
	s.t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			s.t.Errorf("%s’s console: %s", name, fault)
		}
	})
	requireNoError(s.t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 1000)))
	b := &tab{t: s.t, site: s, ctx: ctx, name: name, timeout: waitTimeout}
	for _, set := range settings {
		set(b)
	}
	return b
}

// refused matches how Chromium logs a refused form, or a request from somebody who has signed out.
var refused = regexp.MustCompile(`status of (401|409|412|422) `)

// unknown matches how it logs an unknown card, and the page that a test knows not to exist.
var unknown = regexp.MustCompile(`status of 404 .*/(kiosk/tap|nowhere)$`)

// describeConsoleError describes an event that is a console error, an uncaught exception or a breach of the CSP.
func (s *site) describeConsoleError(event any) string {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		return (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error()
	case *runtime.EventConsoleAPICalled:
		if e.Type == runtime.ConsoleAPICalledTypeError {
			arguments, _ := json.Marshal(e.Args)
			return string(arguments)
		}
	case *inspector.EventTargetCrashed:
		return "the page crashed"
	case *log.EventEntryAdded:
		excused := refused.MatchString(e.Entry.Text) || unknown.MatchString(e.Entry.Text+" "+e.Entry.URL) || s.interrupted.Load() && strings.Contains(e.Entry.Text, "net::ERR_")
		if e.Entry.Level == log.EntryLevelError && !excused {
			return e.Entry.Text + " " + e.Entry.URL
		}
	}
	return ""
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, navigationTimeout)
	defer cancel()
	requireNoError(b.t, chromedp.Do(ctx, actions...))
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) {
	b.t.Helper()
	b.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, command, params)
		return err
	}))
}

// domHelpers is in scope in every script of the tests. A name matches the start of a text, and an exact
// match wins. What cannot be found, or is not the only match, throws.
const domHelpers = `
	const words = (text) => text.replace(/\s+/g, " ").trim();
	const shown = (selector) => [...document.querySelectorAll(selector)].filter((el) => el.checkVisibility());
	const nameOf = (el) => words(el.ariaLabel ?? (el.labels?.[0] ?? el).innerText ?? "");
	const named = (selector, name) => {
		const near = shown(selector).filter((el) => nameOf(el).startsWith(name));
		const exact = near.filter((el) => nameOf(el) === name);
		return exact.length ? exact : near;
	};
	const only = (all) => {
		if (new Set(all.map((el) => el.href ?? el)).size !== 1) throw new Error(all.length + " match");
		return all[0];
	};
	const control = (name) => {
		const buttons = named("button:enabled", name);
		return only(buttons.length ? buttons : named("a, summary, [type=checkbox], [type=radio]", name));
	};
	const field = (name, nth) => {
		const all = named("input, select, textarea", name);
		return nth ? only(all.slice(nth - 1, nth)) : only(all);
	};
	const reach = (el) => {
		el.scrollIntoView({ block: "center", behavior: "instant" });
		const { x, y, width, height } = el.getClientRects()[0];
		const top = document.elementFromPoint(x + width / 2, y + height / 2);
		if (!(el.labels?.[0]?.contains(top) || el.contains(top))) throw new Error("covered by " + top?.outerHTML);
		return el;
	};
	const text = (selector) => words(shown(selector).map((el) => el.innerText).join(" "));
`

// waitForValue calls a function in the loaded page until it returns something truthy, and returns that.
func waitForValue[T any](b *tab, what, function string, args ...any) T {
	b.t.Helper()
	arguments, err := json.Marshal(append([]any{}, args...))
	requireNoError(b.t, err)
	script := fmt.Sprintf(`{%s; const result = document.readyState === "complete" && (%s)(...%s); if (!result) throw new Error("not so"); result}`,
		domHelpers, function, arguments)

	for deadline := time.Now().Add(b.timeout); ; time.Sleep(40 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(b.ctx, navigationTimeout)
		result, err := chromedp.Run(ctx, chromedp.Evaluate[T](script))
		if err != nil && time.Now().After(deadline) {
			shows, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`location + "\n" + document.body.innerText.replace(/\s*\n\s*/g, " | ")`))
			cancel()
			b.t.Fatalf("%s waited in vain %s %v: %v\n%s", b.name, what, args, err, shows)
		}
		cancel()
		if err == nil {
			return result
		}
	}
}

// waitUntil waits for a function to return true in the page.
func (b *tab) waitUntil(what, function string, args ...any) *tab {
	b.t.Helper()
	waitForValue[bool](b, what, function, args...)
	return b
}

// runScript runs statements in the page.
func (b *tab) runScript(statements string) {
	b.t.Helper()
	b.waitUntil("to run "+statements, "() => {"+statements+"; return true}")
}

func (b *tab) navigate(path string) *tab {
	b.t.Helper()
	b.do(chromedp.Navigate("http://" + b.site.address + path))
	return b
}

// triggerRefresh does what the end of a countdown does, where time has been made to pass with no event.
func (b *tab) triggerRefresh() *tab {
	b.t.Helper()
	b.runScript(`document.dispatchEvent(new Event("stale"))`)
	return b
}

// waitForNavigation does something that loads another page, and waits for that page.
func (b *tab) waitForNavigation(act func()) *tab {
	b.t.Helper()
	b.runScript("window.left = true")
	act()
	return b.waitForNextPage()
}

// waitForNextPage waits until the page that set window.left has been replaced.
func (b *tab) waitForNextPage() *tab {
	b.t.Helper()
	b.timeout = navigationTimeout
	defer func() { b.timeout = waitTimeout }()
	return b.waitUntil("for the next page", "() => !window.left")
}

// clickControl presses the button, link, fold or checkbox of a name, provided that nothing covers it. It is
// found and pressed in one go, so that no live update can move it in between.
func (b *tab) clickControl(name string) *tab {
	b.t.Helper()
	b.waitUntil("to click", `(name) => {
		const el = reach(control(name));
		window.left = Boolean(el.href || el.form && el.type === "submit");
		el.click();
		return true;
	}`, name)
	return b.waitForNextPage()
}

// fillField sets the field of a label, or chooses the option that reads so.
func (b *tab) fillField(label, value string) *tab {
	b.t.Helper()
	return b.fillNthField(0, label, value)
}

// fillNthField is for a label that several fields have, counted from 1.
func (b *tab) fillNthField(nth int, label, value string) *tab {
	b.t.Helper()
	return b.waitUntil("to fill", `(label, value, nth) => {
		const el = reach(field(label, nth));
		el.focus();
		el.value = el.options ? only([...el.options].filter((option) => option.text === value)).value : value;
		for (const type of ["input", "change"]) el.dispatchEvent(new Event(type, { bubbles: true }));
		return true;
	}`, label, value, nth)
}

func (b *tab) fillTimeFields(d day, from, until string) *tab {
	b.t.Helper()
	return b.fillField("From date", d.date()).fillField("From time", from).fillField("Until date", d.date()).fillField("Until time", until)
}

func (b *tab) getFieldValue(label string) string {
	b.t.Helper()
	return waitForValue[string](b, "for a value in", "(label) => field(label).value", label)
}

// pressKeys presses keys, wherever the focus is.
func (b *tab) pressKeys(keys string) *tab {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
	return b
}

// tabToControl presses Tab until the focus is on something of a name.
func (b *tab) tabToControl(name string) *tab {
	b.t.Helper()
	for range 100 {
		b.pressKeys(kb.Tab)
		if waitForValue[string](b, "for the focus", `() => nameOf(document.activeElement) || "nothing"`) == name {
			return b
		}
	}
	b.t.Fatalf("%s cannot reach %q with the Tab key", b.name, name)
	return b
}

func (b *tab) waitForFocus(name string) *tab {
	b.t.Helper()
	return b.waitUntil("for the focus on", "(name) => nameOf(document.activeElement) === name", name)
}

func (b *tab) pressEnter() *tab {
	b.t.Helper()
	return b.waitForNavigation(func() { b.pressKeys(kb.Enter) })
}

// waitForText waits until the page shows all the texts. Toasts do not count, since they would hide a page
// that has failed to change.
func (b *tab) waitForText(texts ...string) *tab {
	b.t.Helper()
	return b.waitUntil("to see", `(...all) => all.every((one) => text("main, [role=status]:not(#toasts), [role=alert]").includes(one))`, anys(texts)...)
}

func (b *tab) waitForNoText(unwanted string) *tab {
	b.t.Helper()
	return b.waitUntil("to see no", `(unwanted) => !text("body").includes(unwanted)`, unwanted)
}

// withToastRecorder records each toast, since they go by themselves and a slow test could miss one.
var withToastRecorder = withScript(`
	window.toasted = [];
	new MutationObserver((changes) => {
		for (const { target, addedNodes } of changes) if (target.id === "toasts") toasted.push(...[...addedNodes].map((el) => el.textContent));
	}).observe(document, { childList: true, subtree: true });
`)

// waitForToast waits for a toast, in a tab that keepsToasts.
func (b *tab) waitForToast(text string) *tab {
	b.t.Helper()
	return b.waitUntil("for the toast", "(text) => toasted.some((toast) => toast.includes(text))", text)
}

func (b *tab) waitForTitle(pattern string) *tab {
	b.t.Helper()
	return b.waitUntil("for the title", "(pattern) => new RegExp(pattern).test(document.title)", pattern)
}

func (b *tab) acceptInvitation(link string) *tab {
	b.t.Helper()
	return b.navigate(link).fillField("Password", password).clickControl("Set the password and sign in")
}

func anys(texts []string) (all []any) {
	for _, text := range texts {
		all = append(all, text)
	}
	return all
}
