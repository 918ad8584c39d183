package books

import (
	"context"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

func loadOpenFrom(b *postgres.Batch, into *Month, lock string) {
	postgres.Column[Month]("select to_char(open_from, 'YYYY-MM') from books").Queue(b, postgres.Set(into), lock)
}

func closeMonths(b *postgres.Batch, from, before Month) {
	b.Queue(`insert into closed_fund select month, id, fund_code
		from (select distinct month, project_id from charge where month >= $1 and month < $2) charged join project on id = project_id`, from.first(), before.first())
	b.Queue("update books set open_from = $1", before.first())
}

// fundCode is that of the project p for the month of c.
const fundCode = "coalesce((select fund_code from closed_fund where month = c.month and project_id = p.id), p.fund_code, '')"

var charges = postgres.Query[Charge]{
	Select: `select c.id, kind, coalesce(use_id, ''), coalesce(corrects, ''), coalesce(instrument, ''), person_id, (select name from person where id = person_id),
		coalesce(project_id, ''), used_at, used_until, to_char(month, 'YYYY-MM'), amount, title, explanation, query,
		coalesce(p.name, ''), ` + fundCode + `, coalesce(owner_id, ''),
		amount + coalesce((select sum(amount) from charge where corrects = c.id), 0), month < (select open_from from books),
		coalesce(moved_to, ''), coalesce((
			select coalesce((select name from project where id = moved.project_id), (select name from person where id = moved.person_id))
			from charge moved where moved.id = c.moved_to), '')
		from charge c left join project p on p.id = project_id`,
	Fields: func(c *Charge) []any {
		return []any{
			&c.ID, &c.Kind, &c.Use, &c.Corrects, &c.Instrument, &c.Person.ID, &c.Person.Name,
			&c.Project, &c.Start, &c.End, &c.Month, &c.Amount, &c.Title, &c.Explanation, &c.Query,
			&c.ProjectName, &c.FundCode, &c.owner, &c.Net, &c.Closed, &c.MovedTo, &c.MovedToPayer,
		}
	},
}

func list(ctx context.Context, pool *pgxpool.Pool, f Filter, limitedTo id.Person) ([]Charge, error) {
	order := postgres.Keyset{Table: "charge", By: "used_at", ID: "c.id", Descending: f.NewestFirst}
	limited := limitedTo != "" && limitedTo != f.Person
	if limited {
		// This has one person's charges found and sorted. PostgreSQL would rather read everybody's in order.
		order.By += " + interval '0'"
	}
	var w postgres.Filter
	w.If(limited, "(person_id = ? or project_id = any(array(select id from project where owner_id = ?)))", limitedTo, limitedTo)
	w.If(f.Instrument != "", "instrument = ?", f.Instrument)
	w.If(f.Person != "", "person_id = ?", f.Person)
	w.If(f.Project != "", "project_id = ?", f.Project)
	w.If(f.Month != "", "month = ?", f.Month.first())
	w.If(f.Use != "", "use_id = ?", f.Use)
	w.If(f.Personal, "project_id is null")
	w.If(f.Queried, "query <> ''")
	rest := postgres.Page(&w, order, f.Cursor, zeronull.Int8(f.Limit))
	return charges.All(ctx, pool, rest, w.Args...)
}

func loadAccounts(b *postgres.Batch, month Month, limitedTo id.Person, yield func(Account)) {
	var w postgres.Filter
	w.If(true, "month = ?", month.first())
	w.If(limitedTo != "", "(project_id is null and person_id = ? or project_id = any(array(select id from project where owner_id = ?)))", limitedTo, limitedTo)
	postgres.Query[Account]{
		Select: `select coalesce(project_id, ''), coalesce(payer_id, ''), coalesce(p.name, person.name), ` + fundCode + `, lines, total
			from (select project_id, case when project_id is null then person_id end payer_id, month, count(*) lines, sum(amount) total
				from charge ` + w.Where() + ` group by 1, 2, 3) c
			left join project p on p.id = project_id left join person on person.id = payer_id`,
		Fields: func(a *Account) []any { return []any{&a.Project, &a.Person, &a.Name, &a.FundCode, &a.Lines, &a.Total} },
	}.Queue(b, yield, "order by project_id is null, fold_text(coalesce(p.name, person.name))", w.Args...)
}

func insert(b *postgres.Batch, c Charge) {
	b.Queue(`insert into charge (id, kind, use_id, corrects, instrument, person_id, project_id, used_at, used_until, month, amount, title, explanation)
		values ($1, $2, nullif($3, ''), nullif($4, ''), nullif($5, ''), $6, nullif($7, ''), $8, $9, $10, $11, $12, $13)`,
		c.ID, c.Kind, c.Use, c.Corrects, c.Instrument, c.Person.ID, c.Project, c.Start, c.End, c.Month.first(), c.Amount, c.Title, c.Explanation)
}

func update(b *postgres.Batch, c Charge) {
	b.Queue("update charge set project_id = nullif($2, ''), amount = $3, explanation = $4 where id = $1", c.ID, c.Project, c.Amount, c.Explanation)
}

func setMovedTo(b *postgres.Batch, original, replacement id.Charge) {
	b.Queue("update charge set moved_to = $2 where id = $1", original, replacement)
}

func setQuery(b *postgres.Batch, which id.Charge, question string, by id.Person) {
	b.Queue("update charge set query = $2, queried_by = nullif($3, '') where id = $1", which, question, by)
}

var people = postgres.Query[id.Who]{Select: "select id, name from person", Fields: func(w *id.Who) []any { return []any{&w.ID, &w.Name} }}

func loadAsker(b *postgres.Batch, which id.Charge, into *id.Who) {
	people.Queue(b, postgres.Set(into), "where id = (select queried_by from charge where id = $1)", which)
}

func loadMembers(b *postgres.Batch, which id.Project, into *[]id.Who) {
	people.Queue(b, postgres.Into(into), "where id in (select person_id from project_member where project_id = $1) order by fold_text(name)", which)
}

func loadPerson(b *postgres.Batch, who id.Person, into *id.Who) {
	people.Queue(b, postgres.Set(into), "where id = $1", who)
}

var prices = postgres.Query[Price]{
	Select: "select id, name, unit, amount from price",
	Fields: func(p *Price) []any { return []any{&p.ID, &p.Name, &p.Unit, &p.Amount} },
}

// savePrice queues the writing of a price, in the place of any of the same name.
func savePrice(b *postgres.Batch, p Price) {
	b.Queue("insert into price values ($1, $2, $3, $4) on conflict (id) do update set name = $2, unit = $3, amount = $4", p.ID, p.Name, p.Unit, p.Amount)
}

func removePrice(b *postgres.Batch, which id.Price) {
	b.Queue("delete from price where id = $1", which)
}

var payers = postgres.Query[Payer]{
	Select: "select id, name, price_group from payer join person on id = person_id",
	Fields: func(p *Payer) []any { return []any{&p.ID, &p.Name, &p.Group} },
}

// loadPayer queues a query for a person and their price group, which is internal unless it has been set.
func loadPayer(b *postgres.Batch, person id.Person, payer *Payer) {
	query := payers
	query.Select = "select id, name, coalesce(price_group, 'internal') from person left join payer on id = person_id"
	query.Queue(b, postgres.Set(payer), "where id = $1", person)
}

func saveGroup(b *postgres.Batch, who id.Person, group billing.Group) {
	b.Queue("insert into payer (person_id, price_group) values ($1, $2) on conflict (person_id) do update set price_group = $2", who, group)
}

// loadChargedBefore queues a reading of the latest month before one that has a charge, if any has.
func loadChargedBefore(b *postgres.Batch, month Month, latest *Month) {
	postgres.Column[Month]("select to_char(month, 'YYYY-MM') from charge").Queue(b, postgres.Set(latest), "where month < $1 order by month desc limit 1", month.first())
}

func loadUnfunded(b *postgres.Batch, month Month, who id.Person, into *[]Charge) {
	charges.Queue(b, postgres.Into(into), "where month = $1 and person_id = $2 and project_id is null and kind <> $3 order by used_at", month.first(), who, Correction)
}
