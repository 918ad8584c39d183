package templates

import (
	"context"
	"strconv"
	"time"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

const rateFormAction = "/admin/rates"

// findBaseRate returns the rate that the rate form starts from: the current one of the instrument and
// group that were submitted or are in the URL. By default it prefers an instrument that has no rate.
func findBaseRate(ctx context.Context, tariff Tariff) billing.Rate {
	values := page(ctx).URL.Query()
	if attempt := page(ctx).Attempt; attempt.Action == rateFormAction {
		values = attempt.Values
	}
	slug, group := id.Instrument(values.Get("instrument")), billing.Group(values.Get("price_group"))
	if slug == "" {
		slug = findDefaultRateInstrument(tariff, clock(ctx).Now)
	}
	rate, found := tariff.Rates.FindLatest(slug, group, clock(ctx).Now)
	if !found {
		rate = billing.Rate{RoundTo: time.Minute, Basis: billing.Used}
	}
	if rate.Notice == 0 {
		rate.Notice = timeline.Day
	}
	rate.Instrument, rate.Group = slug, group
	return rate
}

func findDefaultRateInstrument(tariff Tariff, now time.Time) id.Instrument {
	options := instrumentOptions(tariff.Catalogue)
	for _, option := range options {
		if _, found := tariff.Rates.FindLatest(id.Instrument(option.value), billing.Everyone, now); !found {
			return id.Instrument(option.value)
		}
	}
	if len(options) == 0 {
		return ""
	}
	return id.Instrument(options[0].value)
}

func buildRateFormURL(rate billing.Rate) string {
	return rateFormAction + "?instrument=" + string(rate.Instrument) + "&price_group=" + string(rate.Group)
}

var basisOptions = []option{
	{string(billing.Used), "Time used"},
	{string(billing.Booked), "Time booked"},
	{string(billing.BookedAndOverrun), "Time booked and overrun"},
}

func formatHourly(rate billing.Rate) string {
	if rate.ID == "" {
		return ""
	}
	return rate.Hourly.String()
}

// formatPeakHourly returns "" if the peak price is the hourly one, so that it follows a change of that.
func formatPeakHourly(rate billing.Rate) string {
	if rate.PeakHourly.Equal(rate.Hourly.Decimal) {
		return ""
	}
	return rate.PeakHourly.String()
}

func formatFeePercent(percent int) string {
	if percent == 0 {
		return ""
	}
	return strconv.Itoa(percent)
}

func describeTimeCounting(rate billing.Rate) string {
	var basis string
	for _, option := range basisOptions {
		if option.value == string(rate.Basis) {
			basis = option.label
		}
	}
	peak := "at one price all day"
	if hourly := formatPeakHourly(rate); hourly != "" {
		peak = hourly + " an hour at peak"
	}
	return basis + ", in steps of " + timeline.Length(rate.RoundTo) + ", " + peak
}

func describeFees(rate billing.Rate) string {
	if rate.NoShowPercent == 0 && rate.LatePercent == 0 {
		return "None for no-shows or late cancellations"
	}
	return strconv.Itoa(rate.NoShowPercent) + "% for a no-show, " + strconv.Itoa(rate.LatePercent) +
		"% for cancelling with under " + timeline.Length(rate.Notice) + " to go"
}
