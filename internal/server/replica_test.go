package server_test

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"example.com/leasebook/test/testenv"
)

func TestASignInOutlivesTheReplicaThatMadeIt(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	other, browser := f.StartReplica(), f.Admin.SignIn()
	f.Stop()
	if !browser.On(other).IsSignedIn() {
		t.Error("the other replica does not know the sign-in")
	}
}

func TestASignInThatCannotBeSavedGetsOnePageThatSaysSo(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.SignIn()
	f.Exec(`create function away() returns trigger language plpgsql as 'begin raise using errcode = ''57P01''; end';
		create trigger away before insert on sessions execute function away()`)
	form := url.Values{"email": {f.Admin.Email}, "password": {testenv.Password}}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, f.URL+"/sign-in", strings.NewReader(form.Encode()))
	testenv.RequireNoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	answer, err := http.DefaultClient.Do(request)
	testenv.RequireNoError(t, err)
	defer answer.Body.Close()
	page, err := io.ReadAll(answer.Body)
	testenv.RequireNoError(t, err)
	if answer.StatusCode != http.StatusServiceUnavailable || answer.Header.Get("Location") != "" || !strings.HasSuffix(string(page), "</html>") {
		t.Errorf("the answer was %s, %v: %s", answer.Status, answer.Header, page)
	}
}
