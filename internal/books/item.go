package books

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Price is an entry of the price list: staff time, training or a consumable.
type Price struct {
	ID     id.Price
	Name   string
	Unit   string
	Amount billing.Money
}

// Prices returns the price list, which everyone may read.
func (b *Books) Prices(ctx context.Context) ([]Price, error) {
	return prices.All(ctx, b.Pool, "order by fold_text(name)")
}

var errUnknownPrice = refusal.New(refusal.NotFound, "That item is not on the price list.")

// GetPrice returns one item of the price list.
func (b *Books) GetPrice(ctx context.Context, priceID id.Price) (Price, error) {
	return prices.One(ctx, b.Pool, errUnknownPrice, "where id = $1", priceID)
}

// SetPrice lets an admin add a price, or change the one with that ID or, if the ID is empty, that name.
// An empty unit leaves the unit as it is. Charges made stay as they are.
func (b *Books) SetPrice(ctx context.Context, by account.Caller, p Price) (Price, error) {
	if err := by.MustBeAdmin(); err != nil {
		return p, err
	}
	var no refusal.Violations
	if p.ID == "" {
		p.Name = no.Required("name", no.Line("name", p.Name), "the item a name")
	}
	p.Unit = no.Line("unit", p.Unit)
	if p.Amount.IsNegative() {
		no.Add("amount", "A price cannot be negative. For a credit, charge a negative quantity.")
	}
	if err := no.Err(refusal.Invalid); err != nil {
		return p, err
	}
	var old Price
	err := b.sit(ctx, by.Person, func(batch *postgres.Batch) {
		prices.Queue(batch, postgres.Set(&old), "where id = $1 or $1 = '' and lower(name) = lower($2)", p.ID, p.Name)
	},
		func(_ context.Context, s *sitting) error {
			isEdit := p.ID != ""
			if isEdit && old.ID == "" {
				return errUnknownPrice
			}
			if err := by.RequireVersion(old.ComputeVersion()); err != nil {
				return err
			}
			p.ID = cmp.Or(old.ID, id.New[id.Price]())
			if isEdit {
				p.Name = old.Name
			}
			p.Unit = cmp.Or(p.Unit, old.Unit, "each")
			if !isEdit && old.ID != "" && p.ComputeVersion() != old.ComputeVersion() {
				if err := by.RequireConfirmation(s.buildReplacePriceImpact(old, p)); err != nil {
					return err
				}
			}
			savePrice(s.Batch, p)
			s.log(audit.Entry{Type: audit.PriceSet, Details: audit.Details{Name: p.Name, Note: p.Amount.String() + " (" + p.Unit + ")"}})
			return nil
		})
	return p, err
}

// RemovePrice lets an admin take an item off the list. One that is already gone is no error.
func (b *Books) RemovePrice(ctx context.Context, by account.Caller, which id.Price) error {
	if err := by.MustBeAdmin(); err != nil {
		return err
	}
	var p Price
	return b.sit(ctx, by.Person, func(batch *postgres.Batch) { prices.Queue(batch, postgres.Set(&p), "where id = $1", which) },
		func(_ context.Context, s *sitting) error {
			if p.ID != "" {
				if err := by.RequireConfirmation(s.buildRemovePriceImpact(p)); err != nil {
					return err
				}
				removePrice(s.Batch, which)
				s.log(audit.Entry{Type: audit.PriceRemoved, Details: audit.Details{Name: p.Name}})
			}
			return nil
		})
}

// Sale is a line that staff add from the price list.
type Sale struct {
	Person id.Person
	Price  id.Price
	// Quantity is negative for a credit.
	Quantity decimal.Decimal
	Project  id.Project
	// At is zero for now.
	At   time.Time
	Note string
}

// Sell lets staff add a line from the price list. Since two equal lines can both be meant, it keeps
// the receipt of an idempotency key in its own transaction.
func (b *Books) Sell(ctx context.Context, by account.Caller, sale Sale) (made Charge, err error) {
	if err := by.MustBeStaff(); err != nil {
		return made, err
	}
	var (
		price   Price
		person  id.Who
		project billing.Project
		receipt account.Receipt
	)
	err = b.sit(ctx, by.Person, func(batch *postgres.Batch) {
		by.LoadReceipt(batch, &receipt)
		prices.Queue(batch, postgres.Set(&price), "where id = $1", sale.Price)
		loadPerson(batch, sale.Person, &person)
		billing.LoadProject(batch, sale.Project, &project)
	}, func(_ context.Context, s *sitting) error {
		if replayed, err := account.Replay(by, receipt, &made); replayed {
			return err
		}
		var no refusal.Violations
		sale.At, sale.Note = cmp.Or(sale.At, s.Clock.Now), no.Note("note", sale.Note)
		for field, unknown := range map[string]bool{"price": price.ID == "", "person": person.ID == "", "project": project.ID != sale.Project} {
			if unknown {
				no.Add(field, "There is no such %s.", field)
			}
		}
		if sale.Quantity.IsZero() {
			no.Add("quantity", "Give a quantity. A negative one makes a credit.")
		}
		if sale.At.After(s.Clock.Now) || sale.At.Before(s.Clock.Now.AddDate(-2, 0, 0)) {
			no.Add("date", "The date must be within the last two years.")
		}
		if err := cmp.Or(no.Err(refusal.Invalid), project.Covers(s.Clock, sale.At)); err != nil {
			return err
		}
		amount := price.Amount.Times(sale.Quantity)
		made = s.post(Charge{
			Kind: Item, Person: person, Project: project.ID, Span: timeline.From(sale.At, 0), Amount: amount, Title: price.Name,
			Explanation: fmt.Sprintf("%s × %s (%s) = %s. Added by staff", sale.Quantity, price.Amount, price.Unit, amount) + map[bool]string{true: ".", false: ": " + sale.Note}[sale.Note == ""],
			ProjectName: project.Name, FundCode: project.FundCode, Net: amount,
		})
		s.log(made.entry(audit.ChargeAdded, audit.Details{Note: amount.String()}))
		s.watchBudget(project, amount)
		return account.KeepReceipt(s.Batch, by, made)
	})
	return made, err
}
