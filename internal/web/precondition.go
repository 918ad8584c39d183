package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/templates"
)

// readPreconditions reads the hidden fields that templates.editForm and the confirmation page add.
// Unlike an API request, a form is always shown the effects that need confirmation.
func (f *form) readPreconditions() precondition.Set {
	confirmation := precondition.Confirmation(f.Get(templates.ConfirmationField))
	return precondition.Set{
		ExpectedVersion: precondition.Version(f.Get(templates.VersionField)),
		Confirmation:    cmp.Or(confirmation, precondition.Unconfirmed),
	}
}

// renderConfirmation responds with a page that lists the effects and can submit the form again. A
// script receives them as text, one on each line after the question, with the digest in a header.
func (v *visit) renderConfirmation(f *form, required *precondition.ConfirmationError) error {
	if v.wantsText() {
		lines := []string{required.Question}
		for _, effect := range required.Effects {
			lines = append(lines, effect.Description)
		}
		v.w.Header().Set("Leasebook-Confirm", string(required.ComputeDigest()))
		http.Error(v.w, strings.Join(lines, "\n"), http.StatusConflict)
		return nil
	}
	v.page.URL = f.getPageURL()
	if v.by.ID != "" {
		unread, err := v.Board.Unread(v.ctx, v.page.Arrival)
		if err != nil {
			return err
		}
		v.page.Unread = unread
	}
	return v.render(http.StatusConflict, templates.Confirmation(required, v.r.URL.RequestURI(), f.Values))
}

// getPageURL returns the address of the page that contained the form, or else that of the home page.
func (f *form) getPageURL() *url.URL {
	if address, isLocal := local(f.Get("_page")); isLocal {
		return address
	}
	return &url.URL{Path: "/"}
}
