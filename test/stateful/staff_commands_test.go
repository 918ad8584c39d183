package stateful

import (
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

// executeAsStaff is execute for an admin. It also requires that the server listed beforehand each
// reservation and lease that the command ended.
func (s *simulation) executeAsStaff(method, path string, body testenv.Object) result {
	s.t.Helper()
	outcome := s.execute(s.admin, method, path, body, nil)
	for eventType, kind := range map[string]string{"reservation.cancelled": "reservation", "lease.force_released": "lease"} {
		endedCount := 0
		for _, entry := range outcome.entries {
			if entry.Type == eventType {
				endedCount++
			}
		}
		require.GreaterOrEqual(s.t, countEffects(outcome.effects, kind), endedCount,
			"%s happened without being listed in %v", eventType, outcome.effects)
	}
	return outcome
}

func (s *simulation) planOutage() {
	slug, requested := s.chooseSlug(), s.chooseSpan()
	body := buildSpanFields(requested).With(testenv.Object{"reason": "Service", "confirmed": true})
	if s.random.IntN(4) == 0 {
		body["repeat"] = testenv.Object{"frequency": "daily", "count": 3}
	}
	if !s.execute(s.admin, http.MethodPost, "/instruments/"+slug+"/outages", body, nil).isAccepted {
		return
	}
	blockedUntil := requested.Start
	if blockedUntil.Before(s.now()) {
		blockedUntil = s.now()
	}
	for _, planned := range readAll[outage](s, "/instruments/"+slug+"/outages") {
		if !planned.Start.After(blockedUntil) && planned.End.After(blockedUntil) {
			blockedUntil = planned.End
		}
	}
	require.False(s.t, blockedUntil.Before(requested.End), "the outage blocks time only until %s", blockedUntil)
	for _, r := range s.state.reservations {
		isInOutage := r.Instrument == slug && r.overlaps(requested) && r.State != "checked_in"
		require.False(s.t, isInOutage, "reservation %s is within the outage", r.ID)
	}
}

func (s *simulation) removeOutage() {
	path := "/instruments/" + s.chooseSlug() + "/outages"
	planned := readAll[outage](s, path)
	if len(planned) == 0 {
		return
	}
	target := choose(s, planned...)
	if s.executeAsStaff(http.MethodDelete, "/outages/"+target.ID+"?reach="+choose(s, "this", "later"), nil).isAccepted {
		require.NotContains(s.t, readAll[outage](s, path), target)
	}
}

func (s *simulation) takeOutOfService() {
	slug := s.chooseSlug()
	body := testenv.Object{"reason": "Broken"}
	if s.executeAsStaff(http.MethodPost, "/instruments/"+slug+"/out-of-service", body).isAccepted {
		require.Equal(s.t, "out_of_service", s.getInstrument(slug).State)
		require.Nil(s.t, s.getInstrument(slug).Lease)
	}
}

func (s *simulation) putInService() {
	broken, found := chooseMatching(s, s.state.instruments, func(i instrument) bool { return i.OutReason != "" })
	if found && s.executeAsStaff(http.MethodDelete, "/instruments/"+broken.Slug+"/out-of-service", nil).isAccepted {
		require.Empty(s.t, s.getInstrument(broken.Slug).OutReason)
	}
}

func (s *simulation) qualify() {
	level := choose(s, "supervised", "independent", "expert")
	body := testenv.Object{"level": level}
	if s.random.IntN(3) == 0 {
		body["expires_at"] = s.now().Add(s.chooseDuration(10*time.Minute, 300))
	}
	outcome := s.executeAsStaff(http.MethodPut, "/instruments/"+s.chooseSlug()+"/qualifications/"+s.chooseResearcher().ID, body)
	if outcome.isAccepted {
		outcome.ExpectStatus(http.StatusOK).ExpectFields(body)
	}
}

func (s *simulation) disqualify() {
	slug, person := s.chooseSlug(), s.chooseResearcher()
	path := "/instruments/" + slug + "/qualifications/" + person.ID + "?reason=Withdrawn"
	outcome := s.executeAsStaff(http.MethodDelete, path, nil)
	if !outcome.isAccepted || !s.getInstrument(slug).Policy.TrainingRequired {
		return
	}
	for _, r := range s.state.reservations {
		isUnusable := r.Instrument == slug && r.Person.ID == person.ID && r.Start.After(s.now())
		require.False(s.t, isUnusable && len(outcome.effects) > 0, "reservation %s blocks time that its owner cannot use", r.ID)
	}
}

func (s *simulation) editPolicy() {
	change := choose(s,
		testenv.Object{"turnaround": choose(s, "0s", "5m", "30m")},
		testenv.Object{"grace": choose(s, "0s", "4m", "20m")},
		testenv.Object{"term": choose(s, "1h", "4h")},
		testenv.Object{"check_in_window": choose(s, "5m", "20m")},
		testenv.Object{"approval_timeout": choose(s, "20s", "3h", "72h")},
		testenv.Object{"walk_up": choose(s, true, true, false)},
		testenv.Object{"unattended": choose(s, true, false)},
		testenv.Object{"training_required": choose(s, true, false, false)},
		testenv.Object{"approval_required": choose(s, true, false, false)})
	outcome := s.executeAsStaff(http.MethodPatch, "/instruments/"+s.chooseSlug(), testenv.Object{"policy": change})
	if outcome.isAccepted {
		outcome.ExpectStatus(http.StatusOK).Get("policy").ExpectFields(change)
	}
}

type rule struct {
	ID string `json:"id"`
}

func (s *simulation) addRule() {
	allDays := []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}
	body := choose(s,
		testenv.Object{"kind": "peak", "periods": []testenv.Object{{"days": allDays[:5], "from": "09:00", "to": "17:00"}}},
		testenv.Object{"kind": "hours", "periods": []testenv.Object{{"days": allDays, "from": "05:00", "to": "23:00"}}},
		testenv.Object{
			"kind": "hours", "levels": []string{"supervised"},
			"periods": []testenv.Object{{"days": allDays[:5], "from": "09:00", "to": "17:00"}},
		},
		testenv.Object{"kind": "quota", "measure": "hours", "length": "12h", "window": choose(s, "day", "week", "ahead")},
		testenv.Object{"kind": "quota", "measure": "bookings", "count": 6, "window": "ahead"},
		testenv.Object{"kind": "gap", "length": "1h"})
	if s.random.IntN(3) > 0 {
		body["instruments"] = []string{s.chooseSlug()}
	}
	if outcome := s.executeAsStaff(http.MethodPost, "/rules", body); outcome.isAccepted {
		require.Contains(s.t, readAll[rule](s, "/rules"), decodeJSON[rule](s.t, outcome.Response))
	}
}

