package api

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
)

// Facility is the settings of the whole facility.
type Facility struct {
	Name      string `json:"name"`
	Zone      string `json:"zone"`
	Hour12    bool   `json:"hour12"`
	HideNames bool   `json:"hide_names"`
	Currency  string `json:"currency"`
}

// Entry is one thing that happened.
type Entry struct {
	ID         string         `json:"id"`
	Type       audit.Type     `json:"type"`
	Instrument *id.Instrument `json:"instrument"`
	At         time.Time      `json:"at" doc:"When it took effect."`
	RecordedAt time.Time      `json:"recorded_at" doc:"The database’s clock when it was written."`
	Person     *Who           `json:"person"`
	Actor      *Who           `json:"actor" doc:"Null if Leasebook did it by itself."`
	Lease      id.Lease       `json:"lease,omitempty"`
	Details    audit.Details  `json:"details"`
}

func entryID(e audit.Entry) string { return strconv.FormatInt(e.ID, 10) }

func newEntry(e audit.Entry) Entry {
	entry := Entry{
		ID: entryID(e), Type: e.Type, At: e.At.UTC(), RecordedAt: e.RecordedAt.UTC(),
		Person: optionalWho(e.Person), Actor: optionalWho(e.Actor), Lease: e.Lease, Details: e.Details,
	}
	if e.Instrument != "" {
		entry.Instrument = &e.Instrument
	}
	return entry
}

// Notice is something that the caller was told.
type Notice struct {
	ID         string        `json:"id"`
	Type       audit.Type    `json:"type"`
	Instrument id.Instrument `json:"instrument"`
	At         time.Time     `json:"at"`
	Text       string        `json:"text"`
	Unread     bool          `json:"unread"`
}

func (r routes) facility() {
	answer(r.withVersion(), op{"get-facility", http.MethodGet, "/facility", "Get the facility’s settings"},
		func(ctx context.Context, _ account.Caller, _ *struct{}) (Facility, error) {
			settings := arrival(ctx).Settings
			setETag(ctx, settings.ComputeVersion())
			return Facility(settings), nil
		})

	type FacilityEdit struct {
		Name      *string `json:"name,omitempty"`
		Zone      *string `json:"zone,omitempty" example:"America/New_York"`
		Hour12    *bool   `json:"hour12,omitempty"`
		HideNames *bool   `json:"hide_names,omitempty"`
		Currency  *string `json:"currency,omitempty"`
	}
	answer(r.withVersion(), op{"edit-facility", http.MethodPatch, "/facility", "Change the facility’s settings (admin)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body FacilityEdit }) (Facility, error) {
			settings, err := r.Desk.EditFacility(ctx, by, func(s *facility.Settings) {
				patch(&s.Name, in.Body.Name)
				patch(&s.Zone, in.Body.Zone)
				patch(&s.Hour12, in.Body.Hour12)
				patch(&s.HideNames, in.Body.HideNames)
				patch(&s.Currency, in.Body.Currency)
			})
			if err != nil {
				return Facility{}, err
			}
			setETag(ctx, settings.ComputeVersion())
			return Facility(settings), nil
		})

	answer(r, op{"list-audit", http.MethodGet, "/audit", "Read the audit log (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			Paging
			Between
			Instrument id.Instrument `query:"instrument"`
			Types      []audit.Type  `query:"type"`
			Person     id.Person     `query:"person"`
		}) (List[Entry], error) {
			f := audit.Filter{Instrument: in.Instrument, Person: in.Person, Types: in.Types, From: in.From, To: in.To, Limit: in.Limit + 1}
			if in.After != "" {
				var err error
				if f.Cursor, err = strconv.ParseInt(in.After, 10, 64); err != nil {
					return List[Entry]{}, refusal.Field(refusal.Invalid, "after", "That cursor is not one of this list’s.")
				}
			}
			entries, err := r.Board.Log(ctx, by.Person, f)
			return page(entries, in.Paging, entryID, newEntry), err
		})

	answer(r, op{"list-notices", http.MethodGet, "/inbox", "List your latest 1000 notices"},
		func(ctx context.Context, by account.Caller, in *Paging) (List[Notice], error) {
			entries, err := r.Board.Inbox(ctx, arrival(ctx), 0, 1000)
			slices.Reverse(entries)
			return pageOfAll(entries, err, *in, entryID, func(e audit.Entry) Notice {
				return Notice{ID: entryID(e), Type: e.Type, Instrument: e.Instrument, At: e.At.UTC(), Text: e.Notice(arrival(ctx).Clock), Unread: e.ID > by.InboxSeen}
			})
		})
}
