package notify

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"example.com/leasebook/internal/postgres"
)

// MailJob is the mailing of one audit entry to one person. The trigger on the audit table makes it.
type MailJob struct{ Notice }

// Kind names the job to River.
func (MailJob) Kind() string { return string(Mail) }

// MailWorker sends mail.
type MailWorker struct {
	river.WorkerDefaults[MailJob]
	Office *Office
}

// NextRetry spreads a mail's attempts over two days.
func (*MailWorker) NextRetry(job *river.Job[MailJob]) time.Time { return retryAt(job.Attempt) }

// Work sends one mail, unless it is not wanted or no longer true.
func (w *MailWorker) Work(ctx context.Context, job *river.Job[MailJob]) error {
	o := w.Office
	s, err := server(ctx, o.Pool)
	if err != nil {
		return postgres.Ignore(err, ErrNoServer)
	}
	p, due, err := o.prepare(ctx, Mail, job.Args.Notice)
	if err != nil || !due {
		return err
	}
	err = o.send(ctx, s, p.place, p.to, p.letter)
	if err == nil {
		return nil
	}
	failure := errors.New(deliveryFailurePrefix + describeSendError(err))
	if undeliverable(err) {
		return river.JobCancel(failure)
	}
	return failure
}