func (s *simulation) removeRule() {
	rules := readAll[rule](s, "/rules")
	if len(rules) == 0 {
		return
	}
	target := choose(s, rules...)
	if s.executeAsStaff(http.MethodDelete, "/rules/"+target.ID, nil).isAccepted {
		require.NotContains(s.t, readAll[rule](s, "/rules"), target)
	}
}

func (s *simulation) changeZone() {
	body := testenv.Object{"zone": choose(s, zones...)}
	if outcome := s.executeAsStaff(http.MethodPatch, "/facility", body); outcome.isAccepted {
		outcome.ExpectStatus(http.StatusOK).ExpectFields(body)
	}
}

// retireAndRestore retires an instrument and restores it at once, so that the other commands can
// assume that every instrument is listed.
func (s *simulation) retireAndRestore() {
	slug := s.chooseSlug()
	if !s.executeAsStaff(http.MethodPatch, "/instruments/"+slug, testenv.Object{"retired": true}).isAccepted {
		return
	}
	hasReservation := slices.ContainsFunc(s.state.reservations, func(r reservation) bool { return r.Instrument == slug })
	require.False(s.t, hasReservation, "a retired instrument has a reservation")
	require.True(s.t, s.executeAsStaff(http.MethodPatch, "/instruments/"+slug, testenv.Object{"retired": false}).isAccepted)
}

// replaceResearcher deactivates a researcher, and enrols another in their stead.
func (s *simulation) replaceResearcher() {
	index := s.random.IntN(len(s.researchers))
	leaver := s.researchers[index]
	require.True(s.t, s.executeAsStaff(http.MethodPost, "/people/"+leaver.ID+"/deactivate", nil).isAccepted)
	for _, r := range s.state.reservations {
		require.NotEqual(s.t, leaver.ID, r.Person.ID, "a deactivated person has reservation %s", r.ID)
	}
	s.researchers[index] = s.enrolResearcher()
	s.checkInvariants()
}

func (s *simulation) addRate() {
	body := s.chooseRate()
	if s.random.IntN(2) == 0 {
		body["start"] = s.now().Add(s.chooseDuration(time.Minute, 600))
	}
	if outcome := s.executeAsStaff(http.MethodPost, "/instruments/"+s.chooseSlug()+"/rates", body); outcome.isAccepted {
		outcome.ExpectStatus(http.StatusCreated).ExpectFields(testenv.Object{"hourly": body["hourly"]})
	}
}

func (s *simulation) editBudget() {
	target := choose(s, s.projects...)
	body := testenv.Object{
		"name": target.Name, "price_group": target.Group,
		"budget": choose(s, "300.00", "2000.00", "9000.00"), "budget_stops": choose(s, true, false),
	}
	if outcome := s.executeAsStaff(http.MethodPut, "/projects/"+target.ID, body); outcome.isAccepted {
		outcome.ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"budget": body["budget"]})
	}
}

func (s *simulation) changeMembership() {
	path := "/projects/" + choose(s, s.projects...).ID + "/members/" + s.chooseResearcher().ID
	require.True(s.t, s.executeAsStaff(choose(s, http.MethodPut, http.MethodDelete), path, nil).isAccepted)
}

func (s *simulation) closeMonth() {
	path := "/months/" + s.now().AddDate(0, 0, -s.now().Day()).Format("2006-01")
	if s.executeAsStaff(http.MethodPost, path+"/close", nil).isAccepted {
		s.admin.Get(path).ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"closed": true})
	}
}
