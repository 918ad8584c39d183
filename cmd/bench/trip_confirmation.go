package main

import "net/http"

// postConfirmed sends a form that must ask for confirmation, and then confirms it.
func (a actor) postConfirmed(path, form string) {
	question := a.do("POST "+path+"?unconfirmed", form, http.StatusConflict)
	question.match("confirmation", `name="_confirmation" value="([^"]+)"`)
	a.post(path, form+"&_confirmation=$confirmation")
}
