package billing

import (
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
)

// ComputeVersion returns the version of a split. An empty and a nil split have the same one.
func (s Split) ComputeVersion() precondition.Version {
	return precondition.VersionOf(append(Split{}, s...))
}

// ComputeVersion returns the version of a person's price group.
func (g Group) ComputeVersion() precondition.Version { return precondition.VersionOf(g) }

// ComputeVersion returns the version of the rate that a new rate starts from. The terms of a rate never
// change, so its ID is enough.
func (r Rate) ComputeVersion() precondition.Version { return precondition.VersionOf(r.ID) }

// ComputeVersion returns the version of the fields that staff set.
func (p Project) ComputeVersion() precondition.Version {
	var budget string
	if p.Budget != nil {
		budget = p.Budget.String()
	}
	return precondition.VersionOf(struct {
		Name, FundCode, Budget string
		Owner                  id.Person
		Group                  Group
		From, Through          time.Time
		BudgetStops            bool
	}{p.Name, p.FundCode, budget, p.Owner.ID, p.Group, p.From.UTC(), p.Through.UTC(), p.BudgetStops})
}
