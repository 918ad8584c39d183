package handover

import (
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
)

// clearForRetirement ends every claim and wait, and removes the outages. It refuses while a lease
// runs, because the recovery after a force-release is not shown or timed on a retired instrument.
func (s *State) clearForRetirement(actor id.Who) error {
	if l := s.Lease(); l != nil {
		const format = "%s has a lease on this instrument. Wait until it ends, or force-release it first."
		return refusal.Field(refusal.Rule, "retired", format, l.Holder)
	}
	for _, owner := range s.listClaimOwners() {
		s.endClaims(owner.ID, actor, "The instrument was retired.")
	}
	for index := range s.Outages {
		if o := &s.Outages[index]; o.Open() {
			s.log(o.Remove(s.Clock, actor))
		}
	}
	return nil
}
