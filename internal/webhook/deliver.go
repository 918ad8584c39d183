package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/riverqueue/river"
	signing "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/outbound"
	"example.com/leasebook/internal/postgres"
)

// Queue is the River queue of webhooks.
const Queue = "webhook"

// Job is the delivery of one audit entry to one webhook. The trigger on the audit table makes it.
type Job struct {
	Entry   int64      `json:"entry"`
	Webhook id.Webhook `json:"webhook"`
}

// Kind names the job to River.
func (Job) Kind() string { return "webhook" }

// Delivery is one attempt. Status is zero if there was no answer, and Problem empty if it went well.
type Delivery struct {
	ID      int64
	Type    audit.Type
	Attempt int
	At      time.Time
	Status  int
	Problem string
}

// Worker delivers webhooks. River's own backoff spreads a job's twelve attempts over eleven hours.
type Worker struct {
	river.WorkerDefaults[Job]
	Hooks *Hooks
}

// Work makes one attempt, and logs it.
func (wk *Worker) Work(ctx context.Context, job *river.Job[Job]) error {
	pool := wk.Hooks.Pool
	w, err := webhooks.One(ctx, pool, ErrUnknown, "where id = $1", job.Args.Webhook)
	if err != nil {
		return postgres.Ignore(err, ErrUnknown)
	}
	entry, err := audit.Get(ctx, pool, job.Args.Entry)
	if err != nil {
		return err
	}
	place, err := facility.Get(ctx, pool)
	if err != nil {
		return err
	}
	delivery := deliver(ctx, w, place, entry, strconv.FormatInt(entry.ID, 10))
	delivery.Attempt = job.Attempt
	if err := record(ctx, pool, w.ID, delivery); err != nil || delivery.Problem == "" {
		return err
	}
	if delivery.Status == http.StatusGone {
		return river.JobCancel(errors.New(delivery.Problem))
	}
	return errors.New(delivery.Problem)
}

func deliver(ctx context.Context, w Webhook, place facility.Facility, entry audit.Entry, name string) Delivery {
	d := Delivery{Type: entry.Type}
	request, err := w.request(ctx, "msg_"+string(w.ID)+"_"+name, w.body(place, entry))
	if err != nil {
		d.Problem = "The request could not be made."
		return d
	}
	through := outbound.Public
	if w.AllowPrivate {
		through = outbound.Anywhere
	}
	response, err := outbound.Client(through).Do(request)
	if err != nil {
		d.Problem = outbound.DescribeFailure("The receiver", err)
		return d
	}
	defer response.Body.Close()
	if d.Status = response.StatusCode; d.Status/100 != 2 {
		d.Problem = fmt.Sprintf("The receiver answered %d %s.", d.Status, http.StatusText(d.Status))
	}
	return d
}

func (w Webhook) request(ctx context.Context, name string, body []byte) (*http.Request, error) {
	signer, err := signing.NewWebhook(w.Secret.Reveal())
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := signer.Sign(name, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.URL.Reveal(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Webhook-Id", name)
	request.Header.Set("Webhook-Timestamp", strconv.FormatInt(now.Unix(), 10))
	request.Header.Set("Webhook-Signature", signature)
	return request, nil
}
