package board

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/internal/training"
)

// Action is the one thing that fits for a viewer to do next with an instrument.
type Action string

// The actions.
const (
	Holding   Action = "holding"
	CheckIn   Action = "check_in"
	Accept    Action = "accept"
	Start     Action = "start"
	Queued    Action = "queued"
	JoinQueue Action = "join_queue"
	Book      Action = "book"
	Train     Action = "train"
)

// Row is an instrument as it stands for one viewer.
type Row struct {
	*handover.State
	Action Action
	// Until is when a lease that they started now would expire, if they can start one.
	Until time.Time
	// Obstacle says why they cannot.
	Obstacle error
	// Steps is what they would have to confirm, and Mates what else their check-in would start.
	Steps []recovery.Step
	Mates []*handover.State
	Place handover.Place
	// Turns is the waitlist holds that wait for their answer.
	Turns []WaitlistTurn
}

var startActions = map[lease.Way]Action{
	lease.WalkUp: Start, lease.Offer: Accept, lease.CheckIn: CheckIn, lease.EarlyCheckIn: CheckIn,
}

func newRow(states []*handover.State, s *handover.State, viewer id.Person) Row {
	row := Row{State: s, Place: s.PlaceOf(viewer), Turns: listWaitlistTurns(states, s, viewer)}
	if l := s.Lease(); l != nil && l.Holder.ID == viewer {
		row.Action = Holding
		return row
	}

	admission, err := s.Admit(viewer, 0)
	switch row.Until, row.Obstacle = admission.Until, err; {
	case err == nil:
		row.Action = startActions[admission.Way]
		row.Mates = handover.Together(states, s, viewer)
		for _, starting := range append([]*handover.State{s}, row.Mates...) {
			if r := starting.Recovery(); r != nil {
				row.Steps = append(row.Steps, r.ForNextUser()...)
			}
		}
	case row.Place.Position > 0:
		row.Action = Queued
	case s.TrainingOf(viewer).Allows(s.Clock, s.Policy, s.Clock.Now) != nil:
		row.Action = Train
	case s.Policy.WalkUp && !s.Retired:
		row.Action = JoinQueue
	default:
		row.Action = Book
	}
	return row
}

// byUrgency is the actions that have a deadline, the most pressing first.
var byUrgency = []Action{Accept, CheckIn, Holding, Queued}

// Urgent reports whether something on the instrument is the viewer's and has a deadline.
func (r Row) Urgent() bool { return len(r.Turns) > 0 || slices.Contains(byUrgency, r.Action) }

// Home is the board.
type Home struct {
	Rows       []Row
	Categories []string
	// Owed is the questions that the viewer has yet to answer.
	Owed []question.Sheet
	// Guide is nil but for the admins of a new facility.
	Guide *Guide
}

// Home returns every instrument in use, as it stands for the viewer.
func (r *Reader) Home(ctx context.Context, a Arrival) (Home, error) {
	view, err := r.desk.Look(ctx, a.Viewer, handover.Sight{AsOf: a.Facility})
	if err != nil {
		return Home{}, err
	}
	home, asks := Home{Rows: rows(view, a.Viewer.ID)}, false
	for _, s := range view.States {
		asks = asks || len(s.Questions) > 0
		if s.Category != "" && !slices.Contains(home.Categories, s.Category) {
			home.Categories = append(home.Categories, s.Category)
		}
	}
	if home.Guide, err = r.Guide(ctx, a.Viewer); asks && err == nil {
		home.Owed, err = question.OwedBy(ctx, r.pool, a.Viewer.ID)
	}
	return home, err
}

// InPublic returns some instruments as they stand for a viewer, on a screen that anyone can overlook.
func (r *Reader) InPublic(ctx context.Context, viewer account.Person, slugs []id.Instrument) ([]Row, error) {
	view, err := r.desk.Look(ctx, viewer, handover.Sight{Instruments: slugs, InPublic: true})
	return rows(view, viewer.ID), err
}

func rows(view handover.View, viewer id.Person) []Row {
	all := make([]Row, len(view.States))
	for i, s := range view.States {
		all[i] = newRow(view.States, s, viewer)
	}
	return all
}

// Catalogue returns the instruments on the board.
func (h Home) Catalogue() Catalogue {
	catalogue := make(Catalogue, len(h.Rows))
	for i, row := range h.Rows {
		catalogue[i].Instrument = row.Instrument
		catalogue[i].OutReason = row.OutReason
	}
	return catalogue
}

// Urgent returns the urgent rows, the most pressing kinds first.
func (h Home) Urgent() []Row {
	var urgent []Row
	for _, row := range h.Rows {
		if row.Urgent() {
			urgent = append(urgent, row)
		}
	}
	slices.SortStableFunc(urgent, func(a, b Row) int { return slices.Index(byUrgency, a.Action) - slices.Index(byUrgency, b.Action) })
	return urgent
}

// Detail is one instrument in full.
type Detail struct {
	Row
	Balances []fairuse.Balance
	// Record is the viewer's own training.
	Record training.Record
}

// Detail returns an instrument as it stands for the viewer, with their quotas as of a given time
// or, if that is zero, now.
func (r *Reader) Detail(ctx context.Context, viewer account.Person, slug id.Instrument, at time.Time) (Detail, error) {
	sight := handover.Sight{Instruments: []id.Instrument{slug}, Whole: true, Quotas: timeline.From(cmp.Or(at, r.desk.Now()), time.Second)}
	view, err := r.desk.Look(ctx, viewer, sight)
	if err != nil {
		return Detail{}, err
	}
	s, states := view.States[0], view.States
	own := s.FindCheckInReservation(viewer.ID)
	if own != nil && own.Bundle != "" || hasBundleTurn(s, viewer.ID) {
		all, err := r.desk.Look(ctx, viewer, handover.Sight{})
		if err != nil {
			return Detail{}, err
		}
		states = slices.DeleteFunc(all.States, func(other *handover.State) bool { return other.Slug == slug })
	}
	record := *s.TrainingOf(viewer.ID)
	return Detail{
		Row: newRow(states, s, viewer.ID), Record: record,
		Balances: s.Rules.Balances(view.Clock, view.Ledger, viewer.ID, record.Level, slug, cmp.Or(at, view.Clock.Now)),
	}, nil
}
