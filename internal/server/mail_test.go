package server_test

import (
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

// silentMailServer accepts connections and never answers, until it is hung up.
func silentMailServer(t *testing.T, f *testenv.Facility) (hangUp func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.RequireNoError(t, err)
	hangUp = sync.OnceFunc(func() { _ = listener.Close() })
	t.Cleanup(hangUp)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			defer conn.Close()
		}
	}()
	f.Admin.Put("/mail/server", object{"host": "127.0.0.1", "port": listener.Addr().(*net.TCPAddr).Port, "sender": "core@example.org"}).ExpectStatus(http.StatusNoContent)
	return hangUp
}

// warnAtOnce is a policy under which a lease is warned as it starts, and can be renewed to an expiry
// that is not.
var warnAtOnce = object{"policy": object{"term": "1h", "renew_window": "1h", "increment": "4h", "warn_before": "2h"}}

func TestAHandoverIsMailed(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, bob, sam := f.CreateResearcher("Ada"), f.CreateResearcher("Bob"), f.CreatePerson("Sam", account.Staff)
	f.CreateInstrument("tem", warnAtOnce, object{"recovery": []object{{"name": "Unload", "kind": "staff"}}})
	// Bob sets his password first, or its link would be mailed too.
	scanners := []*testenv.Browser{f.NewBrowser(), bob.SignIn()}
	mail := f.EnableMail()

	lease := ada.StartLease("tem", "<b>CANARY-71</b>")
	warning := mail.WaitForMail("ada", "about to expire: tem", "Renew or finish")
	if warning.Paths()[0] != "/leases/"+lease.ID() || !strings.Contains(warning.HTML, "/leases/"+lease.ID()) {
		t.Errorf("the warning leads to %v", warning.Paths())
	}
	bob.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)
	sam.Post("/leases/"+lease.ID()+"/force-release", object{"reason": `<b>x</b> Zoë "Z", Jr`}).ExpectStatus(http.StatusOK)
	ended := mail.WaitForMail("ada", "Staff ended your lease", `<b>x</b> Zoë "Z", Jr`, "should still be at the instrument")
	if strings.Contains(ended.HTML, "<b>") {
		t.Errorf("a user's text became HTML: %s", ended.HTML)
	}
	mail.WaitForMail("alex", "A recovery needs staff", "Unload")

	recovery := sam.Get("/instruments/tem").ExpectStatus(http.StatusOK).Get("recovery")
	step := "/recoveries/" + recovery.ID() + "/steps/1/"
	sam.Post(step+"fail", object{"token": recovery.Get("token"), "reason": "Stuck"}).ExpectStatus(http.StatusOK)
	mail.WaitForMail("alex", "A recovery has failed", "Stuck")
	sam.Post(step+"complete", object{"token": recovery.Get("token"), "note": "-80 freezer"}).ExpectStatus(http.StatusOK)
	mail.WaitForMail("ada", "About your sample", "-80 freezer")
	offer := mail.WaitForMail("bob", "It is your turn")

	// A mail scanner fetches every link, signed out and then as Bob.
	f.WaitForMailQueue()
	f.ExpectUnchanged(func() {
		for _, scanner := range scanners {
			for _, path := range offer.Paths() {
				scanner.Open(path)
			}
		}
	})
	if len(mail.ListMailTo("bob", "")) != 1 || strings.Contains(offer.Text+offer.HTML, "CANARY") {
		t.Errorf("Bob was told more than his turn: %v", mail.ListMailTo("bob", ""))
	}
}

func TestALapseIsMailedWithItsSample(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1s"))
	mail := f.EnableMail()
	ada.StartLease("tem", "=1+1")
	mail.WaitForMail("ada", "has lapsed", "“=1+1”", "Where your sample is")
}

func TestWhatHappensToReservationsIsMailed(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, bob := f.CreateResearcher("Ada"), f.CreateResearcher("Bob")
	f.CreateInstrument("tem", object{"policy": object{"approval_required": true}})
	f.CreateInstrument("bench", object{"policy": object{"check_in_window": "1s"}})
	mail := f.EnableMail()

	asked := ada.Reserve(9, 11, "tem").ExpectStatus(http.StatusCreated)
	mail.WaitForMail("alex", "awaits approval", "Ada asks for tem")
	f.Admin.Post("/reservations/"+asked.ID()+"/approve", nil).ExpectStatus(http.StatusOK)
	mail.WaitForMail("ada", "is approved")
	bob.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(http.StatusCreated)
	outage := f.Admin.Post("/instruments/tem/outages", f.Span(8, 12).With(object{"reason": "Filament", "confirmed": true})).ExpectStatus(http.StatusCreated)
	mail.WaitForMail("ada", "is cancelled", "Outage: Filament")
	f.Admin.Delete("/outages/" + outage.Text("items.0.id")).ExpectStatus(http.StatusNoContent)
	mail.WaitForMail("bob", "The time that you wanted is free")

	now := time.Now().Truncate(15 * time.Minute)
	ada.Post("/reservations", object{"instruments": []string{"bench"}, "start": now.Add(15 * time.Minute), "end": now.Add(2 * time.Hour)}).ExpectStatus(http.StatusCreated)
	_, err := f.Pool.Exec(t.Context(), `update reservation set starts_at = now() where instrument = 'bench'; update instrument set due_at = now()`)
	testenv.RequireNoError(t, err)
	mail.WaitForMail("ada", "You missed your reservation")
}

