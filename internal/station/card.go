package station

import (
	"context"
	"errors"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

const (
	// Memory is how long a kiosk remembers who tapped.
	Memory = 10 * time.Second
	// bounce is the time within which a second tap of a card is taken for the same tap.
	bounce = 2 * time.Second
	// maxUnknownCards is how many enrolment codes a kiosk issues in a minute, on one replica.
	maxUnknownCards = 10
	// maxGuesses is how many different unknown numbers a kiosk looks up in guessWindow, on one replica.
	// It is more than a class has cards, because past it the kiosk refuses enrolled cards too.
	maxGuesses  = 100
	guessWindow = 5 * time.Minute
)

// Card is a card as its owner sees it. Its number is the text that the reader typed, leading zeros
// and all, and only its end is ever shown.
type Card struct {
	ID     id.Card
	Person id.Person
	Ending string
	Lost   bool
}

const cardColumns = "id, person_id, right(number, 4), lost"

func cardQuery(sql string) postgres.Query[Card] {
	return postgres.Query[Card]{Select: sql, Fields: func(c *Card) []any { return []any{&c.ID, &c.Person, &c.Ending, &c.Lost} }}
}

var cards = cardQuery("select " + cardColumns + " from card")

func (c Card) entry(as audit.Type, by account.Person) []audit.Entry {
	return []audit.Entry{{Type: as, Person: id.Who{ID: c.Person}, Actor: by.Who(), Details: audit.Details{Name: c.Ending}}}
}

func mayKeepCards(by account.Person, owner id.Person) error {
	if by.ID == owner {
		return nil
	}
	return by.MustBeStaff()
}

// CheckNumber returns a card's number tidied, or refuses it.
func CheckNumber(typed string) (string, error) {
	var no refusal.Violations
	number := no.Line("card", typed)
	if len(number) < 3 {
		no.Add("card", "That is too short for a card. Tap it again.")
	}
	return number, no.Err(refusal.Invalid)
}

// Cards lists somebody's cards, for them or for staff.
func (r *Registry) Cards(ctx context.Context, by account.Person, owner id.Person) ([]Card, error) {
	if err := mayKeepCards(by, owner); err != nil {
		return nil, err
	}
	return cards.All(ctx, r.pool, "where person_id = $1 order by id", owner)
}

// AddCard lets an admin enrol a card for somebody by its number. Whoever has the card can act as its
// owner at a kiosk, so staff cannot do this for others.
func (r *Registry) AddCard(ctx context.Context, by account.Person, owner id.Person, number string) (card Card, err error) {
	if err := by.MustBeAdmin(); err != nil {
		return card, err
	}
	if number, err = CheckNumber(number); err != nil {
		return card, err
	}
	err = r.write(ctx, func(ctx context.Context, tx *postgres.Tx) ([]audit.Entry, error) {
		return enrol(ctx, tx, by, owner, number, &card)
	})
	if postgres.Violates(err, "card_person_id_fkey") {
		err = account.ErrUnknown
	}
	return card, err
}

// ClaimCard enrols for the caller the card for which a kiosk showed a code.
func (r *Registry) ClaimCard(ctx context.Context, by account.Person, code string) (card Card, err error) {
	err = r.write(ctx, func(ctx context.Context, tx *postgres.Tx) ([]audit.Entry, error) {
		var number string
		postgres.Column[string]("delete from tapped_card").Queue(tx.Batch, postgres.Set(&number), "where code_hash = $1 and expires_at > now() returning number", codeHash(code))
		if err := tx.Flush(ctx); err != nil {
			return nil, err
		}
		if number == "" {
			return nil, refusal.Field(refusal.Invalid, "code", "That code is wrong, used or too old. Tap the card at a kiosk again.")
		}
		return enrol(ctx, tx, by, by.ID, number, &card)
	})
	return card, err
}

func enrol(ctx context.Context, tx *postgres.Tx, by account.Person, owner id.Person, number string, card *Card) ([]audit.Entry, error) {
	fresh := id.New[id.Card]()
	tx.Queue("insert into card (id, number, person_id) values ($1, $2, $3) on conflict do nothing", fresh, number, owner)
	cards.Queue(tx.Batch, postgres.Set(card), "where upper(number) = upper($1)", number)
	switch err := tx.Flush(ctx); {
	case err != nil:
		return nil, err
	case card.Person != owner || card.Lost:
		return nil, refusal.Field(refusal.Invalid, "card", "That card is somebody else’s, or was reported lost. An admin can remove it first.")
	case card.ID == fresh:
		return card.entry(audit.CardEnrolled, by), nil
	}
	return nil, nil
}

// LoseCard blocks a card, for its owner or for staff. Nobody can enrol it again until it is removed.
// It reports false if the card was already blocked or removed.
func (r *Registry) LoseCard(ctx context.Context, actor account.Caller, cardID id.Card) (isChanged bool, err error) {
	err = r.changeCard(ctx, actor.Person, cardID, func(b *postgres.Batch, card Card) ([]audit.Entry, error) {
		if card.Lost {
			return nil, nil
		}
		isChanged = true
		b.Queue("update card set lost = true where id = $1", cardID)
		impact := precondition.NewImpact("Report the card ending in "+card.Ending+" lost?", "Report it lost",
			"Kiosks refuse it. If it is found, it has to be removed and enrolled again.")
		return card.entry(audit.CardLost, actor.Person), actor.RequireConfirmation(impact)
	})
	return isChanged, err
}

// RemoveCard deletes a card, for its owner or for staff. One that is already gone is no error.
func (r *Registry) RemoveCard(ctx context.Context, actor account.Caller, cardID id.Card) (isChanged bool, err error) {
	err = r.changeCard(ctx, actor.Person, cardID, func(b *postgres.Batch, card Card) ([]audit.Entry, error) {
		isChanged = true
		b.Queue("delete from card where id = $1", cardID)
		impact := precondition.NewImpact("Remove the card ending in "+card.Ending+"?", "Remove the card",
			"Kiosks no longer accept it, and whoever has the card can enrol it as their own.")
		return card.entry(audit.CardRemoved, actor.Person), actor.RequireConfirmation(impact)
	})
	return isChanged, err
}

// changeCard locks a card, checks the actor's permission and runs change. It does nothing if there is no such card.
func (r *Registry) changeCard(
	ctx context.Context, actor account.Person, cardID id.Card, change func(*postgres.Batch, Card) ([]audit.Entry, error),
) error {
	return r.write(ctx, func(ctx context.Context, tx *postgres.Tx) ([]audit.Entry, error) {
		var card Card
		cards.Queue(tx.Batch, postgres.Set(&card), "where id = $1 for update", cardID)
		if err := tx.Flush(ctx); err != nil || card.ID == "" {
			return nil, err
		}
		if err := mayKeepCards(actor, card.Person); err != nil {
			return nil, err
		}
		return change(tx.Batch, card)
	})
}

// Stranger is the refusal of a card that nobody has enrolled, with the code by which to claim it.
type Stranger struct {
	error
	Code account.Secret
}

func (s Stranger) Unwrap() error { return s.error }

// Tap tells whose card was tapped at a kiosk, which remembers them for a moment and forgets whoever
// came before. It reports whether this is a new tap, and not the bounce of the last.
func (r *Registry) Tap(ctx context.Context, kiosk Station, typed string) (p account.Person, fresh bool, err error) {
	if p, err = r.owner(ctx, kiosk, typed); err != nil {
		return p, false, errors.Join(err, r.Forget(ctx, kiosk))
	}
	tapped, err := r.pool.Exec(ctx, `update station set tapped_by = $2, tapped_at = clock_timestamp()
		where id = $1 and (tapped_by is distinct from $2 or tapped_at < clock_timestamp() - $3::interval)`, kiosk.ID, p.ID, bounce)
	return p, tapped.RowsAffected() > 0, err
}

func (r *Registry) owner(ctx context.Context, kiosk Station, typed string) (account.Person, error) {
	number, err := CheckNumber(typed)
	if err != nil {
		return account.Person{}, err
	}
	unknown := Stranger{refusal.New(refusal.NotFound, "This card is not enrolled."), newCode()}
	refundGuess, isAllowed := r.guesses.CountAttempt(string(kiosk.ID))
	if !isAllowed {
		return account.Person{}, refusal.New(refusal.RateLimited,
			"Too many unknown cards were tried here. Wait a few minutes, or use your phone.")
	}
	card, err := cards.One(ctx, r.pool, unknown, "where upper(number) = upper($1)", number)
	if !errors.Is(err, unknown) || !r.recordUnknownNumber(kiosk, number) {
		refundGuess()
	}
	if errors.Is(err, unknown) {
		if _, isAllowed := r.unknownCards.CountAttempt(string(kiosk.ID)); !isAllowed {
			return account.Person{}, refusal.New(refusal.RateLimited,
				"This card is not enrolled, and too many others were tapped here just now. Tap it again in a minute.")
		}
		if _, err := r.pool.Exec(ctx, "insert into tapped_card values ($1, $2, now() + $3)", codeHash(unknown.Code), number, CodeLife); err != nil {
			return account.Person{}, err
		}
	}
	if err != nil {
		return account.Person{}, err
	}
	p, err := account.Get(ctx, r.pool, card.Person)
	if err == nil && (card.Lost || !p.Active) {
		return account.Person{}, refusal.New(refusal.Forbidden, "This card is blocked. Please hand it to staff.")
	}
	return p, err
}

// recordUnknownNumber reports whether number is new to the kiosk within guessWindow.
func (r *Registry) recordUnknownNumber(kiosk Station, number string) (isNew bool) {
	_, isNew = r.unknownNumbers.CountAttempt(string(kiosk.ID) + " " + number)
	return isNew
}

// Forget makes a kiosk forget who tapped.
func (r *Registry) Forget(ctx context.Context, kiosk Station) error {
	_, err := r.pool.Exec(ctx, "update station set tapped_by = null where id = $1", kiosk.ID)
	return err
}
