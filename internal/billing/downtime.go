package billing

import (
	"slices"
	"time"

	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// DowntimeLog is the downtime around the time of a cancellation.
type DowntimeLog []facility.Downtime

// Add appends an interval.
func (log *DowntimeLog) Add(interval facility.Downtime) { *log = append(*log, interval) }

// backdate returns the time at which a cancellation made at cancelledAt counts as made. Soon after
// downtime that is the start of the downtime, because its owner could not have cancelled since.
func (log *DowntimeLog) backdate(slug id.Instrument, cancelledAt time.Time) time.Time {
	var downtime timeline.Downtime
	for _, interval := range *log {
		if interval.Instrument == "" || interval.Instrument == slug {
			downtime = downtime.Add(interval.Span)
		}
	}
	if affecting, found := downtime.FindAffecting(cancelledAt); found {
		return affecting.Start
	}
	return cancelledAt
}

// listExcusedTime returns the free time of the lease if its use ends at until: the time that downtime
// added to it and, if until is soon after downtime, that downtime, in which the holder could not finish.
func (l LeaseRecord) listExcusedTime(until time.Time) []timeline.Span {
	var downtime timeline.Downtime
	for _, span := range l.Downtime {
		downtime = downtime.Add(span)
	}
	if affecting, found := downtime.FindAffecting(until); found {
		return append(slices.Clone(l.Excused), affecting)
	}
	return l.Excused
}
