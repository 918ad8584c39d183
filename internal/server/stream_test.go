package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"example.com/leasebook/internal/server"
	"example.com/leasebook/test/testenv"
)

const listeners = "pg_stat_activity where datname = current_database() and query = 'listen leasebook' and state = 'idle'"

// secondListener starts another replica, and waits until both would hear a NOTIFY.
func secondListener(t *testing.T, f *testenv.Facility) *testenv.Replica {
	t.Helper()
	second := f.StartReplica()
	testenv.WaitUntil(t, "both replicas listen", func() bool { return f.CountRows(listeners) == 2 })
	return second
}

// deafReplica starts another replica, which never hears a NOTIFY.
func deafReplica(t *testing.T, f *testenv.Facility) *testenv.Replica {
	t.Helper()
	nowhere := "postgres:///none?host=" + url.QueryEscape(t.TempDir())
	return f.StartReplica(func(c *server.Config) { c.ListenURL = nowhere })
}

func TestAChangeReachesAStreamOnAnotherReplica(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	stream := ada.SignIn().On(secondListener(t, f)).OpenStream()
	f.CreateInstrument("tem")
	stream.WaitForText(`"tem"`)
	f.Admin.ForceRelease(ada.StartLease("tem", "")).ExpectStatus(ok)
	stream.WaitForText(`"inbox":true`)

	f.ExpectRowCount(2, "(select pg_terminate_backend(pid) from "+listeners+") cut")
	f.CreateInstrument("bench")
	stream.WaitForText(`"bench"`)
}

func TestAChangeReachesAReplicaThatCannotListen(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, deaf := f.CreateResearcher("Ada"), deafReplica(t, f)
	stream, board := ada.SignIn().On(deaf).OpenStream(), f.CreateResearcher("Ben").SignIn().On(deaf).OpenStreamAt("/events?show=row")
	f.CreateInstrument("tem")
	stream.WaitForText(`"tem"`)
	ada.StartLease("tem", "")
	stream.WaitForText(`"inbox":true`)
	board.WaitForText("Ada, until")
	if strings.Contains(board.Received, `"inbox":true`) {
		t.Errorf("a bystander is told to read again: %s", board.Received)
	}
}

func TestAStreamEndsWithItsSignIn(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	second := secondListener(t, f)
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	for person, end := range map[*testenv.Person]func(*testenv.Browser){
		ada: func(b *testenv.Browser) { b.Open("/account").Submit("/sign-out").ExpectStatus(ok) },
		ben: func(*testenv.Browser) { f.Admin.Post("/people/"+ben.ID+"/deactivate", nil).ExpectStatus(noContent) },
	} {
		browser := person.SignIn()
		here, there := browser.OpenStream(), browser.On(second).OpenStream()
		end(browser)
		here.WaitForClose()
		there.WaitForClose()
		browser.WithHeader("Accept", "text/event-stream").Get("/events").ExpectStatus(http.StatusUnauthorized)
	}
}

func TestStreamsEndOnAReplicaThatCannotListen(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	deaf, ada, ben := deafReplica(t, f), f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	ending := []*testenv.Stream{ada.SignIn().On(deaf).OpenStream(), ben.SignIn().On(deaf).OpenStream(), screen(f).On(deaf).OpenStreamAt("/kiosk/events")}
	leaving := f.Admin.SignIn()
	ending = append(ending, leaving.On(deaf).OpenStream())
	elsewhere := f.NewBrowser()
	elsewhere.SignIn(f.Admin.Email, testenv.Password).ExpectStatus(ok)
	lasting := []*testenv.Stream{elsewhere.On(deaf).OpenStream(), screen(f, "tem").On(deaf).OpenStreamAt("/kiosk/events")}

	ada.SignIn().Open("/account").Submit("/password", "current", testenv.Password, "password", "another long password").ExpectStatus(ok)
	f.Admin.Post("/people/"+ben.ID+"/deactivate", nil).ExpectStatus(noContent)
	f.Exec("delete from station where kind = 'wall'")
	leaving.Open("/account").Submit("/sign-out").ExpectStatus(ok)
	for _, stream := range ending {
		stream.WaitForClose()
	}
	f.Admin.StartLease("tem", "")
	for _, stream := range lasting {
		stream.WaitForText(`"tem"`)
	}
}

func TestNewsForMorePeopleThanOneNotifyCanNameReachesAnotherReplica(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, second := f.CreateResearcher("Ada"), secondListener(t, f)
	f.Exec("insert into person (id, email, name, role) select lpad(n::text, 20, '0'), n || '@example.org', n, 'researcher' from generate_series(1, 600) n")
	f.Exec("insert into qualification (instrument, person_id, level, request) select 'tem', id, 'independent', '' from person")
	stream := ada.SignIn().On(second).OpenStream()
	f.Admin.Post("/instruments/tem/messages", object{"subject": "New filament", "text": "Realign first."}).ExpectStatus(ok)
	stream.WaitForText(`"inbox":true`)
}
