package web

import (
	"slices"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/templates"
)

// myReservations reads a page of the viewer's reservations.
func (v *visit) myReservations(f booking.Filter) ([]booking.Reservation, string, error) {
	f.Person, f.Cursor, f.Limit = v.by.ID, id.Reservation(v.query().Get("after")), pageSize+1
	found, err := v.Board.Reservations(v.ctx, v.page.Arrival, f)
	found, next := cut(found, pageSize, func(r booking.Reservation) id.Reservation { return r.ID })
	return found, next, err
}

func aheadPage(v *visit) (templates.View, error) {
	home, err := v.Board.Home(v.ctx, v.page.Arrival)
	if err != nil {
		return templates.View{}, err
	}
	found, next, err := v.myReservations(booking.Filter{
		Overlapping: timeline.Span{Start: v.page.Clock.Now}, States: []booking.State{booking.Pending, booking.Booked, booking.CheckedIn},
	})
	return templates.Ahead(home, home.Catalogue(), found, next), err
}

func pastReservationsPage(v *visit) (templates.View, error) {
	catalogue, err := v.Board.Instruments(v.ctx)
	if err != nil {
		return templates.View{}, err
	}
	found, next, err := v.myReservations(booking.Filter{
		NewestFirst: true, States: []booking.State{booking.Completed, booking.Cancelled, booking.NoShow, booking.Undelivered},
	})
	return templates.PastReservations(catalogue, found, next), err
}

func reservationPage(v *visit) (templates.View, error) {
	detail, err := v.Board.GetReservation(v.ctx, v.page.Arrival, param[id.Reservation](v, "id"))
	if err != nil {
		return templates.View{}, err
	}
	var fee billing.Money
	if v.page.Priced {
		fee, err = v.Books.QuoteCancellation(v.ctx, v.by.Person, detail.ListBundle())
		if err != nil {
			return templates.View{}, err
		}
	}
	catalogue, err := v.Board.Instruments(v.ctx)
	return templates.Reservation(catalogue, detail, fee), err
}

// changeReservation takes the reservation's form, and the calendar's drags.
func changeReservation(v *visit, f *form) (outcome, error) {
	which, reach := param[id.Reservation](v, "id"), handover.Reach(f.Get("reach"))
	if f.Get("do") == "cancel" {
		return cancelReservation(v, f)
	}
	edit := handover.Edit{End: f.instant("end"), Split: f.split(), Reach: reach, Override: f.Get("override"), IsForm: true}
	if f.Has("start_date") {
		edit.Start = f.instant("start")
	}
	if f.Has("note") {
		edit.Note = new(f.Get("note"))
	}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	result, err := v.Desk.Move(v.ctx, v.by, which, edit)
	switch {
	case err != nil:
		return outcome{}, err
	case result.ChangedCount == 0:
		return say("There was nothing to change."), nil
	}
	out := say("Your changes are saved.")
	if result.ChangedCount > 1 {
		out = say("Your changes are saved, in %d reservations.", result.ChangedCount)
	}
	if result.IsApprovalRequested {
		out.flash += " Staff have been asked to approve the new time."
	}
	return out, nil
}

func cancelReservation(v *visit, f *form) (outcome, error) {
	reservationID := param[id.Reservation](v, "id")
	result, err := v.Desk.Cancel(v.ctx, v.by, reservationID, handover.Reach(f.Get("reach")), f.Get("reason"))
	switch {
	case err != nil:
		return outcome{}, err
	case result.ChangedCount == 0:
		return say("The reservation had already been cancelled, so nothing was changed."), nil
	case result.ChangedCount > 1:
		return say("%d reservations are cancelled.", result.ChangedCount), nil
	}
	return say("The reservation is cancelled."), nil
}

func approve(v *visit, f *form) (outcome, error) {
	if f.Get("do") == "decline" {
		return declineReservation(v, f)
	}
	result, err := v.Desk.Approve(v.ctx, v.by, param[id.Reservation](v, "id"), handover.Reach(f.Get("reach")))
	if err != nil {
		return outcome{}, err
	}
	out := say("The reservation is approved.")
	switch {
	case result.ChangedCount == 0:
		out = say("The reservation had already been approved, so nothing was changed.")
	case result.ChangedCount > 1:
		out = say("%d reservations are approved.", result.ChangedCount)
	}
	if slices.ContainsFunc(result.Reservations, func(r booking.Reservation) bool { return r.State == booking.Pending }) {
		out.flash += " Another part of the bundle still awaits the approval of its instrument’s staff."
	}
	return out, nil
}

func declineReservation(v *visit, f *form) (outcome, error) {
	reservationID := param[id.Reservation](v, "id")
	result, err := v.Desk.Decline(v.ctx, v.by, reservationID, handover.Reach(f.Get("reach")), f.text("reason"))
	switch {
	case err != nil:
		return outcome{}, err
	case result.ChangedCount > 1:
		return say("%d reservations are declined.", result.ChangedCount), nil
	}
	return say("The reservation is declined."), nil
}
