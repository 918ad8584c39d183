package handover

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
)

// Wiring is a change to an instrument's interlock, whose settings package interlock keeps.
type Wiring struct {
	// Watched says whether grants wait for the relay from now on.
	Watched bool
	As      audit.Type
	Details audit.Details
	Write   func(*postgres.Batch)
}

// Rewire makes a change to an interlock under the instrument's lock. The caller has checked that it
// is allowed. load, which may be nil, queues queries whose results wiring needs under that lock.
// A relay that is watched counts as on until it has been read back.
func (d *Desk) Rewire(
	ctx context.Context, by account.Caller, slug id.Instrument,
	load func(*postgres.Batch), wiring func(*State) (Wiring, error),
) error {
	sc := on(slug)
	if load != nil {
		sc.also = func(b *postgres.Batch, _ *loader) { load(b) }
	}
	_, err := change(ctx, d, by, sc, func(r *round) (struct{}, error) {
		s := r.states[0]
		w, err := wiring(s)
		if err != nil {
			return struct{}{}, err
		}
		r.writes = append(r.writes, w.Write)
		s.note(w.As, by.Who(), w.Details)
		if !w.Watched {
			s.setRelay("")
		} else if s.Relay != instrument.RelayFault {
			s.setRelay(instrument.RelayOn)
		}
		return struct{}{}, nil
	})
	return err
}

// ReportRelay takes what the one writer of a relay has read back from it, or its trouble.
func (d *Desk) ReportRelay(ctx context.Context, slug id.Instrument, isOn bool, trouble string) error {
	return d.act(ctx, account.Caller{}, on(slug), func(s *State) error {
		s.reportRelay(isOn, trouble)
		return nil
	})
}

func (s *State) reportRelay(isOn bool, trouble string) {
	switch faulty := s.Relay == instrument.RelayFault; {
	case s.Relay == "" || trouble != "" && faulty:
		return
	case trouble != "":
		s.note(audit.InterlockFault, id.Who{}, audit.Details{Reason: trouble})
		s.log(s.Queue.Withdraw(s.Clock, id.Who{}, "The instrument’s interlock does not answer."))
		s.setRelay(instrument.RelayFault)
		return
	case faulty:
		s.note(audit.InterlockMended, id.Who{}, audit.Details{})
	}
	if isOn || s.Lease() != nil {
		s.setRelay(instrument.RelayOn)
	} else {
		s.setRelay(instrument.RelayOff)
	}
}

func (s *State) setRelay(to instrument.Relay) {
	if s.Relay.Withholds() && !to.Withholds() && s.Lease() == nil {
		s.ReadyAt = s.Clock.Now
	}
	s.Relay = to
}
