package push

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"example.com/leasebook/internal/outbound"
)

// Every push is padded to recordSize. The standard allows 4096 bytes, but Firefox on Android refuses
// that many. The header, the delimiter and the seal take 103 of them.
const (
	recordSize = 2048
	maxPayload = recordSize - 103
)

// Message is one notification. Its JSON is what static/worker.js shows.
type Message struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	// Path is the page that a tap opens, and Entry the notice in the inbox that says the same.
	Path  string `json:"path"`
	Entry int64  `json:"entry,omitzero"`
	// About names its matter. It replaces an earlier message about the same, waiting or shown.
	About string `json:"about"`
	// Life is how long the push service keeps it for a device that is off.
	Life time.Duration `json:"-"`
	// Urgent wakes a device that is saving its battery.
	Urgent bool `json:"-"`
}

// payload is the message's JSON, with as much of its texts as fits.
func (m Message) payload() []byte {
	for {
		payload, _ := json.Marshal(m)
		if len(payload) <= maxPayload {
			return payload
		}
		longer := &m.Body
		if len(m.Title) > len(m.Body) {
			longer = &m.Title
		}
		letters := []rune(*longer)
		*longer = string(letters[:len(letters)*3/4]) + "…"
	}
}

// topic tells the push service nothing of what it is about. Apple's takes only real base64url.
func (m Message) topic(d Device) string {
	sum := sha256.Sum256([]byte(string(d.ID) + m.About))
	return encode(sum[:18])
}

// Failure is a push that its service did not take. Its text is for the device's owner.
type Failure struct {
	// Status is zero if there was no answer.
	Status int
	text   string
}

func (f Failure) Error() string { return f.text }

// Passing reports whether the same push may be taken later.
func (f Failure) Passing() bool {
	return f.Status == 0 || f.Status == http.StatusRequestTimeout || f.Status == http.StatusTooManyRequests || f.Status >= 500
}

// AsFailure tells a Failure from a fault of our own.
func AsFailure(err error) (Failure, bool) { return errors.AsType[Failure](err) }

// Send hands a message to a device's push service, and notes on the device how that went. A device
// that the service no longer knows is removed.
func (ds *Devices) Send(ctx context.Context, d Device, m Message) error {
	key, err := facilityKey(ctx, ds.Pool)
	if err != nil {
		return err
	}
	_, host, _ := strings.Cut(d.Site, "://")
	options := &webpush.Options{
		HTTPClient: outbound.Client(cmp.Or(ds.Transport, outbound.Public)), RecordSize: recordSize,
		Subscriber: "https://" + host, VAPIDPublicKey: encode(key.PublicKey().Bytes()), VAPIDPrivateKey: encode(key.Bytes()),
		TTL: int(m.Life.Seconds()), Topic: m.topic(d), Urgency: webpush.UrgencyNormal,
	}
	if m.Urgent {
		options.Urgency = webpush.UrgencyHigh
	}
	to := &webpush.Subscription{Endpoint: d.Endpoint.Reveal(), Keys: webpush.Keys{P256dh: d.P256DH, Auth: d.Auth.Reveal()}}

	var failure Failure
	if response, err := webpush.SendNotificationWithContext(ctx, m.payload(), to, options); err != nil {
		failure.text = outbound.DescribeFailure("The push service", err)
	} else {
		_ = response.Body.Close()
		switch status := response.StatusCode; {
		case status/100 == 2:
			return noteProblem(ctx, ds.Pool, d.ID, "")
		case status == http.StatusNotFound || status == http.StatusGone:
			return cmp.Or(remove(ctx, ds.Pool, d.Person, d.ID), error(Failure{status, "The push service no longer knows that device, so it is turned off."}))
		default:
			failure = Failure{status, fmt.Sprintf("The push service answered %d %s.", status, http.StatusText(status))}
		}
	}
	return cmp.Or(noteProblem(ctx, ds.Pool, d.ID, failure.text), error(failure))
}
