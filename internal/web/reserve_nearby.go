package web

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/url"
	"strings"

	"example.com/leasebook/templates"
)

// detailsParameter carries the booking form's note, payer and "Book for" to the form for another time.
// It is encrypted with the sign-in's token, because a URL is kept in browser histories and proxy logs.
const detailsParameter = "details"

// chooseNearbyTime redirects to the booking form for the time that was chosen under "Free nearby".
func chooseNearbyTime(v *visit, f *form) (outcome, error) {
	details := url.Values{}
	for name, values := range f.Values {
		// An empty project is a choice: the viewer pays.
		isPayerField := name == "project" || name == "shared" || strings.HasPrefix(name, "percent.")
		if isPayerField || (name == "note" || name == "for") && f.on(name) {
			details[name] = values
		}
	}
	cipher, err := v.token().NewCipher(detailsParameter)
	if err != nil {
		return outcome{}, err
	}
	encrypted := base64.RawURLEncoding.EncodeToString(cipher.Seal(nil, nil, []byte(details.Encode()), nil))
	return outcome{to: f.Get(templates.NearbyField) + "&" + detailsParameter + "=" + encrypted}, nil
}

// decryptBookingDetails returns the fields in a value of detailsParameter. It fails for the value of
// another sign-in.
func (v *visit) decryptBookingDetails(encoded string) (url.Values, error) {
	encrypted, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil {
		return nil, fmt.Errorf("decode the booking details: %w", err)
	}
	cipher, err := v.token().NewCipher(detailsParameter)
	if err != nil {
		return nil, err
	}
	details, err := cipher.Open(nil, nil, encrypted, nil)
	if err != nil {
		return nil, fmt.Errorf("decrypt the booking details: %w", err)
	}
	return url.ParseQuery(string(details))
}

// readBookingQuery returns the URL's parameters, with the fields in detailsParameter if they can be read.
func (v *visit) readBookingQuery() *form {
	query := v.query()
	if details, err := v.decryptBookingDetails(query.Get(detailsParameter)); err == nil {
		maps.Copy(query.Values, details)
	}
	return query
}
