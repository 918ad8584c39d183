package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestPushOmitsSampleThatMailNames(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1h"))
	ada := f.CreateResearcher("Ada")
	phone, mail := f.RegisterPhone(ada), f.EnableMail()
	ada.StartLease("tem", "Patient 4711")

	f.Clock.Advance(2 * time.Hour)

	mail.WaitForMail("ada", "Your lease has lapsed", "Patient 4711")
	assert.NotContains(t, phone.WaitForPush("Your lease has lapsed").Body, "sample")
}

func TestErasureDeletesImportResults(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	zelda, browser := f.CreateResearcher("Zelda"), f.Admin.SignIn()
	files := testenv.Files{"people.csv": "email,name,badge\nzelda@example.org,Zelda,0004518273\n"}
	resultPath := browser.Upload("/admin/transfer", files, "kind", "people").URL.Path
	testenv.WaitUntil(t, "the file is checked", func() bool { return f.CountRows("upload where report is not null") == 1 })
	browser.Open(resultPath).ExpectText("Zelda")
	f.Admin.Post("/people/"+zelda.ID+"/deactivate", nil).ExpectStatus(http.StatusNoContent)

	f.Admin.Post("/people/"+zelda.ID+"/erase", nil).ExpectStatus(http.StatusNoContent)

	browser.Get(resultPath).ExpectStatus(http.StatusNotFound)
	f.ExpectRowCount(0, "upload_file")
}
