package integration

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

// assertTextOrder fails the test unless the page contains the texts in the given order.
func assertTextOrder(t *testing.T, page *testenv.Page, texts ...string) {
	t.Helper()
	remaining := page.Text
	for _, text := range texts {
		var isFound bool
		_, remaining, isFound = strings.Cut(remaining, text)
		if !assert.True(t, isFound, "expected %q in this order in %s", texts, page.Text) {
			return
		}
	}
}

func createAccentedPeople(f *testenv.Facility) {
	for _, person := range []testenv.Object{
		{"name": "Rob Stone", "email": "p1@example.org", "lab": "Zhang"},
		{"name": "Émile Müller", "email": "p2@example.org", "lab": "Ångström"},
		{"name": "Siobhán O’Brien", "email": "p3@example.org"},
		{"name": "Łukasz Weiß", "email": "p4@example.org"},
	} {
		f.Admin.Post("/people", person).ExpectStatus(http.StatusCreated)
	}
}

func TestPeopleSearchIgnoresAccentsAndApostrophes(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	createAccentedPeople(f)

	for query, expected := range map[string]string{
		"muller":       "Émile Müller",
		"MÜLLER":       "Émile Müller",
		"Mu\u0308ller": "Émile Müller",
		"angstrom":     "Émile Müller",
		"O'Brien":      "Siobhán O’Brien",
		"obrien":       "Siobhán O’Brien",
		"lukasz weiss": "Łukasz Weiß",
	} {
		found := f.Admin.Get("/people?q=" + url.QueryEscape(query)).ExpectStatus(http.StatusOK)
		assert.Equal(t, []string{expected}, found.Get("items").CollectText("name"), query)
	}
}

func TestPeopleAndLabsSortByFoldedName(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	createAccentedPeople(f)
	browser := f.Admin.SignIn()

	assertTextOrder(t, browser.Open("/admin/people"), "Émile", "Łukasz", "Rob", "Siobhán")
	assertTextOrder(t, browser.Open("/admin/labs"), "Ångström", "Zhang")
}

func TestBoardSearchesAndSortsByFoldedName(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("first", testenv.Object{"name": "Zeiss"})
	f.CreateInstrument("second", testenv.Object{"name": "Échelle", "location": "O’Brien Hall"})
	browser := f.CreateResearcher("Ada").SignIn()

	assertTextOrder(t, browser.Open("/"), "Échelle", "Zeiss")
	filtered := browser.Open("/?q=" + url.QueryEscape("o'brien echelle")).ExpectText("Échelle")
	assert.NotContains(t, filtered.Text, "Zeiss")
}

func TestProjectsSearchAndSortByFoldedName(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	for _, name := range []string{"Zeolites", "Étude Müller"} {
		f.Admin.Post("/projects", testenv.Object{"name": name}).ExpectStatus(http.StatusCreated)
	}
	listNames := func(query string) []string {
		return f.Admin.Get("/projects?q=" + query).ExpectStatus(http.StatusOK).Get("items").CollectText("name")
	}

	assert.Equal(t, []string{"Étude Müller", "Zeolites"}, listNames(""))
	assert.Equal(t, []string{"Étude Müller"}, listNames("muller"))
}

func TestPeopleSearchIgnoresGreekFinalSigma(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.Post("/people", testenv.Object{"name": "Νίκος", "email": "p1@example.org"}).ExpectStatus(http.StatusCreated)

	found := f.Admin.Get("/people?q=" + url.QueryEscape("ΝΙΚΟΣ")).ExpectStatus(http.StatusOK)

	assert.Equal(t, []string{"Νίκος"}, found.Get("items").CollectText("name"))
}

func TestSearchesMatchWordsInAnyOrder(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	createAccentedPeople(f)
	f.Admin.Post("/projects", testenv.Object{"name": "Thin oxide films"}).ExpectStatus(http.StatusCreated)

	for path, expected := range map[string][]string{
		"/people?q=muller,+emile":  {"Émile Müller"},
		"/people?q=emile+angstrom": {"Émile Müller"},
		"/people?q=emile+stone":    nil,
		"/projects?q=thin+films":   {"Thin oxide films"},
	} {
		found := f.Admin.Get(path).ExpectStatus(http.StatusOK)
		assert.ElementsMatch(t, expected, found.Get("items").CollectText("name"), path)
	}
}
