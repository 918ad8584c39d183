package handover

import (
	"context"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Renew gives the caller's lease its renewal of the given number.
func (d *Desk) Renew(ctx context.Context, by account.Caller, which id.Lease, token id.Token, number int) (lease.Lease, error) {
	return d.onLease(ctx, by, which, func(s *State, l *lease.Lease) error { return s.renew(l, by.Who(), token, number) })
}

func (s *State) renew(l *lease.Lease, by id.Who, token id.Token, number int) error {
	if err := s.mustHold(l, by, token, "renew"); err != nil {
		return err
	}
	renewed, err := l.Renew(s.Clock, s.room(s.Calendar(), by.ID), number)
	s.log(renewed)
	return err
}

// Release ends the caller's lease, and frees the rest of it at once. With no answers to the finish
// questions, those are asked later.
func (d *Desk) Release(ctx context.Context, by account.Caller, which id.Lease, token id.Token, answers question.Replies) (lease.Lease, error) {
	var sc scope
	if answers != nil {
		sc.also = func(b *postgres.Batch, l *loader) { question.Load(b, which, l.addSheet) }
	}
	return d.onLeaseIn(ctx, by, which, sc, func(s *State, l *lease.Lease) error {
		return s.release(l, by.Who(), token, answers)
	})
}

func (s *State) release(l *lease.Lease, by id.Who, token id.Token, answers question.Replies) error {
	if l.State == lease.Released && l.Holder.ID == by.ID && l.Token == token {
		return s.amendAnswers(l.ID, instrument.AtFinish, answers)
	}
	if err := s.mustHold(l, by, token, "finish"); err != nil {
		return err
	}
	if err := question.Check(s.Questions, instrument.AtFinish, answers); err != nil {
		return err
	}
	s.log(l.Release(s.Clock))
	s.follow(l, answers)
	return nil
}

// NameSample names the sample of the caller's lease.
func (d *Desk) NameSample(ctx context.Context, by account.Caller, which id.Lease, token id.Token, sample string) (lease.Lease, error) {
	return d.onLease(ctx, by, which, func(s *State, l *lease.Lease) error {
		if err := s.mustHold(l, by.Who(), token, "name the sample of"); err != nil {
			return err
		}
		if err := by.RequireVersion(l.ComputeVersion()); err != nil {
			return err
		}
		var no refusal.Violations
		s.log(l.NameSample(s.Clock, no.Required("sample", no.Line("sample", sample), "your sample a name")))
		return no.Err(refusal.Invalid)
	})
}

// mustHold refuses anyone but the holder, and the holder too if their token is stale.
func (s *State) mustHold(l *lease.Lease, by id.Who, token id.Token, action string) error {
	if l.Holder.ID != by.ID {
		return refusal.New(refusal.Forbidden, "Only its holder can %s a lease.", action)
	}
	if err := l.Fence(s.Clock, token); err != nil {
		return fenced{err, l.Refused(s.Clock, by, action, token)}
	}
	return nil
}

// ForceRelease lets staff end a lease, now or after a notice. It names the lease, so a stale page
// cannot hit the next holder.
func (d *Desk) ForceRelease(ctx context.Context, by account.Caller, which id.Lease, why string, notice time.Duration) (lease.Lease, error) {
	return d.onLease(ctx, by, which, func(s *State, l *lease.Lease) error { return s.forceRelease(l, by.Person, why, notice) })
}

func (s *State) forceRelease(l *lease.Lease, by account.Person, why string, notice time.Duration) error {
	if err := by.MustRun(s.Slug); err != nil {
		return err
	}
	why, err := reason(why)
	switch {
	case err != nil:
		return err
	case notice < 0 || notice > timeline.Day:
		return refusal.Field(refusal.Invalid, "notice", "The notice must be between 0 and 24 h.")
	case l.State == lease.ForceReleased || l.IsForceReleasedAs(by.ID, why, s.Clock.Now.Add(notice)):
		return nil
	case !l.Open():
		return fenced{l.Fence(s.Clock, l.Token), l.Refused(s.Clock, by.Who(), "force-release", l.Token)}
	case l.UnderNotice() && !s.Clock.Now.Add(notice).Before(l.Force.At):
		return refusal.Field(refusal.Rule, "notice",
			"%s has already given notice for %s. To end the lease later, withdraw that notice first.",
			l.Force.By.Name, s.Clock.When(l.Force.At))
	}
	s.log(l.ForceRelease(s.Clock, by.Who(), why, notice))
	return nil
}

// WithdrawNotice lets staff take back the notice of a force-release, while its time is still free.
func (d *Desk) WithdrawNotice(ctx context.Context, by account.Caller, which id.Lease) (lease.Lease, error) {
	// An unattended lease can reach past the hours that are loaded by default.
	return d.onLeaseIn(ctx, by, which, scope{whole: true}, func(s *State, l *lease.Lease) error { return s.withdrawNotice(l, by.Person) })
}

func (s *State) withdrawNotice(l *lease.Lease, by account.Person) error {
	if err := by.MustRun(s.Slug); err != nil {
		return err
	}
	if err := l.Fence(s.Clock, l.Token); err != nil {
		return err
	}
	withdrawn, err := l.WithdrawNotice(s.Clock, by.Who(), s.room(s.Calendar(), l.Holder.ID))
	s.log(withdrawn)
	return err
}

// onLease runs a command on a lease, which may have ended, and answers with it as it then stands.
func (d *Desk) onLease(ctx context.Context, by account.Caller, which id.Lease, command func(*State, *lease.Lease) error) (lease.Lease, error) {
	return d.onLeaseIn(ctx, by, which, scope{}, command)
}

// onLeaseIn is onLease with a wider scope, to which it adds the instrument.
func (d *Desk) onLeaseIn(ctx context.Context, by account.Caller, which id.Lease, sc scope, command func(*State, *lease.Lease) error) (lease.Lease, error) {
	slug, err := d.placeOf(ctx, which)
	if err != nil {
		return lease.Lease{}, err
	}
	sc.instruments = []id.Instrument{slug}
	sc = sc.withQueries(func(b *postgres.Batch, l *loader) { lease.LoadEnded(b, which, l.addLease) })
	return change(ctx, d, by, sc, func(r *round) (lease.Lease, error) {
		s := r.states[0]
		l := first(s.Leases, func(l *lease.Lease) bool { return l.ID == which })
		if l == nil {
			return lease.Lease{}, lease.ErrUnknown
		}
		if err := command(s, l); err != nil {
			return lease.Lease{}, err
		}
		s.settle()
		return *l, nil
	})
}

// placeOf returns the instrument that a lease is on. That never changes, so it need not be asked of
// the database for a lease that began here, or for a second time.
func (d *Desk) placeOf(ctx context.Context, which id.Lease) (id.Instrument, error) {
	if slug, known := d.places.Get(postgres.Always, which); known {
		return slug, nil
	}
	slug, _, err := lease.Place(ctx, d.pool, which)
	if err == nil {
		d.places.Put(postgres.Always, which, slug, 1)
	}
	return slug, err
}
