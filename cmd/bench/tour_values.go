package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"strconv"
	"strings"
	"time"

	"example.com/leasebook/internal/timeline"
)

// The users take turns at being Ada and Ben. The idle instruments after theirs are set up for errands.
const (
	tourists = 12
	guarded  = tourists + iota
	automated
	atKiosk
	questioning
)

// lookups are the values that come from the database, as queries without their first word.
var lookups = map[string]string{
	"pastLease":       "id from lease where person_id = '$ada' order by started_at limit 1",
	"pastReservation": "id from reservation where person_id = '$ada' order by ends_at limit 1",
	"pastRecovery":    "id from recovery order by id limit 1",
	"pastCharge":      "id from charge where person_id = '$ada' order by used_at limit 1",
	"oldEntry":        "min(id) + 1000 from audit",
	"recovery":        "id from recovery where lease_id = '$lease'",
	"recoveryToken":   "token from recovery where lease_id = '$lease'",
	"anyRule":         "min(id) from rule",
}

// generated returns an identifier as sql/scaffold.sql makes them.
func generated(kind string, n int) string { return fmt.Sprintf("%s%019d", kind, n) }

// newTrip draws the people, the instrument and the times of a round.
func (v *venue) newTrip(ctx context.Context, round int) *trip {
	ada, ben := v.users[round%tourists], v.users[(round+1)%tourists]
	t := &trip{venue: v, ctx: ctx, observe: func(_, _, _ string, request func()) { request() }}
	t.ada, t.ben, t.admin = actor{ada.client, t, "researcher"}, actor{ben.client, t, "researcher"}, actor{*ada.staff, t, "admin"}
	t.operator, t.visitor = actor{*v.operator, t, "operator"}, actor{client{origin: ada.origin}, t, "signed out"}

	date := func(day time.Time) string { return day.Format(time.DateOnly) }
	n, free, labs := 1+mathrand.IntN(v.instruments), ada.slot(0), v.people/10
	lastMonth := v.today.AddDate(0, -1, 1-v.today.Day())
	t.values = map[string]string{
		"new": strings.ToLower(rand.Text()[:12]), "password": password,

		"ada": generated("p", ada.person), "adaEmail": fmt.Sprintf("person%d@example.edu", ada.person), "adaCard": fmt.Sprintf("%010d", ada.person),
		"ben": generated("p", ben.person), "benEmail": fmt.Sprintf("person%d@example.edu", ben.person),
		"lab": generated("b", ada.person%labs), "project": generated("j", ada.person%labs), "adaNumber": strconv.Itoa(ada.person),

		"instrument": slug(n), "name": fmt.Sprintf("Microscope %04d", n), "own": slug(ada.person), "leased": v.leased(n), "operated": slug(1),
		"guarded": slug(guarded), "automated": slug(automated), "atKiosk": slug(atKiosk), "questioning": slug(questioning),

		// An hour that nobody has claimed, as the API and as a form take it.
		"hour": fmt.Sprintf(`"start": %q, "end": %q`, free.Start.Format(time.RFC3339), free.End.Format(time.RFC3339)),
		"day":  date(free.Start), "nextDay": date(free.Start.Add(timeline.Day)), "nextStart": free.Start.Add(timeline.Day).Format(time.RFC3339),
		"nextEnd": free.End.Add(timeline.Day).Format(time.RFC3339), "from": free.Start.Format("15:04"), "to": free.End.Format("15:04"),

		"today": date(v.today), "tomorrow": date(v.day(1).Start), "oldDay": date(v.oldWeek.Start), "year": v.lastYear(),
		"lastMonth": lastMonth.Format("2006-01"), "lastMonthsDays": "from=" + date(lastMonth) + "&to=" + date(lastMonth.AddDate(0, 1, -1)),
		"thisWeek": between(v.thisWeek)[1:], "oldWeek": between(v.oldWeek)[1:], "fortnight": between(timeline.From(v.day(1).Start, 2*week))[1:],
		// Early on a Monday, the log has nothing for this week.
		"pastWeek":      between(timeline.From(v.day(-7).Start, week))[1:],
		"thisWeeksDays": "start=" + date(v.thisWeek.Start) + "&end=" + date(v.thisWeek.End),
		"oldWeeksDays":  "start=" + date(v.oldWeek.Start) + "&end=" + date(v.oldWeek.End),
	}
	return t
}

// equip gives the errands' instruments their policies, and ends whatever an earlier run left open.
func (v *venue) equip(ctx context.Context) error {
	t := v.newTrip(ctx, 0)
	t.exec(`delete from station where id !~ '^s0'; delete from mail_server; delete from interlock; delete from webhook;
		update recovery set completed_at = now() where completed_at is null;
		update queue_entry set state = 'left', ended_at = now() where ended_at is null and id !~ '^q0'`)
	for name, change := range map[string]string{
		"guarded":     `{"policy": {"training_required": true, "approval_required": true}}`,
		"automated":   `{"policy": {"unattended": true}, "recovery": [{"name": "Park the stage", "kind": "agent", "action": "park"}]}`,
		"questioning": `{"recovery": [{"name": "Unload", "kind": "staff"}, {"name": "Vent", "kind": "staff"}], "questions": [{"text": "Voltage", "moment": "finish", "kind": "number"}]}`,
	} {
		t.admin.do("PATCH /api/v1/instruments/$"+name, change, 200)
	}
	return cmp.Or(t.err, v.tidy(ctx))
}
