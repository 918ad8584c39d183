package booking

import "example.com/leasebook/internal/precondition"

// ComputeTimeVersion returns the version of the start and the end, which is all that a drag changes
// and all that an approval accepts.
func (r *Reservation) ComputeTimeVersion() precondition.Version {
	return precondition.VersionOf([2]int64{r.Start.UnixMicro(), r.End.UnixMicro()})
}
