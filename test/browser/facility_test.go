package browser

import (
	"context"
	"log/slog"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/postgres/postgrestest"
	"example.com/leasebook/internal/push/pushtest"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/server"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/test/testenv"
)

const (
	password     = "correct horse battery staple"
	facilityZone = "Europe/Berlin"
)

var operator = account.Caller{Person: account.Operator}

// site is a running Leasebook with a database of its own.
type site struct {
	t         *testing.T
	pool      *pgxpool.Pool
	directory *account.Directory
	desk      *handover.Desk
	clock     *testenv.Clock
	zone      *time.Location
	address   string
	config    server.Config
	routers   []chi.Routes
	stop      func()
	// pushService is all that it can push to.
	pushService *pushtest.Service
	// interrupted excuses failed connections, once a test has caused some.
	interrupted atomic.Bool
}

// newEmptySite is Leasebook on its first start. It runs the test in parallel with the others.
func newEmptySite(t *testing.T, preparations ...func(*site)) *site {
	t.Parallel()
	zone, err := time.LoadLocation(facilityZone)
	requireNoError(t, err)
	s := &site{t: t, zone: zone, address: "127.0.0.1:0"}

	// The clock starts at 06:00, so that the whole day is available to a test.
	year, month, date := testenv.ClockStart.Date()
	databaseURL := postgrestest.URL(t)
	s.clock = testenv.NewClock(t, databaseURL, time.Date(year, month, date, 6, 0, 0, 0, zone))
	s.pool, err = postgres.Open(t.Context(), databaseURL)
	requireNoError(t, err)
	t.Cleanup(s.pool.Close)

	s.directory, s.pushService = account.NewDirectory(s.pool), pushtest.Start(t.Context())
	s.config = server.Config{Pool: s.pool, PushTransport: s.pushService, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	s.config.Now = s.clock.Now
	for _, prepare := range preparations {
		prepare(s)
	}
	s.serve()
	t.Cleanup(func() { s.stop() })
	return s
}

// newSite is a facility with a microscope and a bench, on default policies but for holds that outlast any test.
func newSite(t *testing.T) *site {
	s := newEmptySite(t)
	_, err := s.desk.EditFacility(t.Context(), operator, func(f *facility.Settings) { f.Name, f.Zone = "Imaging Core", s.zone.String() })
	requireNoError(t, err)
	s.addInstrument("Microscope")
	s.addInstrument("Bench")
	return s
}

// editInstrument changes the settings of an instrument.
func (s *site) editInstrument(slug id.Instrument, edit func(*instrument.Instrument)) {
	s.t.Helper()
	requireNoError(s.t, s.desk.EditInstrument(s.t.Context(), operator, slug, edit))
}

func (s *site) setSlot(slug id.Instrument, slot time.Duration) {
	s.t.Helper()
	s.editInstrument(slug, func(in *instrument.Instrument) { in.Policy.Slot = slot })
}

func (s *site) setStaffRecoverySteps(names ...string) {
	s.t.Helper()
	s.editInstrument("microscope", func(in *instrument.Instrument) {
		in.Steps = nil
		for _, name := range names {
			in.Steps = append(in.Steps, instrument.Step{Name: name, Kind: instrument.StaffStep, Timeout: time.Hour})
		}
	})
}

func (s *site) requireApproval() {
	s.t.Helper()
	s.editInstrument("microscope", func(in *instrument.Instrument) { in.Policy.ApprovalRequired = true })
}

// countRows returns the number of rows in a table, which a where clause may follow.
func (s *site) countRows(rows string) int {
	s.t.Helper()
	var rowCount int
	requireNoError(s.t, s.pool.QueryRow(s.t.Context(), "select count(*) from "+rows).Scan(&rowCount))
	return rowCount
}

func (s *site) addInstrument(name string) {
	in := instrument.New(instrument.SlugFor(name), name)
	in.Policy.HoldTimeout = time.Hour
	_, err := s.desk.AddInstrument(s.t.Context(), operator, in)
	requireNoError(s.t, err)
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve starts the server, on the address that it had before if it was stopped.
func (s *site) serve() {
	listener, err := net.Listen("tcp", s.address)
	requireNoError(s.t, err)
	replica, err := server.New(s.config)
	requireNoError(s.t, err)
	s.address, s.desk, s.routers = listener.Addr().String(), replica.Desk(), replica.Routers()
	s.clock.Attach(replica)

	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := replica.Serve(ctx, listener); err != nil {
			s.t.Error(err)
		}
	})
	s.stop = func() {
		s.interrupted.Store(true)
		cancel()
		serving.Wait()
	}
}

