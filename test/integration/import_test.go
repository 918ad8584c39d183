package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestImportDerivesStableSlugsFromNamesInAnyScript(t *testing.T) {
	f := newStaffFixture(t)
	importer := f.Admin.WithHeader("Content-Type", "text/csv")

	for range 2 {
		importer.Post("/import/instruments", "name\n透射电镜\n扫描电镜\nÅngström\n").ExpectStatus(http.StatusOK)
	}

	instruments := f.Admin.Get("/instruments").ExpectStatus(http.StatusOK).Get("items")
	assert.ElementsMatch(t, []string{"tem", "透射电镜", "扫描电镜", "Ångström"}, instruments.CollectText("name"))
	assert.Contains(t, instruments.CollectText("slug"), "angstrom")
	for _, slug := range instruments.CollectText("slug") {
		f.Admin.SignIn().Open("/instruments/" + slug)
	}
}
