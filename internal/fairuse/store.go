package fairuse

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

var definitions postgres.Memo[Rule]

// The definition comes first, because decoding it clears the whole rule.
var stored = postgres.Query[Rule]{
	Select: "select definition, id, instruments from rule",
	Fields: func(r *Rule) []any { return []any{definitions.Into(r), &r.ID, &r.Instruments} },
}

// Load queues a reading of the rules that hold on any of the instruments, or of all if slugs is nil.
func Load(b *postgres.Batch, slugs []id.Instrument, rules *Rules) {
	stored.Queue(b, postgres.Into((*[]Rule)(rules)), "where $1::text[] is null or instruments = '{}' or instruments && $1 order by id", slugs)
}

// All returns every rule, oldest first.
func All(ctx context.Context, pool *pgxpool.Pool) (Rules, error) {
	return stored.All(ctx, pool, "order by id")
}

// LockLab queues the locking of a person's lab, if any quota is per lab. It comes after the person's
// own lock, and makes the members' requests take turns at a quota that they share.
func LockLab(b *postgres.Batch, member id.Person) {
	b.Queue(`select from lab where id = (select lab_id from person where id = $1)
		and exists (select from rule where definition->>'per' = 'lab') for no key update`, member)
}

// Save queues the writing of a new or changed rule.
func Save(b *postgres.Batch, r Rule) {
	b.Queue("insert into rule values ($1, $2, $3) on conflict (id) do update set instruments = $2, definition = $3", r.ID, r.Instruments, r)
}

// Delete queues the removal of a rule.
func Delete(b *postgres.Batch, which id.Rule) { b.Queue("delete from rule where id = $1", which) }

// Extent is how much use a ledger takes in.
type Extent struct {
	timeline.Span
	// lab adds the use of the person's colleagues, and peaks the peak hours of all instruments.
	lab, peaks bool
}

// Usual is the extent that daily and weekly quotas per person need, to judge a request for a span.
func Usual(span timeline.Span) Extent { return Extent{Span: span.Widen(8 * timeline.Day)} }

// Extent returns what the rules need in order to judge a request for time within span.
func (rules Rules) Extent(now time.Time, span timeline.Span) Extent {
	e := Usual(span)
	for _, r := range rules {
		e.lab = e.lab || r.Per == PerLab
		e.peaks = e.peaks || r.Kind == Quota && r.Time != AllTime && !r.Each && len(r.Instruments) != 1
		switch {
		case r.Kind == Gap:
			e.Span = e.Cover(span.Widen(r.Length))
		case r.Window == Ahead:
			e.Span = e.Cover(timeline.Span{Start: now, End: timeline.Never})
		}
	}
	return e
}

// usesOf selects the use of one person. The offset keeps the planner from also going through the
// index of all leases by their start, which it takes for narrow when it does not know the times.
func usesOf(person string) string {
	return `select id, instrument, person_id, starts_at, ends_at, created_at, false, is_interrupted from reservation
		where person_id = ` + person + ` and ends_at > $2 and starts_at < $3 and ends_at < $4 and state not in ('cancelled', 'undelivered')
		union all
		select '', instrument, person_id, started_at, least(expires_at, ended_at), started_at, true, false from (
			select * from lease where person_id = ` + person + ` and started_at > $5 offset 0) l
		where started_at < $3 and expires_at > $2`
}

func useFields(u *Use) []any {
	return []any{&u.ID, &u.Instrument, &u.Person, &u.Start, &u.End, &u.BookedAt, &u.WalkUp, &u.IsContinuation}
}

var (
	ownUses = postgres.Query[Use]{Select: usesOf("$1"), Fields: useFields}
	labUses = postgres.Query[Use]{
		Select: `select u.* from (select $1::text union select id from person where lab_id = (select lab_id from person where id = $1)) p (id),
			lateral (` + usesOf("p.id") + ") u",
		Fields: useFields,
	}
)

// LoadLedger queues a reading of a person's use. The function that it returns gives the ledger
// under the given rules, once the batch has been sent.
func LoadLedger(b *postgres.Batch, who id.Person, e Extent) func(Rules) Ledger {
	var (
		found    []Use
		schedule Rules
	)
	if e.peaks {
		Load(b, nil, &schedule)
	}
	uses := ownUses
	if e.lab {
		uses = labUses
	}
	uses.Queue(b, postgres.Into(&found), "", who, e.Start, e.End, e.End.Add(timeline.Longest), e.Start.Add(-2*timeline.Longest))
	return func(rules Rules) Ledger {
		if e.peaks {
			rules = schedule
		}
		return NewLedger(rules, outsideReservations(found))
	}
}

// outsideReservations cuts each lease down to the time that its holder had not reserved.
func outsideReservations(found []Use) []Use {
	reservations := slices.DeleteFunc(slices.Clone(found), func(u Use) bool { return u.WalkUp })
	all := slices.Clone(reservations)
	for _, lease := range found {
		if !lease.WalkUp {
			continue
		}
		var reserved []timeline.Span
		for _, r := range reservations {
			if r.Person == lease.Person && r.Instrument == lease.Instrument && r.Overlaps(lease.Span) {
				reserved = append(reserved, r.Span)
			}
		}
		for _, span := range timeline.Subtract([]timeline.Span{lease.Span}, reserved) {
			lease.Span, lease.BookedAt, lease.Overrun = span, span.Start, len(reserved) > 0
			all = append(all, lease)
		}
	}
	return all
}
