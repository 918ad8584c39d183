package web

import (
	"strings"

	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/templates"
)

func leasePage(v *visit) (templates.View, error) {
	tenure, err := v.Board.Tenure(v.ctx, v.by.Person, param[id.Lease](v, "id"))
	if err != nil {
		return templates.View{}, err
	}
	var charges []books.Charge
	if v.page.Priced && !tenure.Open() {
		charges, err = v.Books.Charges(v.ctx, v.by.Person, books.Filter{Use: id.Use(tenure.ID)})
	}
	return templates.Lease(tenure, charges), err
}

func pastLeasesPage(v *visit) (templates.View, error) {
	catalogue, err := v.Board.Instruments(v.ctx)
	if err != nil {
		return templates.View{}, err
	}
	leases, err := v.Board.Leases(v.ctx, v.by.Person, lease.Filter{
		Holder: v.by.ID, Cursor: id.Lease(v.query().Get("after")), NewestFirst: true, Limit: pageSize + 1,
	})
	leases, next := cut(leases, pageSize, func(l lease.Lease) id.Lease { return l.ID })
	return templates.PastLeases(catalogue, leases, next), err
}

func start(v *visit, f *form) (outcome, error) {
	ask := handover.Start{
		Instrument: v.slug(), Sample: f.no.Required("sample", f.text("sample"), "your sample a name"),
		Length: f.length("length"), Confirmed: f.on("confirmed"), Note: f.Get("note"), Answers: f.answers(), Split: f.split(),
	}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	made, err := v.Desk.Start(v.ctx, v.by, ask)
	return outcome{to: templates.LeaseURL(made.Value.ID)}, err
}

func renew(v *visit, f *form) (outcome, error) {
	_, err := v.Desk.Renew(v.ctx, v.by, param[id.Lease](v, "id"), f.token(), f.number("renewal"))
	return outcome{}, err
}

func release(v *visit, f *form) (outcome, error) {
	_, err := v.Desk.Release(v.ctx, v.by, param[id.Lease](v, "id"), f.token(), f.answers())
	return say("You have finished. Thank you.").at("/"), err
}

func nameSample(v *visit, f *form) (outcome, error) {
	_, err := v.Desk.NameSample(v.ctx, v.by, param[id.Lease](v, "id"), f.token(), f.Get("sample"))
	return outcome{}, err
}

func answerQuestions(v *visit, f *form) (outcome, error) {
	return say("Thank you for the answers."), v.Desk.Answer(v.ctx, v.by, param[id.Lease](v, "id"), param[instrument.Moment](v, "moment"), f.answers())
}

// answers returns nil if the form put no questions.
func (f *form) answers() (replies question.Replies) {
	for name := range f.Values {
		if words, ok := strings.CutPrefix(name, question.Field("")); ok {
			if replies == nil {
				replies = question.Replies{}
			}
			replies[words] = f.Get(name)
		}
	}
	return replies
}

func forceRelease(v *visit, f *form) (outcome, error) {
	notice := f.length("notice")
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	l, err := v.Desk.ForceRelease(v.ctx, v.by, param[id.Lease](v, "id"), f.Get("reason"), notice)
	if l.State == lease.ForceReleased && !l.IsForceReleasedAs(v.by.ID, f.text("reason"), l.Force.At) {
		return outcome{}, l.Fence(f.clock, l.Token)
	}
	if l.ExpiresBeforeNotice() {
		return say("%s has been told. The lease expires at %s unless it is renewed, and ends at %s at the latest.",
			l.Holder.Name, f.clock.When(l.ExpiresAt), f.clock.When(l.Force.At)), err
	}
	if l.UnderNotice() {
		return say("%s has been told that the lease ends at %s.", l.Holder.Name, f.clock.When(l.Force.At)), err
	}
	return say("%s’s lease has ended, and they have been told why.", l.Holder.Name), err
}

func withdrawNotice(v *visit, _ *form) (outcome, error) {
	l, err := v.Desk.WithdrawNotice(v.ctx, v.by, param[id.Lease](v, "id"))
	return say("%s’s lease goes on, with no notice of a force-release.", l.Holder.Name), err
}
