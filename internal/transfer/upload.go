package transfer

import (
	"cmp"
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/transfer/intake"
)

const (
	// uploadLife is how long an upload is kept.
	uploadLife = 24 * time.Hour
	// A run shows that it is alive at each pulse, and is taken for lost after a silence.
	pulse   = 500 * time.Millisecond
	silence = 20 * time.Second
	// quick is how long a run is waited for, so that a small file needs no page of progress.
	quick = time.Second
)

// UploadID names an upload.
type UploadID string

// Upload is an import in a browser: checked as often as its admin likes, and then confirmed.
type Upload struct {
	ID    UploadID
	Kind  Kind
	Names []string
	// Options are those of the latest run. Its Report is nil while it is under way, or if it is Lost.
	Options  Options
	Progress Progress
	Report   *Report
	// Lost says that its replica stopped. The import was then done whole or not at all.
	Lost bool

	run int
}

// Running reports whether a check or the import is under way.
func (u Upload) Running() bool { return u.Report == nil && !u.Lost }

var errNoUpload = refusal.New(refusal.NotFound, "There is no such import. Files are kept for a day.")

var uploads = postgres.Query[Upload]{
	Select: "select id, kind, names, options, progress, report, report is null and seen_at < now() - $2::interval, run from upload",
	Fields: func(u *Upload) []any {
		return []any{&u.ID, &u.Kind, &u.Names, &u.Options, &u.Progress, &u.Report, &u.Lost, &u.run}
	},
}

// Uploads runs imports in the background. It keeps nothing in memory, so any replica can show one.
type Uploads struct {
	Pool *pgxpool.Pool
	Log  *slog.Logger
}

// Add lets an admin store files, and begins to check them.
func (s Uploads) Add(ctx context.Context, by account.Person, kind Kind, files []intake.File) (UploadID, error) {
	if err := cmp.Or(by.MustBeAdmin(), Request{Kind: kind, Files: files}.check()); err != nil {
		return "", err
	}
	u := Upload{ID: id.New[UploadID](), Kind: kind, Options: Options{DryRun: true}}
	for _, file := range files {
		u.Names = append(u.Names, fileName(file.Name))
	}
	err := postgres.Write(ctx, s.Pool, func(_ context.Context, tx *postgres.Tx) error {
		tx.Queue("insert into upload (id, kind, names, options) values ($1, $2, $3, $4)", u.ID, u.Kind, u.Names, u.Options)
		for i, file := range files {
			tx.Queue("insert into upload_file values ($1, $2, coalesce($3::bytea, ''))", u.ID, i+1, file.Data)
		}
		return nil
	})
	if err == nil {
		s.start(ctx, by, u)
	}
	return u.ID, err
}

// Get shows an admin where an upload stands.
func (s Uploads) Get(ctx context.Context, by account.Person, which UploadID) (Upload, error) {
	if err := by.MustBeAdmin(); err != nil {
		return Upload{}, err
	}
	return uploads.One(ctx, s.Pool, errNoUpload, "where id = $1", which, silence)
}

// Run lets an admin check an upload again, or import it. It does nothing to one that is running or
// has been imported, so a second click is harmless.
func (s Uploads) Run(ctx context.Context, by account.Person, which UploadID, options Options) error {
	u, err := s.Get(ctx, by, which)
	if err != nil || u.Running() || u.Report != nil && u.Report.Imported {
		return err
	}
	if _, err := (Request{Options: options}).loadHints(ctx, s.Pool); err != nil {
		return err
	}
	u.Options, u.run = options, u.run+1
	begun, err := s.Pool.Exec(ctx, "update upload set run = $2, options = $3, progress = '{}', report = null, seen_at = now() where id = $1 and run = $2 - 1", u.ID, u.run, u.Options)
	if begun.RowsAffected() > 0 {
		s.start(ctx, by, u)
	}
	return err
}

// start begins a run that outlives the request.
func (s Uploads) start(ctx context.Context, by account.Person, u Upload) {
	ctx, stop := context.WithCancel(context.WithoutCancel(postgres.WithoutTxHook(ctx)))
	var latest atomic.Pointer[Progress]
	go func() {
		defer stop()
		s.finish(ctx, u, s.work(ctx, by, u, func(p Progress) { latest.Store(&p) }))
	}()
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pulse):
				// A pulse that fails shows as silence.
				_, _ = s.Pool.Exec(ctx, "update upload set seen_at = now(), progress = coalesce($3, progress) where id = $1 and run = $2", u.ID, u.run, latest.Load())
			}
		}
	}()
	select {
	case <-ctx.Done():
	case <-time.After(quick):
	}
}

// work has nobody to return an error to, so whatever stops it becomes a problem in the report.
func (s Uploads) work(ctx context.Context, by account.Person, u Upload, progress func(Progress)) (report Report) {
	failed := func(cause any) {
		s.Log.Error("import failed", "upload", u.ID, "error", cause)
		report.Problems.Add(intake.Place{}, "Something went wrong on the server, and has been logged.")
	}
	// Outside a request, a parser's panic on a strange file would end the whole replica.
	defer func() {
		if cause := recover(); cause != nil {
			failed(cause)
		}
	}()
	files, err := postgres.Query[intake.File]{
		Select: "select names[position], data from upload_file join upload on id = upload_id",
		Fields: func(f *intake.File) []any { return []any{&f.Name, &f.Data} },
	}.All(ctx, s.Pool, "where id = $1 order by position", u.ID)
	if err == nil {
		report, err = Clerk{s.Pool}.Import(ctx, by, Request{Kind: u.Kind, Files: files, Options: u.Options, Progress: progress})
	}
	if postgres.IsUnavailable(err) {
		s.Log.Warn("import failed", "upload", u.ID, "error", err)
	}
	if refused, ok := postgres.Explain(err); ok {
		report.Problems.Add(intake.Place{}, "%s", refused.Detail)
	} else if err != nil {
		failed(err)
	}
	return report
}

// finish stores a run's report, and forgets the files once they have been imported.
func (s Uploads) finish(ctx context.Context, u Upload, report Report) {
	b := &postgres.Batch{}
	b.Queue("update upload set report = $3 where id = $1 and run = $2", u.ID, u.run, report)
	b.Queue("delete from upload_file where upload_id = $1 and $2", u.ID, report.Imported)
	if err := s.Pool.SendBatch(ctx, b).Close(); err != nil {
		s.Log.Warn("cannot store an import's report", "upload", u.ID, "error", err)
	}
}

// Tidy queues the removal of old uploads, whose files and reports hold personal data.
func Tidy(b *postgres.Batch) {
	b.Queue("delete from upload where created_at < now() - $1::interval", uploadLife)
}
