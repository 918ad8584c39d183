package web

import (
	"io"
	"net/http"
	"slices"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/training"
	"example.com/leasebook/templates"
)

func accountPage(v *visit) (templates.View, error) {
	keys, err := v.Directory.Keys(v.ctx, v.by.Person)
	if err != nil {
		return templates.View{}, err
	}
	catalogue, err := v.Board.Instruments(v.ctx)
	if err != nil {
		return templates.View{}, err
	}
	cards, err := v.Registry.Cards(v.ctx, v.by.Person, v.by.ID)
	if err != nil {
		return templates.View{}, err
	}
	credentials, err := v.Directory.ListCredentials(v.ctx, v.by.Person)
	if err != nil {
		return templates.View{}, err
	}
	records, err := v.Board.Training(v.ctx, v.by.Person, training.Filter{Person: v.by.ID})
	return templates.Account(keys, credentials, cards, catalogue, records), err
}

func changePassword(v *visit, f *form) (outcome, error) {
	shouldRevoke := func(credentialID string) bool {
		return slices.Contains(f.Values[templates.RevokedCredentialField], credentialID)
	}
	p, err := v.Directory.ChangePassword(v.ctx, v.by.Person, f.Get("current"), f.Get("password"), shouldRevoke)
	if err != nil {
		return outcome{}, err
	}
	return say("Your password is changed, and your other sign-ins have ended."), v.admit(p, signInLife)
}

func createKey(v *visit, f *form) (outcome, error) {
	key, err := v.Directory.CreateKey(v.ctx, v.by.Person, v.by.ID, f.Get("name"))
	return reveal(templates.Secret{Title: "Your new key", Help: "Copy it now: it is not shown again.", Value: string(key.Secret)}), err
}

func revokeKey(v *visit, _ *form) (outcome, error) {
	isChanged, err := v.Directory.RevokeKey(v.ctx, v.by, param[id.Key](v, "id"))
	return reportChange(isChanged, "The key is revoked.", "The key had already been revoked."), err
}

func inboxPage(v *visit) (templates.View, error) {
	query := v.query()
	before := int64(query.number("after"))
	if err := query.err(); err != nil {
		return templates.View{}, err
	}
	entries, err := v.Board.Inbox(v.ctx, v.page.Arrival, before, pageSize+1)
	entries, next := cut(entries, pageSize, entryCursor)
	return templates.Inbox(entries, next), err
}

func seeInbox(v *visit, f *form) (outcome, error) {
	return outcome{}, v.Directory.SeeInbox(v.ctx, v.by.Person, int64(f.number("newest")))
}

func bell(v *visit) (err error) {
	if v.page.Unread, err = v.Board.Unread(v.ctx, v.page.Arrival); err != nil {
		return err
	}
	return v.write(http.StatusOK, func(w io.Writer) error { return v.page.RenderBell(v.ctx, w) })
}
