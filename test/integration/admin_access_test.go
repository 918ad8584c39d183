package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

const testIssuer = "https://login.example.invalid"

func buildOIDCSettings(isEnabled bool) testenv.Object {
	return testenv.Object{"oidc": testenv.Object{
		"enabled": isEnabled, "issuer": testIssuer, "client_id": "leasebook", "client_secret": "client secret",
	}}
}

// addIdentity links the person to testIssuer, as a sign-in would. The provider is never contacted.
func addIdentity(f *testenv.Facility, person *testenv.Person) {
	f.Exec("insert into identity values ($1, $2, $2, true)", testIssuer, person.ID)
	f.Exec("update person set single_sign_on = true where id = $1", person.ID)
}

func TestLastAdminCannotRemovePasswordWhileProviderIsDisabled(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.SignIn()
	addIdentity(f, f.Admin)
	path := "/people/" + f.Admin.ID + "/password"

	f.Admin.Delete(path).ExpectErrorCode("rule")
	assert.True(t, f.Admin.SignIn().IsSignedIn())

	f.Admin.Patch("/sign-in", buildOIDCSettings(true)).ExpectStatus(http.StatusOK)
	f.Admin.Delete(path).ExpectStatus(http.StatusNoContent)
}

func TestOnlyProviderOfLastAdminCannotBeDisabled(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.Patch("/sign-in", buildOIDCSettings(true)).ExpectStatus(http.StatusOK)
	addIdentity(f, f.Admin)
	invitedAdmin := f.CreatePerson("Bea", "admin")

	f.Admin.Patch("/sign-in", buildOIDCSettings(false)).ExpectErrorCode("rule")

	invitedAdmin.SignIn()
	f.Admin.Patch("/sign-in", buildOIDCSettings(false)).ExpectStatus(http.StatusOK)
}

func TestAdminsCannotRemoveEachOtherConcurrently(t *testing.T) {
	t.Parallel()
	type removal func(actor, target *testenv.Person) *testenv.Response
	demote := func(actor, target *testenv.Person) *testenv.Response {
		return actor.Patch("/people/"+target.ID, testenv.Object{"role": "staff"})
	}
	deactivate := func(actor, target *testenv.Person) *testenv.Response {
		return actor.Post("/people/"+target.ID+"/deactivate", nil)
	}
	for name, removals := range map[string][2]removal{
		"both demote":     {demote, demote},
		"both deactivate": {deactivate, deactivate},
		"one of each":     {demote, deactivate},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := testenv.New(t)
			admins := []*testenv.Person{f.Admin, f.CreatePerson("Bea", "admin").On(f.StartReplica())}
			// Both requests are authorized and lock their target before either can write its audit entry.
			release := f.HoldLock("lock table audit in share mode")
			results := make(chan []*testenv.Response)
			go func() {
				results <- testenv.RunConcurrently(2, func(index int) *testenv.Response {
					return removals[index](admins[index], admins[1-index])
				})
			}()
			testenv.WaitUntil(t, "both requests have updated their target", func() bool {
				return f.CountRows(`pg_locks where relation = 'person'::regclass and mode = 'RowExclusiveLock'
					and database = (select oid from pg_database where datname = current_database())`) == 2
			})
			release()
			responses := <-results

			f.ExpectRowCount(1, "person where role = 'admin' and active")
			assert.Contains(t, []int{responses[0].Status, responses[1].Status}, http.StatusUnprocessableEntity)
		})
	}
}

func TestLoginNameIsStoredOnlyAsHash(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)

	f.NewBrowser().SignIn("my secret passphrase", "anything").ExpectStatus(http.StatusUnauthorized)

	f.ExpectRowCount(1, "sign_in_attempt")
	f.ExpectRowCount(0, "sign_in_attempt a where a::text like '%secret%'")
	assert.NotContains(t, f.Dump(), "secret passphrase")
}
