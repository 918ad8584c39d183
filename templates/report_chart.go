package templates

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/leasebook/internal/report"
	"example.com/leasebook/internal/timeline"
)

// chart is bars of stacked parts. Its numbers are all in one unit.
type chart struct {
	// about stands in for the picture, for those who cannot see it.
	about  string
	unit   report.Unit
	series []series
	bars   []chartBar
	// omitted counts the shorter bars that are left out.
	omitted int
	// edges is set for a histogram, whose ticks stand between its bars. It has one more than bars.
	edges []string
	// marker names a place along a histogram, at a share of its width from 0 to 1.
	marker   string
	markerAt float64
}

type series struct{ label, tone string }

type chartBar struct {
	label, tick, href, value string
	parts                    []report.Value
}

// segment is one part of a bar, in shares of the chart's full scale.
type segment struct {
	series
	from, size float64
	value      report.Value
}

// valueRange is the values at the two ends of a chart's scale. It includes zero.
type valueRange struct{ low, high float64 }

// getShare returns the position of a value on the scale, from 0 to 1.
func (r valueRange) getShare(value float64) float64 { return (value - r.low) / (r.high - r.low) }

// segments stacks the positive parts of a bar up from zero, and the negative ones down from it.
func (c chart) segments(b chartBar, scale valueRange) (segments []segment) {
	var stacked valueRange
	for i, part := range b.parts {
		from := stacked.high
		switch {
		case part.Number > 0:
			stacked.high += part.Number
		case part.Number < 0:
			stacked.low += part.Number
			from = stacked.low
		default:
			continue
		}
		size := math.Abs(part.Number) / (scale.high - scale.low)
		segments = append(segments, segment{c.series[i], scale.getShare(from), size, part})
	}
	return segments
}

// computeRange returns the smallest range that holds every bar.
func (c chart) computeRange() valueRange {
	var extent valueRange
	for _, b := range c.bars {
		var stacked valueRange
		for _, part := range b.parts {
			stacked.low += min(part.Number, 0)
			stacked.high += max(part.Number, 0)
		}
		extent = valueRange{min(extent.low, stacked.low), max(extent.high, stacked.high)}
	}
	return extent
}

func (c chart) isEmpty() bool { return c.computeRange() == valueRange{} }

// axis returns round ticks in ascending order, and their range, which holds every bar.
func (c chart) axis() (ticks []float64, scale valueRange) {
	extent := c.computeRange()
	least := max((extent.high-extent.low)/4, 0.1)
	if c.unit == report.Count {
		least = max(least, 1)
	}
	var step float64
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, round := range []float64{1, 2, 5, 10} {
		if step = round * power; step >= least {
			break
		}
	}
	first := int(math.Floor(extent.low / step))
	last := max(int(math.Ceil(extent.high/step)), first+1)
	for index := first; index <= last; index++ {
		ticks = append(ticks, float64(index)*step)
	}
	return ticks, valueRange{ticks[0], ticks[len(ticks)-1]}
}

func (c chart) tick(number float64) string {
	if number < 0 {
		return "−" + c.tick(-number)
	}
	text := figure.Sprint(math.Round(number*10) / 10)
	if number >= 1000 {
		text = figure.Sprint(number/1000) + "k"
	}
	return text + map[report.Unit]string{report.Hours: " h", report.Minutes: " min"}[c.unit]
}

// tip is what a segment says under the pointer.
func (c chart) tip(ctx context.Context, b chartBar, s segment) string {
	return b.label + " · " + s.label + ": " + valueText(ctx, s.value)
}

// percent writes a share from 0 to 1 as an SVG length.
func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) + "%" }

var figure = message.NewPrinter(language.English)

func valueText(ctx context.Context, v report.Value) string {
	switch {
	case !v.Known:
		return "–"
	case v.Unit == report.Hours:
		return figure.Sprintf("%.1f h", v.Number)
	case v.Unit == report.Minutes:
		return measured(time.Duration(v.Number * float64(time.Minute)))
	case v.Unit == report.Money:
		return money(ctx, v.Amount)
	case v.Unit == report.Share:
		return figure.Sprintf("%.0f%%", v.Number)
	default:
		return figure.Sprintf("%.0f", v.Number)
	}
}

// measured is timeline.Roughly for a length that can be zero. It is not broken across lines.
func measured(d time.Duration) string {
	if d == 0 {
		return "0 min"
	}
	return strings.ReplaceAll(timeline.Roughly(d), " ", "\u00a0")
}

// tones are those of a chart's series, in order. The third is for what is left over.
var tones = []string{"mine", "second", "spare"}

// histogram counts lengths in up to ten bins of a round width that reach past a marker. Each bin
// includes its end, so that a lease of exactly one term lies before the term's line.
func histogram(about, marker string, markerAt time.Duration, labels []string, lengths ...report.Lengths) chart {
	const mostBins = 10
	reach := markerAt + 1
	for _, l := range lengths {
		reach = max(reach, l.Quantile(98))
	}
	width := time.Second
	for _, round := range []time.Duration{5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 2 * 3600, 6 * 3600, 24 * 3600, 7 * 24 * 3600} {
		if mostBins*width < reach {
			width = round * time.Second
		}
	}
	bins := int((reach + width - 1) / width)
	c := chart{about: about, unit: report.Count, edges: []string{"0"}, marker: marker, markerAt: float64(markerAt) / float64(time.Duration(bins)*width)}
	for end := width; len(c.bars) < bins; end += width {
		c.edges = append(c.edges, timeline.Length(end))
		c.bars = append(c.bars, chartBar{label: "Up to " + timeline.Length(end), parts: slices.Repeat([]report.Value{{Unit: report.Count, Known: true}}, len(lengths))})
	}
	for i, l := range lengths {
		c.series = append(c.series, series{labels[i], tones[i]})
		for _, length := range l {
			c.bars[min(int((length-1)/width), bins-1)].parts[i].Number++
		}
		if l.Quantile(100) > time.Duration(bins)*width {
			c.bars[bins-1].label, c.edges[bins] = "Over "+c.edges[bins-1], "more"
		}
	}
	return c
}
