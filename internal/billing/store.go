package billing

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

var rates = postgres.Query[Rate]{
	Select: `select id, instrument, price_group, starts_at, ends_at, hourly, peak_hourly, round_to, basis, no_show_percent, late_percent, notice from rate`,
	Fields: func(r *Rate) []any {
		return []any{
			&r.ID, &r.Instrument, &r.Group, &r.Start, (*zeronull.Timestamptz)(&r.End), &r.Hourly, &r.PeakHourly,
			&r.RoundTo, &r.Basis, &r.NoShowPercent, &r.LatePercent, &r.Notice,
		}
	},
}

// LoadRates queues a reading of the instruments' rates, or of all if slugs is nil.
func LoadRates(b *postgres.Batch, slugs []id.Instrument, into *Rates) {
	var w postgres.Filter
	w.If(slugs != nil, "instrument = any(?)", slugs)
	rates.Queue(b, postgres.Into((*[]Rate)(into)), w.Where()+" order by instrument, price_group, starts_at", w.Args...)
}

// SaveRate queues the writing of a new rate.
func SaveRate(b *postgres.Batch, r Rate) {
	b.Queue(`insert into rate (id, instrument, price_group, starts_at, ends_at, hourly, peak_hourly, round_to, basis, no_show_percent, late_percent, notice)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
		r.ID, r.Instrument, r.Group, r.Start, zeronull.Timestamptz(r.End), r.Hourly, r.PeakHourly, r.RoundTo, r.Basis, r.NoShowPercent, r.LatePercent, r.Notice)
}

// EndRate queues the setting of a rate's end. A zero time opens it.
func EndRate(b *postgres.Batch, which id.Rate, at time.Time) {
	b.Queue("update rate set ends_at = $2 where id = $1", which, zeronull.Timestamptz(at))
}

// RemoveRate queues the removal of a rate.
func RemoveRate(b *postgres.Batch, which id.Rate) { b.Queue("delete from rate where id = $1", which) }

const projectColumns = `p.id, name, fund_code, coalesce(owner_id, ''), coalesce((select name from person where id = owner_id), ''), price_group,
	valid_from::timestamp, valid_through::timestamp, budget, budget_stops,
	case when budget is null then 0 else coalesce((select charged from project_total where project_id = p.id), 0) end`

func (p *Project) fields() []any {
	return []any{
		&p.ID, &p.Name, &p.FundCode, &p.Owner.ID, &p.Owner.Name, &p.Group, (*zeronull.Timestamp)(&p.From), (*zeronull.Timestamp)(&p.Through),
		&p.Budget, &p.BudgetStops, &p.Charged,
	}
}

var projects = postgres.Query[Project]{Select: "select " + projectColumns + " from project p", Fields: (*Project).fields}

// Search picks a page of projects.
type Search struct {
	// Text is part of a name or fund code.
	Text string
	// After is the last project of the page before.
	After id.Project
	Limit int
}

// Projects returns, by name, projects that a person belongs to or owns, or any if who is empty.
func Projects(ctx context.Context, pool *pgxpool.Pool, who id.Person, s Search) (found []Project, err error) {
	var w postgres.Filter
	w.If(who != "", "id in (select project_id from project_member where person_id = ? union select id from project where owner_id = ?)", who, who)
	for _, word := range postgres.SplitSearchWords(s.Text) {
		w.If(true, "strpos(fold_text(name || ' ' || fund_code), fold_text(?)) > 0", word)
	}
	w.If(s.After != "", "(fold_text(name), id) > (select fold_text(name), id from project where id = ?)", s.After)
	rest := w.Where() + " order by fold_text(name), id limit " + w.Arg(s.Limit)
	err = postgres.Read(ctx, pool, func(b *postgres.Batch) {
		projects.Queue(b, postgres.Into(&found), rest, w.Args...)
	})
	return found, err
}

// ProjectName is as much of a project as it takes to choose it.
type ProjectName struct {
	ID      id.Project
	Name    string
	through time.Time
}

// Over reports whether the project has ended.
func (p ProjectName) Over(clock timeline.Clock) bool { return Project{Through: p.through}.Over(clock) }

// ProjectNames returns those of all projects, in order.
func ProjectNames(ctx context.Context, pool *pgxpool.Pool) ([]ProjectName, error) {
	return postgres.Query[ProjectName]{
		Select: "select id, name, valid_through::timestamp from project",
		Fields: func(p *ProjectName) []any { return []any{&p.ID, &p.Name, (*zeronull.Timestamp)(&p.through)} },
	}.All(ctx, pool, "order by fold_text(name)")
}

// LoadProjects queues a reading of all projects.
func LoadProjects(b *postgres.Batch, into *[]Project) { projects.Queue(b, postgres.Into(into), "") }

// LoadProject queues a reading of one project.
func LoadProject(b *postgres.Batch, which id.Project, into *Project) {
	projects.Queue(b, postgres.Set(into), "where id = $1", which)
}

// NameConstraint keeps projects' names apart.
const NameConstraint = "project_name"

// SaveProject queues the writing of a new or changed project.
func SaveProject(b *postgres.Batch, p Project) {
	b.Queue(`insert into project (id, name, fund_code, owner_id, price_group, valid_from, valid_through, budget, budget_stops)
		values ($1, $2, $3, nullif($4, ''), $5, $6::timestamp, $7::timestamp, $8, $9)
		on conflict (id) do update set name = $2, fund_code = $3, owner_id = excluded.owner_id, price_group = $5,
			valid_from = excluded.valid_from, valid_through = excluded.valid_through, budget = $8, budget_stops = $9`,
		p.ID, p.Name, p.FundCode, p.Owner.ID, p.Group, zeronull.Timestamp(p.From), zeronull.Timestamp(p.Through), p.Budget, p.BudgetStops)
}

// SaveMember queues a person's joining or leaving of a project.
func SaveMember(b *postgres.Batch, which id.Project, who id.Person, member bool) {
	if member {
		b.Queue("insert into project_member values ($1, $2) on conflict do nothing", who, which)
	} else {
		b.Queue("delete from project_member where person_id = $1 and project_id = $2", who, which)
	}
}

// ownUses is a person's leases and reservations that can still change, the use $2, and the reservations
// that those leases have checked in to.
const ownUses = `select id from reservation where person_id = $1 and (ended_at is null or lease_id is not null)
		and ends_at >= (select least(min(started_at), now() - interval '1 day') from lease
			where id = $2 or person_id = $1 and state = 'active')
	union all select id from lease where person_id = $1 and state = 'active' union all select $2::text`

// LockBudgets queues the locking of those of a person's projects that stop at their budget, so that
// members take turns at what is left. It comes after the instruments' locks.
func LockBudgets(b *postgres.Batch, who id.Person) {
	b.Queue(`select from project where budget_stops and id in (select project_id from project_member where person_id = $1)
		order by id for no key update`, who)
}

// LoadPurse queues a reading of a person's purse for some instruments. It takes in the shares of one
// use that has ended, if that is named.
func LoadPurse(b *postgres.Batch, who id.Person, slugs []id.Instrument, ended id.Use, p *Purse) {
	*p = Purse{Person: who, Group: Internal, Last: Split{}, Splits: map[id.Use]Split{}}
	LoadRates(b, slugs, &p.Rates)
	b.Queue("select price_group, last_split, has_chosen from payer where person_id = $1", who).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{&p.Group, &p.Last, &p.HasChosen}, func() error { return nil })
		return err
	})
	postgres.Query[Membership]{
		Select: "select " + projectColumns + ", exists (select from project_member where person_id = $1 and project_id = p.id) from project p",
		Fields: func(m *Membership) []any { return append(m.fields(), &m.Member) },
	}.Queue(b, postgres.Into(&p.Projects), `where id in (select project_id from project_member where person_id = $1
		union select project_id from share where use_id in (`+ownUses+`)) order by fold_text(name), id`, who, ended)

	type row struct {
		use id.Use
		Share
	}
	postgres.Query[row]{
		Select: "select use_id, project_id, percent from share",
		Fields: func(r *row) []any { return []any{&r.use, &r.Project, &r.Percent} },
	}.Queue(b, func(r row) { p.Splits[r.use] = append(p.Splits[r.use], r.Share) }, "where use_id in ("+ownUses+") order by position", who, ended)
}

// LoadPayers queues a query that adds the projects of split to a purse that LoadPurse fills. It is for
// a fee, whose payers may no longer be related to the person.
func LoadPayers(b *postgres.Batch, split Split, p *Purse) {
	addProject := func(project Project) {
		if p.Project(project.ID) == nil {
			p.Projects = append(p.Projects, Membership{Project: project})
		}
	}
	projects.Queue(b, addProject, "where id in (select jsonb_array_elements($1) ->> 'project')", append(Split{}, split...))
}

// SaveSplit queues the writing of who pays for a use.
func SaveSplit(b *postgres.Batch, use id.Use, split Split) {
	b.Queue("delete from share where use_id = $1", use)
	for position, share := range split {
		b.Queue("insert into share (use_id, position, project_id, percent) values ($1, $2, $3, $4)",
			use, position, share.Project, share.Percent)
	}
}

// SaveSplitIfMember is SaveSplit for a split that has not been checked against the person's projects.
// It stores no share unless the person is a member of all of them.
func SaveSplitIfMember(b *postgres.Batch, use id.Use, person id.Person, split Split) {
	b.Queue("delete from share where use_id = $1", use)
	b.Queue(`with named as (
			select ordinality - 1 as position, value ->> 'project' as project_id, (value ->> 'percent')::integer as percent
			from jsonb_array_elements($3) with ordinality)
		insert into share (use_id, position, project_id, percent)
		select $1, position, project_id, percent from named
		where not exists (select project_id from named except select project_id from project_member where person_id = $2)`,
		use, person, split)
}

// CopySplitToReservations queues the copying of a lease's shares to the reservations that it has
// checked in to.
func CopySplitToReservations(b *postgres.Batch, lease id.Lease) {
	const checkedIn = `select r.id, r.ended_at from lease l join reservation r on r.person_id = l.person_id
		where l.id = $1 and r.lease_id = l.id and r.ends_at >= l.started_at and r.state in ('checked_in', 'completed')`
	b.Queue("delete from share where use_id in (select id from ("+checkedIn+") r)", lease)
	b.Queue(`insert into share (use_id, position, project_id, percent, ended)
		select r.id, position, project_id, percent, r.ended_at is not null
		from (`+checkedIn+`) r, share where use_id = $1`, lease)
}

// Remember queues the keeping of the split that a person has just named.
func Remember(b *postgres.Batch, who id.Person, split Split) {
	b.Queue(`insert into payer (person_id, last_split, has_chosen) values ($1, $2, true)
		on conflict (person_id) do update set last_split = $2, has_chosen = true`, who, append(Split{}, split...))
}

// SaveMoveFee queues the storing of time that its owner has moved a reservation away from, so that its
// fee is decided once the time is over.
func SaveMoveFee(b *postgres.Batch, reservation id.Reservation, fee FeeRecord) {
	b.Queue(`insert into unbilled (kind, use_id, starts_at, ends_at, at, split, had_begun)
		values ('late_cancellation', $1, $2, $3, $4, $5, $6)`,
		reservation, fee.Start, fee.End, fee.At, append(Split{}, fee.Split...), fee.HadBegun)
}
