package main

// adminErrands are the office's work.
var adminErrands = []errand{
	{name: "instruments and rules", run: func(t *trip) {
		t.admin.do("POST /api/v1/instruments", `{"slug": "a-$new", "name": "A $new"}`, 201, "a-$new")
		t.admin.do("PATCH /api/v1/instruments/a-$new", `{"location": "Cellar"}`, 200, "Cellar")
		t.admin.do("POST /admin/instruments", "slug=b-$new&name=B $new", 303, "/instruments/b-$new")
		t.admin.post("/admin/instruments/b-$new", "slug=b-$new&name=B $new&location=Cellar")
		t.exec("delete from instrument where slug in ('a-$new', 'b-$new')")

		t.admin.do("POST /api/v1/rules", `{"kind": "longest", "length": "9h", "instruments": ["$own"]}`, 201, "$own").keep("rule")
		t.admin.do("PUT /api/v1/rules/$rule", `{"kind": "longest", "length": "10h", "instruments": ["$own"]}`, 200, "10h")
		t.admin.do("GET /api/v1/rules/$rule", "", 200, "10h")
		t.admin.do("DELETE /api/v1/rules/$rule", "", 204)
		t.admin.do("POST /admin/rules", "kind=longest&length=9h&instruments=$own", 303, "/admin/rules")
		t.find("rule", "id from rule where instruments = '{$own}'")
		t.admin.do("POST /admin/rules/$rule", "do=remove", 303, "/admin/rules")
	}},
	{name: "facility", run: func(t *trip) {
		t.admin.do("PATCH /api/v1/facility", `{"name": "$new"}`, 200, "$new")
		t.admin.post("/admin/facility", "name=Leasebook&zone=UTC")
		t.admin.do("DELETE /api/v1/guide", "", 204)
		t.admin.post("/admin/guide/dismiss", "")
		t.exec("update facility set guide_dismissed = false")
		t.admin.read("/api/v1/labs/$lab", `"members"`)
		t.admin.do("PATCH /api/v1/labs/$lab", `{"name": "$new"}`, 204)
		t.admin.post("/admin/labs/$lab", "name=Lab $adaNumber")
	}},
	{name: "people, API", after: dismiss, run: func(t *trip) {
		t.admin.do("POST /api/v1/people", `{"name": "$new", "email": "$new@example.org", "lab": "Lab 1"}`, 201, "$new").keep("person")
		t.admin.do("POST /api/v1/invitations", `{"people": "a$new@example.org, b$new@example.org"}`, 201, "b$new")
		t.admin.do("PATCH /api/v1/people/$person", `{"lab": "Lab 2"}`, 200, "Lab 2")
		t.admin.do("POST /api/v1/people/$person/link", "", 201).match("link", `/password/([^"]+)`)
		t.visitor.read("/password/$link", "$new")
		t.admin.do("PUT /api/v1/people/$person/price-group", `{"price_group": "industry"}`, 204)
		t.admin.read("/api/v1/people/$person/price-group", "industry")
		t.admin.do("POST /api/v1/people/$person/deactivate", "", 204)
		t.admin.do("POST /api/v1/people/$person/reactivate", "", 204)
		t.admin.do("POST /api/v1/reservations?for-somebody", `{"instruments": ["$own"], $hour, "for": "$person"}`, 201, "$person")
		t.admin.do("POST /api/v1/people/$person/deactivate", "", 204)
		t.admin.do("POST /api/v1/people/$person/erase", "", 204)
	}},
	{name: "people, forms", after: dismiss, run: func(t *trip) {
		t.admin.do("POST /admin/people/invite", "people=$new@example.org&role=researcher&project=$project&trained=$own", 200, "/password/")
		t.find("person", "id from person where lower(email) = '$new@example.org'")
		t.admin.post("/admin/people/$person", "name=$new&email=$new@example.org&role=researcher&lab=Lab 2")
		t.admin.do("POST /admin/people/$person/link", "_page=/admin/people/$person", 200, "/password/")
		t.admin.post("/admin/payers", "email=$new@example.org&price_group=industry")
		t.admin.postConfirmed("/admin/people/$person/deactivate", "")
		t.admin.post("/admin/people/$person/reactivate", "")
		t.admin.postConfirmed("/admin/people/$person/deactivate", "")
		t.admin.postConfirmed("/admin/people/$person/erase", "")
	}},
	{name: "money, API", after: dismiss, run: func(t *trip) {
		t.admin.do("POST /api/v1/instruments/$own/rates", `{"hourly": "50", "start": "$nextStart"}`, 201, `"50.00"`).keep("rate")
		t.admin.do("DELETE /api/v1/rates/$rate", "", 204)
		t.admin.do("POST /api/v1/projects", `{"name": "$new", "owner": "$ada"}`, 201, "$new").keep("grant")
		t.admin.do("PUT /api/v1/projects/$grant", `{"name": "$new", "budget": "100"}`, 200, `"100.00"`)
		t.admin.do("PUT /api/v1/projects/$grant/members/$ben", "", 204)
		t.admin.do("DELETE /api/v1/projects/$grant/members/$ben", "", 204)
		t.admin.do("POST /api/v1/prices", `{"name": "$new", "amount": "3"}`, 201, "$new").keep("price")
		t.admin.read("/api/v1/prices/$price", "$new")
		t.admin.do("POST /api/v1/charges", `{"person": "$ada", "price": "$price", "quantity": "2"}`, 201, `"6.00"`).keep("charge", "month")
		t.admin.do("POST /api/v1/months/$month/move", `{"person": "$ada", "project": "$project", "reason": "Forgotten"}`, 204)
		t.ada.do("POST /api/v1/charges/$charge/query", `{"question": "Why two?"}`, 204)
		t.admin.do("POST /api/v1/charges/$charge/amend", `{"amount": "3", "reason": "It was one"}`, 204)
		t.admin.do("DELETE /api/v1/prices/$price", "", 204)
	}},
	{name: "money, forms", after: dismiss, run: func(t *trip) {
		t.admin.post("/admin/rates", "instrument=$own&hourly=50&start=$nextDay&basis=used")
		t.find("rate", "id from rate where instrument = '$own' and starts_at > now()")
		t.admin.postConfirmed("/admin/rates/$rate/end", "")
		t.admin.post("/projects", "name=$new&owner=$adaEmail&price_group=internal").match("grant", "^/projects/(.+)")
		t.admin.post("/projects/$grant", "name=$new&budget=100&price_group=internal")
		t.admin.post("/projects/$grant/members", "people=$benEmail")
		t.admin.post("/projects/$grant/members/$ben/remove", "")
		t.admin.post("/admin/prices", "name=$new&amount=3")
		t.find("price", "id from price where name = '$new'")
		t.admin.post("/admin/prices/$price", "amount=4&unit=each")
		t.admin.post("/charges/new", "person=$adaEmail&price=$price&quantity=2").match("charge", "^/charges/(.+)")
		t.find("month", "to_char(month, 'YYYY-MM') from charge where id = '$charge'")
		t.admin.read("/statements/$month?person=$ada", "$new")
		t.admin.postConfirmed("/months/$month/move", "person=$ada&project=$project&reason=Forgotten")
		t.ada.post("/charges/$charge/query", "question=Why two?")
		t.admin.post("/charges/$charge/amend", "amount=3&reason=It was one")
		t.admin.postConfirmed("/admin/prices/$price/remove", "")
	}},
}

