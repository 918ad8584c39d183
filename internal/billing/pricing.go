package billing

import (
	"fmt"
	"slices"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// PeakLookup lists an instrument's peak hours within a span.
type PeakLookup func(id.Instrument, timeline.Span) []timeline.Span

// Pricer prices the use of one person at one instant. Its Price method is the only source of amounts
// for quotes, budget commitments, fee warnings and charges.
type Pricer struct {
	*Purse
	Clock     timeline.Clock
	ListPeaks PeakLookup
}

// Item is something to price: time on an instrument or, if Forfeit is set, reserved time that was given up.
type Item struct {
	Instrument id.Instrument
	// Split pays for the time outside Bookings, and for a Forfeit.
	Split Split
	Usage Usage
	// Bookings is the reservations that are used, in order. Each pays for its own time.
	Bookings []Booking
	Forfeit  *Forfeit
}

// Line is what one payer owes at one rate.
type Line struct {
	// Project is empty if the person pays.
	Project id.Project
	Cost
	Rate Rate
	// Span is the part of the item that the line is for, and Charged the time that was priced.
	Span    timeline.Span
	Charged []timeline.Span
	// IsPartial reports that another split or rate applies to some of the item's time.
	IsPartial bool
}

// Total adds up lines.
func Total(lines []Line) Money {
	var total Money
	for _, line := range lines {
		total = total.Plus(line.Amount)
	}
	return total
}

// segment is a part of an item that has one split, and is priced by the rates in force at rateTime.
type segment struct {
	split    Split
	rateTime time.Time
	spans    []timeline.Span
}

// portion is the time that one share of a split pays for at one rate. It is rounded once.
type portion struct {
	split      Split
	shareIndex int
	rate       Rate
	spans      []timeline.Span
}

// Price returns what each payer owes for an item. A share whose price group has no rate, or that has
// no chargeable time, has no line.
func (p Pricer) Price(item Item) []Line {
	peak := func(within timeline.Span) []timeline.Span { return p.ListPeaks(item.Instrument, within) }
	if item.Forfeit != nil && item.Forfeit.Rates != nil {
		peak = func(timeline.Span) []timeline.Span { return item.Forfeit.Peaks }
	}
	var lines []Line
	for _, portion := range p.listPortions(item) {
		line := Line{Project: portion.split[portion.shareIndex].Project, Rate: portion.rate}
		percent := 100
		if forfeit := item.Forfeit; forfeit != nil {
			line.Span = forfeit.Span
			line.Charged = forfeit.listOwedTime(portion.rate.RoundTo)
			percent = forfeit.getPercent(portion.rate, p.Downtime.backdate(item.Instrument, forfeit.At))
		} else {
			chargeable := item.Usage.Chargeable(portion.rate.Basis)
			line.Charged = intersectSpans(chargeable, portion.spans)
			line.IsPartial = len(timeline.Subtract(chargeable, portion.spans)) > 0
			line.Span = coverSpans(intersectSpans([]timeline.Span{item.Usage.Used}, portion.spans))
			if line.Span.Empty() {
				line.Span = timeline.From(item.Usage.Used.End, 0)
			}
		}
		if percent == 0 || len(line.Charged) == 0 {
			continue
		}
		line.Cost = portion.applyShare(portion.rate.Price(line.Charged, peak, percent))
		lines = append(lines, line)
	}
	return lines
}

// FreezeFee stores in fee the rates of its lines and the current peak hours, unless it has them already.
func (p Pricer) FreezeFee(fee *FeeRecord, lines []Line) {
	if fee.Rates != nil {
		return
	}
	fee.Peaks = p.ListPeaks(fee.Instrument, fee.Span)
	fee.Rates = map[id.Project]Rate{}
	for _, line := range lines {
		fee.Rates[line.Project] = line.Rate
	}
}

// listPortions joins the segments of an item that have the same split and rate.
func (p Pricer) listPortions(item Item) []portion {
	var portions []portion
	for _, segment := range item.listSegments() {
		split := segment.split
		if len(split) == 0 {
			split = Split{{Percent: 100}}
		}
		for shareIndex, share := range split {
			rate, found := p.findRate(item, share.Project, segment.rateTime)
			if !found {
				continue
			}
			index := slices.IndexFunc(portions, func(other portion) bool {
				return other.shareIndex == shareIndex && other.rate.ID == rate.ID && slices.Equal(other.split, split)
			})
			if index < 0 {
				index = len(portions)
				portions = append(portions, portion{split: split, shareIndex: shareIndex, rate: rate})
			}
			portions[index].spans = append(portions[index].spans, segment.spans...)
		}
	}
	return portions
}

// findRate returns the rate at which a project, or the person if that is empty, pays for an item.
func (p Pricer) findRate(item Item, project id.Project, rateTime time.Time) (Rate, bool) {
	if item.Forfeit != nil && item.Forfeit.Rates != nil {
		rate, found := item.Forfeit.Rates[project]
		return rate, found
	}
	return p.Rates.For(item.Instrument, p.getPriceGroup(project), rateTime)
}

// listSegments divides all time between the item's reservations and the item itself.
func (item Item) listSegments() []segment {
	allTime := []timeline.Span{{End: timeline.Never}}
	if forfeit := item.Forfeit; forfeit != nil {
		return []segment{{item.Split, timeline.Latest(forfeit.Start, forfeit.CreatedAt), allTime}}
	}
	var segments []segment
	var reserved []timeline.Span
	for _, booking := range item.Bookings {
		spans := timeline.Subtract([]timeline.Span{booking.getAvailableSpan()}, reserved)
		segments = append(segments, segment{booking.Split, timeline.Latest(booking.Start, booking.CreatedAt), spans})
		reserved = append(reserved, spans...)
	}
	unreserved := segment{item.Split, item.Usage.Used.Start, timeline.Subtract(allTime, reserved)}
	if len(reserved) > 0 && item.Usage.Used.Start.Before(reserved[0].Start) {
		return slices.Insert(segments, 0, unreserved)
	}
	return append(segments, unreserved)
}

// applyShare reduces the cost of the portion's time to its share, and completes the arithmetic.
func (p portion) applyShare(cost Cost) Cost {
	if p.rate.Group != Everyone {
		cost.Working += fmt.Sprintf(", at the %s rate", p.rate.Group)
	}
	cost.Working += "."
	if len(p.split) > 1 {
		cost.Amount = p.split.Divide(cost.Amount)[p.shareIndex]
		cost.Working += fmt.Sprintf(" This share of %d%% is %s.", p.split[p.shareIndex].Percent, cost.Amount)
	}
	return cost
}

// intersectSpans returns the parts of spans that lie within any of limits.
func intersectSpans(spans, limits []timeline.Span) []timeline.Span {
	return timeline.Subtract(spans, timeline.Subtract(spans, limits))
}

func coverSpans(spans []timeline.Span) timeline.Span {
	var cover timeline.Span
	for _, span := range spans {
		cover = cover.Cover(span)
	}
	return cover
}
