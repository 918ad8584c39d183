package account

import (
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

var errErased = refusal.New(refusal.Rule, "This account is erased, and cannot be changed. Invite the person afresh.")

// erasedAddress is unique, as addresses must be, and in a domain that never exists (RFC 2606).
func (p Person) erasedAddress() string { return string(p.ID) + "@erased.invalid" }

// Erased reports whether the account no longer says who the person was.
func (p Person) Erased() bool { return p.Email == p.erasedAddress() }

// Erase queues the emptying of a locked, deactivated account, and the removal of receipts that name it.
func Erase(b *postgres.Batch, p Person) {
	b.Queue(`update person set name = 'Erased person', email = $2, role = 'researcher', lab_id = null, runs = '{}',
		password_hash = null, single_sign_on = false where id = $1`, p.ID, p.erasedAddress())
	b.Queue("delete from sign_in_attempt where login_hash = $1", hashLogin(p.Email))
	b.Queue("delete from receipt where person_id = $1 or strpos(answer::text, $1) > 0", p.ID)
}
