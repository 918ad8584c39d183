package server_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

var questions = object{"questions": []object{
	{"text": "Holder used", "moment": "start", "kind": "choice", "choices": []string{"Cryo", "Single tilt"}, "required": true},
	{"text": "Lamp hours", "moment": "finish", "kind": "number", "required": true},
	{"text": "Anything wrong?", "moment": "finish"},
}}

func TestQuestionsByForm(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", questions)
	admin := f.Admin.SignIn()
	admin.Open("/admin/instruments/tem").Submit("/admin/instruments/tem", "questions[3].text", "Grid box").ExpectStatus(ok)

	page := f.CreateResearcher("Ada").SignIn().Open("/instruments/tem")
	page = page.Submit("/start", "sample", "Grid 1").ExpectStatus(ok)
	page = page.Submit("/answers/start").ExpectStatus(unfit).ExpectText("Answer this: Holder used")
	page = page.Submit("/answers/start", "answers.Holder used", "Cryo").ExpectStatus(ok)
	page = page.Submit("/release", "answers.Lamp hours", "1,520", "answers.Grid box", "<b>4</b>").ExpectStatus(unfit).ExpectText("Write it like 1520")
	page.Submit("/release", "answers.Lamp hours", "1520").ExpectStatus(ok).ExpectText("You have finished")
	for _, log := range []string{"/log?all=1", "/log.csv?all=1"} {
		admin.Open(log).ExpectText("Holder used", "Cryo", "Lamp hours", "1520", "<b>4</b>")
	}
}

func TestAnswersAreForTheHolderAndStaff(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", questions)
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	for _, wrong := range []object{{"Holder used": "Double tilt"}, {"Holder used": "Cryo", "Colour": "Red"}} {
		ada.Post("/instruments/tem/leases", object{"answers": wrong}).ExpectErrorCode(refusal.Invalid)
	}
	lease := ada.Post("/instruments/tem/leases", object{"answers": object{"Holder used": "cryo"}}).ExpectStatus(created)
	path, answers := "/leases/"+lease.ID(), object{"Lamp hours": "12.5", "Anything wrong?": "CANARY-71"}
	ada.Post(path+"/release", object{"token": lease.Get("token"), "answers": answers}).ExpectStatus(ok)
	ada.Post(path+"/answers", object{"moment": "finish", "answers": answers}).ExpectStatus(noContent)
	ada.Post(path+"/answers", object{"moment": "finish", "answers": object{"Lamp hours": "0"}}).ExpectErrorCode(refusal.Rule)

	for _, p := range []*testenv.Person{ada, f.Admin} {
		p.Get(path + "/answers").ExpectStatus(ok).ExpectFields(object{"items.0.answers.Holder used": "Cryo", "items.1.answers": answers})
	}
	ben.Get(path + "/answers").ExpectErrorCode(refusal.Forbidden)
	ben.Post(path+"/answers", object{"moment": "finish", "answers": answers}).ExpectErrorCode(refusal.NotFound)
	for _, page := range ben.SignIn().Crawl("/") {
		if strings.Contains(page.Body, "CANARY") {
			t.Errorf("%s shows Ada's answer to Ben", page.URL)
		}
	}
}

func TestQuestionsAreOwedAfterALapseAndAfterAKiosk(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", questions, testenv.BuildTermPolicy("1h"))
	f.CreateInstrument("sem", questions)
	ada := withCard(f, f.CreateResearcher("Ada"), adasCard)
	browser, kiosk := ada.SignIn(), screen(f, "sem")

	lapsed := "/leases/" + ada.StartLease("tem", "").ID()
	f.Clock.Advance(time.Hour)
	browser.Open("/inbox").ExpectText("Please answer a few questions about your lease on tem")
	page := browser.Open(lapsed).Submit("/answers/start", "answers.Holder used", "Cryo").ExpectStatus(ok)
	page.Submit("/answers/finish").ExpectStatus(http.StatusUnprocessableEntity).Submit("/answers/finish", "answers.Lamp hours", "7").ExpectStatus(ok)
	f.ExpectRowCount(0, "question_sheet where answered_at is null")

	press(tap(kiosk, adasCard), "start").ExpectStatus(ok)
	press(tap(kiosk, adasCard), "finish").ExpectStatus(ok)
	f.ExpectRowCount(2, "question_sheet where answered_at is null")
	finished := "/leases/" + ada.Get("/leases?instrument=sem").ExpectStatus(ok).Text("items.0.id")
	if home := browser.Open("/"); !strings.Contains(home.Body, finished) {
		t.Errorf("the board does not lead to the questions that are owed: %s", home.Text)
	}
	ada.Post(finished+"/answers", object{"moment": "finish", "answers": object{"Lamp hours": "8"}}).ExpectStatus(noContent)
	f.ExpectRowCount(1, "question_sheet where answered_at is null")
}
