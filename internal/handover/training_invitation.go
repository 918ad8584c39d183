package handover

import (
	"context"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
)

// QualifyIfUnqualified qualifies a person as independent, with no expiry. It leaves an existing
// qualification unchanged, even one that has expired.
func (d *Desk) QualifyIfUnqualified(
	ctx context.Context, actor account.Caller, slug id.Instrument, personID id.Person,
) error {
	if err := actor.MustRun(slug); err != nil {
		return err
	}
	return d.act(ctx, actor, trainee(slug, personID), func(s *State) error {
		record := s.TrainingOf(personID)
		if record.Level != "" {
			return nil
		}
		entries, err := record.Grant(s.Clock, actor.Who(), instrument.Independent, time.Time{})
		s.log(entries)
		return err
	})
}
