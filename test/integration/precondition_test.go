package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

func TestStaleFormMergesBothEditsAfterConflict(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	browser := f.Admin.SignIn()
	stalePage := browser.Open("/admin/facility")
	f.Admin.Patch("/facility", testenv.Object{"hide_names": true}).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit("/admin/facility", "name", "Imaging").ExpectStatus(http.StatusPreconditionFailed)
	conflict.ExpectText("nothing was saved", "Hide researchers’ names from one another is now “on”")
	assert.NotEqual(t, "Imaging", f.Admin.Get("/facility").ExpectStatus(http.StatusOK).Text("name"))

	conflict.Submit("/admin/facility").ExpectStatus(http.StatusOK)
	f.Admin.Get("/facility").ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"name": "Imaging", "hide_names": true})
}

func TestConflictKeepsInputInFieldThatBothEdited(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	stalePage := f.Admin.SignIn().Open("/admin/facility")
	f.Admin.Patch("/facility", testenv.Object{"name": "Cryo"}).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit("/admin/facility", "name", "Imaging")

	conflict.ExpectText("Name is now “Cryo”. You changed it too")
	assert.Equal(t, "Imaging", conflict.GetForm("/admin/facility").Values.Get("name"))
}

func TestValidationErrorDoesNotAdvanceFormVersion(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	stalePage := f.Admin.SignIn().Open("/admin/facility")
	invalid := stalePage.Submit("/admin/facility", "zone", "Nowhere").ExpectStatus(http.StatusUnprocessableEntity)
	f.Admin.Patch("/facility", testenv.Object{"hide_names": true}).ExpectStatus(http.StatusOK)

	invalid.Submit("/admin/facility", "zone", "UTC").ExpectStatus(http.StatusPreconditionFailed)
}

func TestIfMatchRejectsStaleETag(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	etag := f.Admin.Get("/facility").Header.Get("ETag")
	require.NotEmpty(t, etag)
	conditional := f.Admin.WithHeader("If-Match", etag)

	saved := conditional.Patch("/facility", testenv.Object{"name": "Cryo"})
	saved.ExpectStatus(http.StatusOK)
	conditional.Patch("/facility", testenv.Object{"name": "Imaging"}).ExpectErrorCode("version_conflict")

	current := f.Admin.Get("/facility")
	current.ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"name": "Cryo"})
	assert.Equal(t, current.Header.Get("ETag"), saved.Header.Get("ETag"))
}

func TestIfMatchIsRefusedOnRouteWithoutETag(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")

	f.Admin.WithHeader("If-Match", `"abc"`).Reserve(1, 2, "tem").ExpectErrorCode("version_conflict")
}