// person is somebody with an account.
type person struct {
	account.Caller
	site *site
	link account.Link
}

func (s *site) createStaff(name string) person { return s.invite(name, account.Staff) }

func (s *site) createAdmin(name string) person { return s.invite(name, account.Admin) }

func (s *site) createResearcher(name string) person { return s.invite(name, account.Researcher) }

func (s *site) invite(name string, role account.Role) person {
	profile := account.Profile{Name: name, Email: strings.ToLower(name) + "@example.org", Role: role}
	invitation, err := s.directory.Invite(s.t.Context(), account.Operator, profile)
	requireNoError(s.t, err)
	return person{account.Caller{Person: invitation.Person}, s, invitation.Link}
}

// signIn opens a browser for the person, and leaves it on the board.
func (p person) signIn(settings ...tabOption) *tab {
	p.site.t.Helper()
	return p.site.openBrowser(p.Name, settings...).acceptInvitation(string(p.link))
}

// createReservation, startLease and joinQueue need no browser. They use the microscope unless given a slug.

func (p person) createReservation(span timeline.Span) {
	p.site.t.Helper()
	p.createReservationOn("microscope", span)
}

func (p person) createReservationOn(slug id.Instrument, span timeline.Span) {
	p.site.t.Helper()
	request := handover.Ask{Parts: []handover.Part{{Instrument: slug, Span: span}}}
	_, err := p.site.desk.Reserve(p.site.t.Context(), p.Caller, request)
	requireNoError(p.site.t, err)
}

func (p person) startLease(slug id.Instrument) id.Lease {
	p.site.t.Helper()
	made, err := p.site.desk.Start(p.site.t.Context(), p.Caller, handover.Start{Instrument: slug, Sample: "Grid 1", Confirmed: true})
	requireNoError(p.site.t, err)
	return made.Value.ID
}

func (p person) joinQueue() {
	p.site.t.Helper()
	_, err := p.site.desk.JoinQueue(p.site.t.Context(), p.Caller, "microscope", queue.Wish{})
	requireNoError(p.site.t, err)
}

// day is a midnight in the facility's zone.
type day struct{ time.Time }

func (s *site) today() day {
	year, month, date := s.clock.Now().In(s.zone).Date()
	return day{time.Date(year, month, date, 0, 0, 0, 0, s.zone)}
}

// nextWeek returns a day of the week that begins on the coming Monday.
func (s *site) nextWeek(weekday time.Weekday) day {
	today := s.today()
	sinceMonday := func(d time.Weekday) int { return (int(d) + 6) % 7 }
	return day{today.AddDate(0, 0, 7-sinceMonday(today.Weekday())+sinceMonday(weekday))}
}

// getOctoberDay returns a date in October of the clock's year, a month with clock changes.
func (s *site) getOctoberDay(date int) day {
	return day{time.Date(s.today().Year(), time.October, date, 0, 0, 0, 0, s.zone)}
}

func (d day) date() string { return d.Format(time.DateOnly) }

func (d day) at(hour int) time.Time { return d.Add(time.Duration(hour) * time.Hour) }

func (d day) hours(from, until int) timeline.Span {
	return timeline.Span{Start: d.at(from), End: d.at(until)}
}

// advanceClock moves the facility's clock, which otherwise stands still, and processes each deadline on
// the way. So tests use the policies of a real facility, and nothing lapses because a machine is slow.
func (s *site) advanceClock(duration time.Duration) {
	s.t.Helper()
	s.clock.Advance(duration)
}
