package browser

import (
	_ "embed"
	"maps"
	"net/http"
	"slices"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/go-chi/chi/v5"
)

// axe is axe-core, as its makers publish it on npm.
//
//go:embed testdata/axe.min.js
var axe string

// lens is one way of showing a page. only is axe's runOnly: the first lens gets every rule, and the
// others those whose outcome can differ.
type lens struct {
	width  int64
	scheme string
	only   string
}

var lenses = []lens{
	{1280, "light", `["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]`},
	{1280, "dark", `["color-contrast", "link-in-text-block"]`},
	{360, "dark", `["target-size", "scrollable-region-focusable", "link-name", "button-name", "empty-table-header", "heading-order"]`},
}

// faultsOnPage adds two rules to axe's: nothing scrolls sideways, and no two buttons sound alike.
const faultsOnPage = `async (runOnly) => {
	const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
	const faults = violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => id + ": " + node.html + "\n" + node.failureSummary));
	if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
	if (!runOnly.includes("best-practice")) return faults;
	for (const kind of ["button, a.button", "summary"]) {
		for (const [name, all] of Map.groupBy(shown(kind), nameOf)) {
			if (new Set(all.map((el) => el.href ?? el)).size > 1) faults.push(all.length + " controls are named " + name);
		}
	}
	return faults;
}`

// inspection checks pages, and remembers which routes they were of.
type inspection struct{ seen map[string]bool }

// pages returns the router of the routes that render a page.
func (s *site) pages() chi.Routes { return s.routers[len(s.routers)-1] }

// check unfolds the page that a tab is on, and fails the test for whatever any lens shows.
func (i inspection) check(b *tab) {
	b.t.Helper()
	address := waitForValue[[]string](b, "for the page to be drawn", `() => {
		if (document.querySelector("#calendar:not(:has(.ec-day))")) return;
		for (const fold of document.querySelectorAll("details")) fold.open = true;
		return [location.pathname, location.search];
	}`)
	i.seen[b.site.pages().Find(chi.NewRouteContext(), http.MethodGet, address[0])] = true

	b.do(chromedp.Evaluate[chromedp.Void]("if (!window.axe) {" + axe + "\n}"))
	for _, l := range lenses {
		b.looksThrough(l)
		faults, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string]("{"+domHelpers+";("+faultsOnPage+")("+l.only+")}", chromedp.EvalAwaitPromise))
		requireNoError(b.t, err)
		for _, fault := range faults {
			b.t.Errorf("%s on %s%s, %s at %d px: %s", b.name, address[0], address[1], l.scheme, l.width, fault)
		}
	}
	b.looksThrough(lenses[0])
}

func (b *tab) looksThrough(l lens) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(l.width, 1000))
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: l.scheme}}})
}

// tour checks the pages at some paths.
func (i inspection) tour(b *tab, paths ...string) {
	b.t.Helper()
	for _, path := range paths {
		i.check(b.navigate(path))
	}
}

// follow checks the page behind the first link of a tab's page that matches a selector.
func (i inspection) follow(b *tab, selector string) {
	b.t.Helper()
	i.tour(b, waitForValue[string](b, "for a link", `(selector) => document.querySelector("main " + selector).getAttribute("href")`, selector))
}

// unseen returns the routes of a site's pages that have not been checked.
func (i inspection) unseen(s *site) []string {
	left := map[string]bool{}
	requireNoError(s.t, chi.Walk(s.pages(), func(_, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if !i.seen[pattern] {
			left[pattern] = true
		}
		return nil
	}))
	return slices.Sorted(maps.Keys(left))
}