func TestAReminderGoesOutOnce(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	f.CreateInstrument("tem")
	f.CreateInstrument("bench")
	mail := f.EnableMail()
	ada.Reserve(9, 10, "tem", "bench").ExpectStatus(http.StatusCreated)
	ada.Reserve(12, 13, "tem").ExpectStatus(http.StatusCreated)
	// The bundle was booked days ago and is now 5 h off. The other stays three days off.
	_, err := f.Pool.Exec(t.Context(), `update reservation set created_at = now() - interval '3 days', starts_at = now() + interval '5 hours',
		ends_at = now() + interval '6 hours' where bundle_id is not null`)
	testenv.RequireNoError(t, err)

	// A replica keeps house as it starts.
	f.StartReplica()
	f.StartReplica()
	mail.WaitForMail("ada", "is coming up")
	f.WaitForMailQueue()
	f.ExpectRowCount(1, "audit where type = 'reservation.reminder'")
}

func TestMailWaitsForASilentServer(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, bob := f.CreateResearcher("Ada"), f.CreateResearcher("Bob")
	f.CreateInstrument("tem", warnAtOnce)
	f.CreateInstrument("sem", warnAtOnce)
	admin := f.Admin.SignIn()
	hangUp := silentMailServer(t, f)

	renewed := ada.StartLease("tem", "Grid")
	bob.StartLease("sem", "Film")
	testenv.WaitUntil(t, "both mails hang", func() bool { return f.CountRows("river_job where state = 'running'") == 2 })
	ada.Renew(renewed, 1).ExpectStatus(http.StatusOK)
	f.Admin.Get("/mail/backlog").ExpectStatus(http.StatusOK).ExpectFields(object{"waiting": 2, "oldest.0.to": "Ada", "oldest.0.type": "lease.warned"})
	admin.Open("/mail").ExpectText("2 mails have not gone out").Submit("/mail/retry")
	ada.Get("/mail/backlog").ExpectErrorCode(refusal.Forbidden)

	mail := f.EnableMail()
	hangUp()
	mail.WaitForMail("bob", "about to expire")
	f.WaitForMailQueue()
	if untrue := mail.ListMailTo("ada", ""); len(untrue) > 0 {
		t.Errorf("a warning that had become untrue was sent: %v", untrue)
	}
}

func TestPeopleChooseWhatIsMailed(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, gone := f.CreateResearcher("Ada"), f.CreateResearcher("Gone")
	f.CreateResearcher("Idle")
	f.CreateInstrument("tem", warnAtOnce)
	browser := ada.SignIn()
	mail := f.EnableMail()
	browser.Open("/account/notices").Submit("/account/notices", "mail", "other").ExpectText("saved")
	ada.Get("/mail/preferences").ExpectStatus(http.StatusOK).ExpectFields(object{"muted.0": "leases"})
	ada.StartLease("tem", "Grid")
	gone.Reserve(9, 10, "tem").ExpectStatus(http.StatusCreated)

	page := f.Admin.SignIn().Open("/mail")
	page.Submit("/mail/messages", "subject", "New filament", "text", "Realign first.\nAsk us how.").ExpectText("Recipients of your message: 2")
	f.Admin.Post("/instruments/tem/messages", object{"subject": "New filament", "text": "Realign first.\nAsk us how."}).ExpectStatus(http.StatusOK)
	f.Admin.Post("/instruments/tem/messages", object{"subject": "Hi\r\nBcc: x@example.org", "text": "x"}).ExpectErrorCode(refusal.Invalid)
	ada.Post("/instruments/tem/messages", object{"subject": "Hi", "text": "x"}).ExpectErrorCode(refusal.Forbidden)

	mail.WaitForMail("ada", "tem: New filament", "Ask us how.")
	f.WaitForMailQueue()
	if got := len(mail.ListMailTo("ada", "")) + len(mail.ListMailTo("idle", "")); got != 1 {
		t.Errorf("%d mails went out, want the message alone, once", got)
	}
	ada.SignIn().Open("/inbox").ExpectText("expires at", "New filament")
	f.Admin.Get("/mail/backlog").ExpectStatus(http.StatusOK).ExpectFields(object{"waiting": 0, "oldest.0.to": "Gone", "oldest.0.given_up": true})
}

