package compatibility

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

var webhookEventTypes = []string{
	"reservation.created", "reservation.cancelled", "outage.added", "problem.reported", "lease.started",
	"queue.joined", "lease.force_released", "recovery.started", "offer.made", "instrument.out_of_service",
}

// causeWebhookEvents causes one event of each of webhookEventTypes.
func causeWebhookEvents(f *testenv.Facility) {
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	reason := testenv.Object{"reason": "Service"}
	reservation := ada.Reserve(1, 2, "tem").ExpectStatus(http.StatusCreated)
	ada.Delete("/reservations/" + reservation.ID()).ExpectStatus(http.StatusNoContent)
	f.Admin.Post("/instruments/tem/outages", f.Span(3, 4).With(reason)).ExpectStatus(http.StatusCreated)
	ada.Post("/instruments/tem/problems", testenv.Object{"text": "Drift"}).ExpectStatus(http.StatusCreated)
	lease := ada.StartLease("tem", "Grid 7")
	ben.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)
	f.Admin.ForceRelease(lease).ExpectStatus(http.StatusOK)
	f.Admin.Post("/instruments/tem/out-of-service", reason).ExpectStatus(http.StatusOK)
}

func TestWebhookBodiesKeepTheirFields(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"json", "text", "teams"} {
		t.Run(format, func(t *testing.T) {
			bodies := make(chan []byte, 2*len(webhookEventTypes))
			receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
				body, err := io.ReadAll(request.Body)
				assert.NoError(t, err)
				bodies <- body
			}))
			defer receiver.Close()
			f := testenv.New(t)
			f.CreateInstrument("tem")
			f.Admin.Post("/webhooks", testenv.Object{
				"name": "Receiver", "url": receiver.URL, "format": format, "types": webhookEventTypes,
				"private_details": true, "allow_private_address": true,
			}).ExpectStatus(http.StatusCreated)

			causeWebhookEvents(f)
			testenv.WaitUntil(t, "all events arrive", func() bool { return len(bodies) >= len(webhookEventTypes) })

			var fields []string
			for range webhookEventTypes {
				var decoded map[string]any
				require.NoError(t, json.Unmarshal(<-bodies, &decoded))
				eventType, _ := decoded["type"].(string)
				fields = append(fields, listFieldTypes(eventType+" ", decoded)...)
			}
			assertRecordedLinesRemain(t, "webhook_"+format+".txt", fields)
		})
	}
}
