package web

import (
	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/notify"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/templates"
)

func mailServerPage(v *visit) (templates.View, error) {
	server, err := v.Office.Server(v.ctx, v.by.Person)
	return templates.MailServer(server), postgres.Ignore(err, notify.ErrNoServer)
}

func setMailServer(v *visit, f *form) (outcome, error) {
	server := notify.Server{
		Host: f.Get("host"), Port: f.number("port"), Security: notify.Security(f.Get("security")), Username: f.Get("username"),
		Password: account.NewPassword(f.Get("password")), CA: f.Get("ca"), Sender: f.Get("sender"), Site: v.URL(v.r, ""),
	}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	_, err := v.Office.SetServer(v.ctx, v.by, server)
	return say("The mail server is saved. Send yourself a test."), err
}

func removeMailServer(v *visit, _ *form) (outcome, error) {
	isChanged, err := v.Office.RemoveServer(v.ctx, v.by)
	return reportChange(isChanged, "No more mail is sent.", "Mail had already been stopped."), err
}

func mailPage(v *visit) (templates.View, error) {
	if err := v.by.MustRunAny(); err != nil {
		return templates.View{}, err
	}
	var (
		mail templates.Mailroom
		err  error
	)
	if mail.Running, err = v.Office.Running(v.ctx); err == nil && v.by.IsStaff() {
		mail.Backlog, err = v.Office.Backlog(v.ctx, v.by.Person)
	}
	if err == nil {
		mail.Catalogue, err = v.Board.Instruments(v.ctx)
	}
	return templates.Mail(mail), err
}

func testMail(v *visit, _ *form) (outcome, error) {
	return say("The mail server has taken a test for %s.", v.by.Email), v.Office.Test(v.ctx, v.by.Person)
}

func retryMail(v *visit, _ *form) (outcome, error) {
	mailCount, err := v.Office.Retry(v.ctx, v.by.Person)
	return reportChange(mailCount > 0, "The backlog is being tried again.", "No mail is waiting any more."), err
}

func messageUsers(v *visit, f *form) (outcome, error) {
	n, err := v.Office.Announce(v.ctx, v.by.Person, id.Instrument(f.Get("instrument")), f.Get("subject"), f.Get("text"))
	return say("Recipients of your message: %d.", n), err
}