func TestInvitationsAndResetsAreMailed(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.NewBrowser().Open("/forgot").ExpectText("sends no mail")
	mail := f.EnableMail()
	f.Admin.Post("/people", object{"name": `Zoë "Z", Jr`, "email": "zoe@example.org"}).ExpectStatus(http.StatusCreated)
	invitation := mail.WaitForMail("zoe", "You are invited")
	link := invitation.Paths()[0]
	if to, err := invitation.Header.AddressList("To"); err != nil || len(to) != 1 || to[0].Name != `Zoë "Z", Jr` {
		t.Errorf("the mail is to %v (%v)", to, err)
	}
	if strings.Contains(f.Dump(), strings.TrimPrefix(link, "/password/")) {
		t.Error("the link's secret is in the database")
	}
	f.NewBrowser().Open(link).Submit(link, "password", "first of two words").ExpectText("Your password is set")

	for _, email := range []string{"ZOE@example.org", "zoe@example.org", "nobody@example.org"} {
		f.NewBrowser().Open("/forgot").Submit("/forgot", "email", email).ExpectText("Check your mail")
	}
	link = mail.WaitForMail("zoe", "Set a new password").Paths()[0]
	f.ExpectRowCount(1, "audit where type = 'person.reset_requested'")
	f.NewBrowser().Open(link).Submit(link, "password", "second of two words").ExpectText("Your password is set")
	f.NewBrowser().Get(link).ExpectStatus(http.StatusNotFound)
}

func TestTheMailServerIsCheckedAndItsPasswordKept(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.Post("/mail/test", nil).ExpectErrorCode(refusal.NotFound)
	mail := testenv.NewMailServer(t, "tls")
	for problem, change := range map[string]object{"certificate": {"ca": ""}, "535": {"password": "wrong"}} {
		f.Admin.Put("/mail/server", mail.Settings.With(change)).ExpectStatus(http.StatusNoContent)
		if detail := f.Admin.Post("/mail/test", nil).ExpectErrorCode(refusal.Rule).Text("detail"); !strings.Contains(detail, problem) {
			t.Errorf("the test says %q, and not %q", detail, problem)
		}
	}
	f.Admin.Put("/mail/server", mail.Settings.With(object{"security": "none"})).ExpectErrorCode(refusal.Invalid)

	f.Admin.Put("/mail/server", mail.Settings).ExpectStatus(http.StatusNoContent)
	page := f.Admin.SignIn().Open("/admin/mail").Submit("/admin/mail", "sender", "desk@example.org").Submit("/mail/test").ExpectText("has taken a test")
	mail.WaitForMail("alex", "A test")
	if strings.Contains(page.Body+f.Admin.Get("/mail/server").Body+f.Admin.Get("/audit").Body, testenv.MailPassword) {
		t.Error("the password is shown")
	}
	page.Submit("/admin/mail", "host", "localhost")
	f.ExpectRowCount(1, "mail_server where password = ''")
	f.Admin.Delete("/mail/server").ExpectStatus(http.StatusNoContent)
	f.ExpectRowCount(0, "river_job where args->>'person' = $1", f.CreateResearcher("Ada").ID)
}

func TestOnlyMailThatMayYetGoIsTriedAgain(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	mail := f.EnableMail()
	states := map[string]string{"Curt": "completed", "Gone": "cancelled"}
	for name, state := range states {
		who := f.Admin.Post("/people", object{"name": name, "email": strings.ToLower(name) + "@example.org"}).ExpectStatus(created).ID()
		testenv.WaitUntil(t, "the mail to "+name+" is "+state, func() bool {
			return f.CountRows("river_job where args->>'person' = $1 and state = $2 and attempt = 1", who, state) == 1
		})
	}
	mail.WaitForMail("curt", "")

	who := f.Admin.Post("/people", object{"name": "Far", "email": "far@example.org"}).ExpectStatus(created).ID()
	testenv.WaitUntil(t, "relaying is refused", func() bool {
		return f.CountRows("river_job where args->>'person' = $1 and errors is not null", who) == 1
	})
	f.ExpectRowCount(1, "river_job where args->>'person' = $1 and finalized_at is null", who)
}