// batchErrands are work on a whole month or file, which gets as long as a report.
var batchErrands = []errand{
	{name: "month end", run: func(t *trip) {
		const reopen = "update books set open_from = '$lastMonth-01'; delete from closed_fund where month = '$lastMonth-01'"
		t.admin.do("POST /api/v1/months/$lastMonth/close", "", 204)
		t.exec(reopen)
		t.admin.postConfirmed("/months/$lastMonth/close", "")
		t.exec(reopen)
	}},
	{name: "import", run: func(t *trip) {
		const (
			file     = "instrument,email,start,end\n$own,$adaEmail,$day $from,$day $to\n"
			finished = "report is not null from upload where id = '$upload'"
			remove   = "delete from reservation where person_id = '$ada' and ends_at > '$day'"
		)
		t.admin.deliver("POST /api/v1/import/reservations", "text/csv", t.expand(file), 200, `"imported":true`)
		t.exec(remove)
		parts := "--b\r\nContent-Disposition: form-data; name=kind\r\n\r\nreservations\r\n" +
			"--b\r\nContent-Disposition: form-data; name=file; filename=a.csv\r\n\r\n" + file + "\r\n--b--\r\n"
		t.admin.deliver("POST /admin/transfer", "multipart/form-data; boundary=b", t.expand(parts), 303).match("upload", "^/admin/transfer/(.+)")
		t.until(finished)
		t.admin.post("/admin/transfer/$upload/check", "")
		t.until(finished)
		t.admin.post("/admin/transfer/$upload/import", "")
		t.until(finished)
		t.admin.read("/admin/transfer/$upload", "1 reservation")
		t.exec(remove)
	}},
}

// hashingErrand is slow on purpose, and so has no target.
var hashingErrand = errand{name: "passwords", after: dismiss, run: func(t *trip) {
	t.admin.do("POST /api/v1/people?to-sign-in", `{"name": "$new", "email": "$new@example.org"}`, 201).match("link", `/password/([^"]+)`)
	t.visitor.post("/password/$link", "password=$password")
	guest := t.visitor.post("/sign-in", "email=$new@example.org&password=$password").holder("researcher")
	guest = guest.post("/account/password", "current=$password&password=$password!").holder("researcher")
	guest.do("POST /sign-out", "", 303, "/sign-in")
}}

// dismiss removes the people and projects that errands have added, so that the small facility stays small.
func dismiss(t *trip) {
	t.exec(`set local session_replication_role = replica;
		delete from project_member where project_id !~ '^j0' or person_id !~ '^p0';
		delete from qualification where person_id !~ '^p0';
		delete from project_total where project_id !~ '^j0';
		delete from project where id !~ '^j0';
		delete from reservation where person_id = any(array(select id from person where id !~ '^p0'));
		delete from payer where person_id !~ '^p0';
		delete from link;
		delete from sessions where person_id !~ '^p0';
		delete from identity;
		delete from person where id !~ '^p0'`)
}
