package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestBacklogNamesRejectedAddress(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.EnableMail()

	f.CreateResearcher("Gone")
	f.WaitForMailQueue()

	problem := f.Admin.Get("/mail/backlog").ExpectStatus(http.StatusOK).Text("oldest.0.problem")
	assert.Regexp(t, `^The mail server rejected the recipient’s address: 550 .*No such mailbox\.$`, problem)
}

func TestMailTestNamesCauseOfFailure(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	settings := buildMailSettings(t)
	for expected, change := range map[string]testenv.Object{
		"rejected the user name or password: 535":   {"password": "wrong"},
		"has a TLS certificate that is not trusted": {"ca": ""},
		"does not use TLS on that port":             {"security": "tls"},
		"rejected the sender":                       {"username": "", "password": ""},
	} {
		f.Admin.Put("/mail/server", settings.With(change)).ExpectStatus(http.StatusNoContent)

		detail := f.Admin.Post("/mail/test", nil).ExpectErrorCode("rule").Text("detail")

		assert.Contains(t, detail, "The mail server "+expected)
	}
}
