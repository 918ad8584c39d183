// These tests reach whole replicas over HTTP, as scripts and browsers do.
package server_test

import (
	"net/http"
	"regexp"
	"slices"
	"testing"

	"example.com/leasebook/test/testenv"
)

type object = testenv.Object

const (
	ok        = http.StatusOK
	created   = http.StatusCreated
	noContent = http.StatusNoContent
	unfit     = http.StatusUnprocessableEntity
)

// staffStep is the settings of an instrument whose recovery waits for staff.
var staffStep = object{"recovery": []object{{"name": "Vent the column", "kind": "staff"}}}

func wantList(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReadyAndStaticNeedNoSignIn(t *testing.T) {
	t.Parallel()
	visitor := testenv.NewEmpty(t).NewBrowser()
	visitor.Open("/readyz").ExpectText("Ready.")
	files := regexp.MustCompile(`"(/static/[^"#]+)`).FindAllStringSubmatch(visitor.Open("/sign-in").Body, -1)
	if len(files) == 0 {
		t.Error("the sign-in page has no stylesheet")
	}
	for _, file := range files {
		visitor.Open(file[1])
	}
	visitor.Open("/api/v1/openapi.json").ExpectText(`"openapi"`, "/leases/{id}/renew")
	visitor.Get("/static/missing.css").ExpectStatus(http.StatusNotFound)
}
