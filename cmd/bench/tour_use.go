package main

// useErrands are what researchers and staff do with the instruments.
var useErrands = []errand{
	{name: "leases, API", run: func(t *trip) {
		t.ada.do("POST /api/v1/instruments/$own/quote", `{$hour}`, 200, `"42.50"`)
		t.ada.do("POST /api/v1/instruments/$own/leases", `{"sample": "Grid 7", "length": "1h"}`, 201, `"active"`).keep("lease", "token")
		t.ada.read("/api/v1/instruments/$own/fence?token=$token", `"valid":true`)
		t.ada.do("POST /api/v1/leases/$lease/renew", `{"token": $token, "renewal": 1}`, 200, `"renewals":1`)
		t.ada.do("PATCH /api/v1/leases/$lease", `{"token": $token, "sample": "Grid 8"}`, 200, "Grid 8")
		t.ada.read("/api/v1/leases/$lease/quote", "42.50/h")
		t.ada.do("PUT /api/v1/leases/$lease/funding", `{"project": "$project"}`, 204)
		t.admin.do("POST /api/v1/leases/$lease/force-release", `{"reason": "A leak", "notice": "30m"}`, 200, `"active"`)
		t.admin.do("DELETE /api/v1/leases/$lease/force-release", "", 200, `"active"`)
		t.ada.do("POST /api/v1/leases/$lease/release", `{"token": $token}`, 200, `"released"`)
	}},
	{name: "leases, forms", run: func(t *trip) {
		t.ada.post("/instruments/$own/start", "sample=Grid 7&length=1h").match("lease", "^/leases/(.+)")
		t.find("token", "token from lease where id = '$lease'")
		t.ada.post("/leases/$lease/renew", "token=$token&renewal=1")
		t.ada.post("/leases/$lease/sample", "token=$token&sample=Grid 8")
		t.ada.post("/leases/$lease/funding", "project=$project")
		t.admin.post("/leases/$lease/force-release", "reason=A leak&notice=30m")
		t.admin.post("/leases/$lease/notice/withdraw", "")
		t.ada.read("/leases/$lease", "Grid 8")
		t.ada.post("/leases/$lease/release", "token=$token")
	}},
	{name: "recovery and questions, API", run: func(t *trip) {
		t.ada.do("POST /api/v1/instruments/$questioning/leases", `{"length": "1h"}`, 201, `"active"`).keep("lease")
		t.admin.do("POST /api/v1/leases/$lease/force-release", `{"reason": "A leak"}`, 200, `"force_released"`)
		const report = `{"token": $recoveryToken, "reason": "Stuck"}`
		t.admin.do("POST /api/v1/recoveries/$recovery/steps/1/fail", report, 200, `"failed"`)
		t.admin.do("POST /api/v1/recoveries/$recovery/steps/1/retry", report, 200, `"pending"`)
		t.admin.do("POST /api/v1/recoveries/$recovery/steps/1/complete", report, 200, `"done"`)
		t.admin.do("POST /api/v1/recoveries/$recovery/steps/2/skip", report, 200, `"skipped"`)
		t.ada.do("POST /api/v1/leases/$lease/answers", `{"moment": "finish", "answers": {"Voltage": "200"}}`, 204)
		t.ada.read("/api/v1/leases/$lease/answers", `"200"`)
	}},
	{name: "recovery and questions, forms", run: func(t *trip) {
		t.ada.post("/instruments/$questioning/start", "sample=Grid 7&length=1h").match("lease", "^/leases/(.+)")
		t.admin.post("/leases/$lease/force-release", "reason=A leak")
		t.admin.post("/recoveries/$recovery/steps/1", "token=$recoveryToken&verdict=complete")
		t.admin.post("/recoveries/$recovery/steps/2/instead", "token=$recoveryToken&verdict=skip&reason=Stuck")
		t.ada.post("/leases/$lease/answers/finish", "answers.Voltage=200")
		t.find("newest", "max(id) from audit")
		t.ada.post("/inbox/seen", "newest=$newest")
	}},
	{name: "queues", run: func(t *trip) {
		join := func() { t.ada.do("POST /api/v1/instruments/$leased/queue", "", 201, `"waiting"`).keep("entry") }
		join()
		t.ada.do("DELETE /api/v1/instruments/$leased/queue", "", 204)
		join()
		t.admin.do("DELETE /api/v1/instruments/$leased/queue/$entry?reason=Asked", "", 204)
		join()
		t.admin.post("/instruments/$leased/queue/$entry/remove", "reason=Asked")
		t.ada.post("/instruments/$leased/queue", "")
		t.ada.post("/instruments/$leased/queue/leave", "")
	}},
	{name: "reservations, API", run: func(t *trip) {
		t.ada.do("POST /api/v1/instruments/$own/holds", `{$hour}`, 201, "$ada").keep("hold")
		t.ada.do("DELETE /api/v1/holds/$hold", "", 204)
		t.ada.do("POST /api/v1/reservations/preview", `{"instruments": ["$own"], $hour, "repeat": {"frequency": "weekly", "count": 52}}`, 200, "$day")
		t.ada.do("POST /api/v1/reservations", `{"instruments": ["$own"], $hour}`, 201, `"booked"`).keep("reservation")
		t.ada.read("/api/v1/reservations/$reservation/quote", `"42.50"`)
		t.ben.do("POST /api/v1/instruments/$own/waitlist", `{$hour}`, 201, `"waiting"`).keep("entry")
		t.ben.do("DELETE /api/v1/waitlist/$entry", "", 204)
		t.ada.do("PATCH /api/v1/reservations/$reservation", `{"start": "$nextStart", "end": "$nextEnd"}`, 200, "$nextStart")
		t.ada.do("DELETE /api/v1/reservations/$reservation", "", 204)
		t.exec("delete from hold_allowance")
	}},
	{name: "reservations, forms", run: func(t *trip) {
		const ask = "instrument=$own&start_date=$day&start_time=$from&end_date=$day&end_time=$to"
		t.ada.do("POST /holds", ask+"&_page=/reserve?instrument=$own", 200, "Reserve")
		t.find("hold", "id from hold where person_id = '$ada'")
		t.ada.post("/holds/$hold/end", "")
		t.ada.do("POST /reserve", ask, 303, "/instruments/$own?day=$day")
		t.find("reservation", "id from reservation where person_id = '$ada' and ends_at > '$day' and ended_at is null")
		t.ben.do("POST /reserve?waitlist", ask+"&do=waitlist", 303, "/reservations")
		t.find("entry", "id from waitlist_entry where instrument = '$own' and state = 'waiting'")
		t.ben.post("/waitlist/$entry/end", "")
		t.ben.do("POST /reserve?waitlist", ask+"&do=waitlist", 303, "/reservations")
		t.ada.post("/reservations/$reservation", "start_date=$nextDay&start_time=$from&end_date=$nextDay&end_time=$to")
		t.find("hold", "id from hold where person_id = '$ben'")
		t.ben.do("POST /holds/$hold/accept", "instrument=$own", 303, "/instruments/$own?day=$day")
		t.ada.postConfirmed("/reservations/$reservation/cancel", "")
		t.exec("delete from hold_allowance; delete from reservation where person_id = '$ben' and ends_at > '$day'")
	}},
	{name: "training and approval", run: func(t *trip) {
		request := func() {
			t.ada.do("POST /api/v1/reservations?to-approve", `{"instruments": ["$guarded"], $hour}`, 201, `"pending"`).keep("reservation")
		}
		t.exec("delete from qualification where instrument = '$guarded' and person_id = '$ada'")
		t.ada.do("POST /api/v1/instruments/$guarded/training-requests", `{}`, 204)
		t.admin.do("DELETE /api/v1/instruments/$guarded/training-requests/$ada?reason=Later", "", 204)
		t.ada.post("/instruments/$guarded/training/request", "note=Please")
		t.admin.post("/instruments/$guarded/training/$ada/decline", "reason=Later")
		t.admin.post("/instruments/$guarded/training", "people=$adaEmail&level=supervised")
		t.admin.post("/instruments/$guarded/training/$ada", "level=expert")
		request()
		t.admin.postConfirmed("/instruments/$guarded/training/$ada/revoke", "reason=Left")
		t.admin.do("PUT /api/v1/instruments/$guarded/qualifications/$ada", `{"level": "supervised"}`, 200, `"supervised"`)
		t.admin.do("GET /api/v1/instruments/$guarded/qualifications/$ada", "", 200, `"supervised"`)
		request()
		t.admin.do("POST /api/v1/reservations/$reservation/approve", "", 200, `"booked"`)
		t.ada.do("DELETE /api/v1/reservations/$reservation", "", 204)
		request()
		t.admin.post("/reservations/$reservation/approve", "")
		t.ada.do("DELETE /api/v1/reservations/$reservation", "", 204)
		t.admin.do("DELETE /api/v1/instruments/$guarded/qualifications/$ada?reason=Left", "", 204)
	}},
	{name: "service, API", run: func(t *trip) {
		t.ada.do("POST /api/v1/instruments/$own/problems", `{"text": "It drifts"}`, 201, "It drifts").keep("problem")
		t.admin.do("POST /api/v1/instruments/$own/out-of-service", `{"reason": "Drift"}`, 200, `"out_of_service"`)
		t.admin.do("DELETE /api/v1/instruments/$own/out-of-service", "", 204)
		t.admin.do("POST /api/v1/problems/$problem/resolve", `{}`, 204)
		t.admin.do("POST /api/v1/instruments/$own/outages", `{$hour, "reason": "Service"}`, 201, "Service").match("outage", `"id":"(\w+)"`)
		t.admin.do("DELETE /api/v1/outages/$outage", "", 204)
	}},
	{name: "service, forms", run: func(t *trip) {
		t.ada.post("/instruments/$own/problems", "text=It drifts")
		t.ada.do("POST /api/v1/reservations", `{"instruments": ["$own"], $hour}`, 201, `"booked"`).keep("reservation")
		t.admin.postConfirmed("/instruments/$own/out-of-service", "reason=Drift")
		t.admin.post("/instruments/$own/in-service", "")
		t.ada.do("DELETE /api/v1/reservations/$reservation", "", 204)
		t.find("problem", "max(id) from problem where instrument = '$own' and resolved_at is null")
		t.admin.post("/problems/$problem/resolve", "")
		t.admin.post("/instruments/$own/outages", "reason=Service&start_date=$day&start_time=$from&end_date=$day&end_time=$to")
		t.find("outage", "id from outage where instrument = '$own' and state = 'planned'")
		t.admin.post("/outages/$outage/remove", "")
	}},
	{name: "keys, feeds and preferences", run: func(t *trip) {
		t.ada.do("POST /api/v1/keys", `{"name": "$new"}`, 201, "lbk_").keep("key")
		t.ada.do("DELETE /api/v1/keys/$key", "", 204)
		t.ada.do("POST /account/keys", "name=$new&_page=/account", 200, "lbk_")
		t.find("key", "id from api_key where person_id = '$ada' and name = '$new'")
		t.ada.postConfirmed("/account/keys/$key/revoke", "")
		t.ada.do("POST /api/v1/feeds", `{"instrument": "$instrument"}`, 201, "$instrument").match("instrumentsFeed", `/feeds/([^"]+)`)
		t.visitor.read("/feeds/$instrumentsFeed", "BEGIN:VEVENT")
		t.find("feed", "id from feed where person_id = '$ada' and instrument = '$instrument'")
		t.ada.do("DELETE /api/v1/feeds/$feed", "", 204)
		t.ada.do("POST /account/feeds", "_page=/account/notices", 200).match("ownFeed", `/feeds/([\w-]+\.ics)`)
		t.visitor.read("/feeds/$ownFeed", "END:VCALENDAR")
		t.find("feed", "id from feed where person_id = '$ada' and instrument is null")
		t.ada.postConfirmed("/account/feeds/$feed/revoke", "")
		t.ada.post("/account/notices", "")
		t.ada.do("PUT /api/v1/mail/preferences", `{"muted": []}`, 204)
		t.ada.do("PUT /api/v1/push/preferences", `{"muted": []}`, 204)
	}},
	{name: "kiosk and cards", run: func(t *trip) {
		t.admin.do("POST /api/v1/stations", `{"kind": "kiosk", "name": "$new", "instruments": ["$atKiosk", "$leased"]}`, 201, "$new").keep("station", "secret")
		kiosk := t.visitor.do("POST /kiosk/enrol", "code=$secret", 303, "/kiosk").holder("kiosk")
		kiosk.read("/kiosk", "$new")
		press := func(button, form string) {
			t.exec("update station set tapped_by = null where id = '$station'")
			kiosk.do("POST /kiosk/tap?before-"+button, "card=$adaCard", 200, "Person $adaNumber")
			kiosk.do("POST /kiosk/press?"+button, "person=$ada&button="+button+"&"+form, 200, "$new")
		}
		press("join", "instrument=$leased")
		press("leave", "instrument=$leased")
		press("start", "instrument=$atKiosk")
		t.find("lease", "id from lease where instrument = '$atKiosk' and state = 'active'")
		t.find("token", "token from lease where id = '$lease'")
		press("finish", "instrument=$atKiosk&lease=$lease&token=$token")

		kiosk.do("POST /kiosk/tap?unknown", "card=$new", 404).match("code", `>(\w{4}-\w{4})<`)
		t.ada.do("POST /account/cards", "code=$code", 303, "/account")
		t.find("card", "id from card where upper(number) = upper('$new')")
		t.ada.do("POST /api/v1/cards/$card/lost", "", 204)
		t.admin.do("DELETE /api/v1/cards/$card", "", 204)
		t.admin.do("POST /api/v1/people/$ada/cards", `{"number": "$new"}`, 201, "$ada").keep("card")
		t.admin.postConfirmed("/cards/$card", "do=remove")
		t.admin.post("/admin/people/$ada/cards", "card=$new")
		t.exec("delete from card where upper(number) = upper('$new')")
		t.admin.do("DELETE /api/v1/stations/$station", "", 204)
	}},
	{name: "agent", run: func(t *trip) {
		t.admin.do("POST /stations", "kind=agent&name=$new&instruments=$automated&_page=/stations", 200).match("key", `(lb\w_[\w-]+)`)
		agent := t.visitor
		agent.role, agent.key = "agent", t.values["key"]
		t.ada.do("POST /api/v1/instruments/$automated/leases", `{"length": "1h"}`, 201, `"active"`).keep("lease", "token")
		agent.do("POST /api/v1/agent/sync", `{}`, 200, "$lease")
		agent.do("POST /api/v1/agent/leases/$lease/renew", `{"token": $token, "renewal": 1}`, 204)
		t.admin.do("POST /api/v1/leases/$lease/force-release", `{"reason": "A leak"}`, 200, `"force_released"`)
		agent.do("POST /api/v1/agent/sync", `{}`, 200, `"park"`).match("attempt", `"attempt":(\d+)`)
		agent.do("POST /api/v1/agent/recoveries/$recovery/steps/1/result", `{"token": $recoveryToken, "attempt": $attempt, "exit_code": 0, "output": ""}`, 204)
		t.find("station", "id from station where name = '$new'")
		t.admin.postConfirmed("/stations/$station/revoke", "")
	}},
}
