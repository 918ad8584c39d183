package server_test

import (
	"net/http"
	"strings"
	"testing"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestALateRetryUndoesNoLaterChangeToAnAccount(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := "/people/" + f.CreateResearcher("Ada").Get("/me").ExpectStatus(http.StatusOK).ID()
	keyed := f.Admin.WithHeader("Idempotency-Key", "promote")
	keyed.Patch(ada, object{"role": "admin"}).ExpectStatus(http.StatusOK)
	form := f.Admin.SignIn().Open("/admin" + ada)
	form.Submit("/admin"+ada, "role", "staff").ExpectText("saved")
	f.Admin.Patch(ada, object{"role": "researcher"}).ExpectStatus(http.StatusOK)

	f.ExpectUnchanged(func() {
		keyed.Patch(ada, object{"role": "admin"}).ExpectStatus(http.StatusOK).ExpectFields(object{"role": "admin"})
		keyed.Patch(ada, object{"role": "staff"}).ExpectErrorCode(refusal.Invalid)
		form.Submit("/admin"+ada, "role", "staff").ExpectText("saved")
	})
}

func TestARetryGetsTheSameSecretWhichIsNotStored(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	keyed := f.Admin.WithHeader("Idempotency-Key", "one key")
	key := keyed.Post("/keys", object{"name": "Script"}).ExpectStatus(http.StatusCreated).Text("key")
	keyed.Post("/keys", object{"name": "Script"}).ExpectStatus(http.StatusCreated).ExpectFields(object{"key": key})
	f.ExpectRowCount(1, "api_key where name = 'Script'")
	if strings.Contains(f.Dump(), key) || f.CountRows("receipt where position($1 in decode(answer #>> '{}', 'base64')) > 0", []byte(key)) > 0 {
		t.Error("the key is in the database")
	}
}

func TestTwinsThatChangeAnAccountRunOnce(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	replicas := []*testenv.Replica{f.Replica, f.StartReplica()}
	admin := f.Admin.WithHeader("Idempotency-Key", "my-feed")
	admin.Post("/feeds", object{"instrument": "unknown"}).ExpectErrorCode(refusal.NotFound)
	answers := testenv.RunConcurrently(8, func(i int) *testenv.Response { return admin.On(replicas[i%2]).Post("/feeds", object{}) })
	for _, answer := range answers {
		answer.ExpectStatus(created).ExpectFields(object{"url": answers[0].ExpectStatus(created).Text("url")})
	}
	f.ExpectRowCount(1, "audit where type = 'feed.created'")
}
