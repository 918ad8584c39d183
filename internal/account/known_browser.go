package account

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"

	"example.com/leasebook/internal/id"
)

// CreateBrowserToken returns a token which proves that a browser has signed in as the person. It grants
// no access: it only selects the limit on failed attempts that applies to the browser.
func (d *Directory) CreateBrowserToken(ctx context.Context, personID id.Person) (string, error) {
	var key []byte
	if err := d.pool.QueryRow(ctx, "select key from browser_key").Scan(&key); err != nil {
		return "", fmt.Errorf("read the browser key: %w", err)
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(personID))
	return string(personID) + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)), nil
}

// VerifyBrowserToken returns the person for whom token was created, or "" if it is not valid.
func (d *Directory) VerifyBrowserToken(ctx context.Context, token string) (id.Person, error) {
	personID, _, hasSignature := strings.Cut(token, ".")
	if !hasSignature {
		return "", nil
	}
	expected, err := d.CreateBrowserToken(ctx, id.Person(personID))
	if err != nil || !hmac.Equal([]byte(token), []byte(expected)) {
		return "", err
	}
	return id.Person(personID), nil
}
