package server_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestAPersonsDataIsExported(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, ben := withCard(f, f.CreateResearcher("Ada"), adasCard), f.CreateResearcher("Ben")
	lease := ada.StartLease("tem", "Grid 7")
	ada.Release(lease).ExpectStatus(ok)
	ben.StartLease("tem", canary)
	ada.Post("/reservations", f.Span(9, 11).With(object{"instruments": []string{"tem"}, "note": "Cryo"})).ExpectStatus(created)
	browser, path := ada.SignIn(), "/people/"+ada.ID+"/data"

	for _, file := range []*testenv.Response{
		ada.Get(path), f.Admin.Get(path), browser.Open("/account/data").Response, f.Admin.SignIn().Open("/admin" + path).Response,
	} {
		file.ExpectStatus(ok).ExpectFields(object{
			"account.0.email": ada.Email, "cards.0.number": adasCard, "keys.0.name": "tests", "leases.#": 1, "leases.0.sample": "Grid 7",
			"reservations.0.note": "Cryo", "charges.#": 0, "log.0.type": "person.added", "log.1.details.name": "tests",
		})
		for _, secret := range []string{canary, "Ben", "argon2", lease.Text("token")} {
			if strings.Contains(file.Body, secret) {
				t.Errorf("%s is in what %s", secret, file)
			}
		}
	}
	f.Admin.Get("/people/nobody/data").ExpectErrorCode(refusal.NotFound)
}

func TestErasureLeavesNoNameAndChangesNoEntryOrCharge(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	zelda := withCard(f, f.CreatePerson("Zelda", account.Staff), adasCard)
	path, admin := "/people/"+zelda.ID, f.Admin.SignIn()
	zelda.SignIn()
	f.Admin.Patch(path, object{"name": "Zelda Hyrule", "email": "hyrule@example.org"}).ExpectStatus(ok)
	zelda.Post("/keys", object{"name": "Zelda’s laptop"}).ExpectStatus(created)
	zelda.Post("/reservations", f.Span(9, 11).With(object{"instruments": []string{"tem"}, "note": "Ring Zelda"})).ExpectStatus(created)
	f.Admin.WithHeader("Idempotency-Key", "1").ForceRelease(zelda.StartLease("tem", "Grid 7")).ExpectStatus(ok)
	f.Exec("insert into identity values ('ldap', 'uid=zelda', $1, true)", zelda.ID)
	f.NewBrowser().SignIn("hyrule@example.org", "a wrong password")

	project := f.Admin.Post("/projects", object{"name": "Catalysis"}).ExpectStatus(created).ID()
	f.Admin.Put("/projects/"+project, object{"name": "Catalysis", "owner": zelda.ID}).ExpectStatus(ok)
	price := f.Admin.Post("/prices", object{"name": "Grids", "amount": "5"}).ExpectStatus(created).ID()
	charge := zelda.Post("/charges", object{"person": zelda.ID, "price": price, "quantity": "2", "at": time.Now().AddDate(0, -2, 0)}).ExpectStatus(created)
	zelda.Post("/charges/"+charge.ID()+"/amend", object{"project": project, "reason": "Wrong payer"}).ExpectStatus(noContent)
	zelda.Post("/months/"+charge.Text("month")+"/close", nil).ExpectStatus(noContent)

	f.Admin.Post(path+"/erase", nil).ExpectErrorCode(refusal.Rule)
	f.Admin.Post(path+"/deactivate", nil).ExpectStatus(noContent)
	admin.Open("/log?all=1").ExpectText("from “Zelda” to “Zelda Hyrule”", "Zelda’s laptop")
	f.Exec("create table kept as select md5(a::text) from audit a union all select md5(c::text) from charge c")
	page := admin.Open("/admin" + path)
	page.Submit("/erase").Confirm().ExpectStatus(ok).ExpectText("Erased person")

	f.ExpectRowCount(0, "(table kept except (select md5(a::text) from audit a union all select md5(c::text) from charge c)) changed")
	for row := range strings.Lines(strings.ToLower(f.Dump())) {
		if strings.Contains(row, "zelda") || strings.Contains(row, "hyrule") || strings.Contains(row, `"`+adasCard[6:]+`"`) || strings.Contains(row, adasCard) {
			t.Errorf("this is left: %s", row)
		}
	}
	f.ExpectRowCount(0, "sign_in_attempt where login_hash = sha256('hyrule@example.org')")
	admin.Open("/log?all=1").ExpectText("Erased person started a lease", "Grid 7", "name from “(erased)” to “(erased)”", "Alex erased")

	f.ExpectUnchanged(func() {
		f.Admin.Post(path+"/erase", nil).ExpectStatus(noContent)
		f.Admin.Post(path+"/reactivate", nil).ExpectErrorCode(refusal.Rule)
		f.Admin.Patch(path, object{"name": "Zelda"}).ExpectErrorCode(refusal.Rule)
	})
	file := "email,name,role,badge\n" + f.Admin.Get(path).ExpectStatus(ok).Text("email") + ",Zelda,staff,1234\n"
	wantMentions(t, f.Admin.Post("/import/people", file).ExpectStatus(ok).Get("left_out.items").CollectText("detail"), "is erased")
	f.ExpectRowCount(1, "person where name = 'Erased person' and role = 'researcher' and not exists (select from card)")
	f.Admin.Post("/people", object{"name": "Zelda", "email": "hyrule@example.org"}).ExpectStatus(http.StatusCreated)
}
