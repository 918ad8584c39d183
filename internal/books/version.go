package books

import (
	"example.com/leasebook/internal/precondition"
)

// ComputeVersion returns the version of what staff see when they correct or answer a charge.
func (c Charge) ComputeVersion() precondition.Version {
	return precondition.VersionOf([]string{c.Net.String(), string(c.Project), string(c.MovedTo), c.Query})
}

// ComputeVersion returns the version of a price. A price that does not exist has one too.
func (p Price) ComputeVersion() precondition.Version {
	return precondition.VersionOf([]string{p.Name, p.Unit, p.Amount.String()})
}
