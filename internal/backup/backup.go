// Package backup writes a whole facility to a file and brings it back, through pg_dump and pg_restore.
//
// The file is an ordinary archive in pg_dump's custom format, of one snapshot. It has everything but
// the sign-ins, secrets included. pg_restore creates triggers after it has loaded the rows, so a
// restore sends no mail again, charges nothing again, and is not refused by a closed month.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/natefinch/atomic"

	"example.com/leasebook/internal/postgres"
)

// Write backs up the database as it is, whichever release migrated it. The file can be read by its
// owner alone, and gets its name only when it is whole.
func Write(ctx context.Context, pool *pgxpool.Pool, path string) error {
	if err := mustHaveFacility(ctx, pool); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file: name a file for the backup", path)
	}
	dump, err := findTool(ctx, pool, "pg_dump")
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".partial-")
	if err != nil {
		return fmt.Errorf("write the backup: %w", err)
	}
	defer os.Remove(partial.Name())

	err = dump.run(ctx, io.Discard, "--format=custom", "--file="+partial.Name(),
		"--exclude-table-data=sessions", "--exclude-table-data=sign_in_attempt", connectFromEnvironment)
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("write the backup: %w", err)
	}
	if err := atomic.ReplaceFile(partial.Name(), path); err != nil {
		return fmt.Errorf("write the backup: %w", err)
	}
	// The new name should outlast a power cut too, but not every system can sync a folder.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = errors.Join(dir.Sync(), dir.Close())
	}
	return nil
}

// mustHaveFacility keeps a mistyped folder or URL from replacing a good backup with an empty one.
func mustHaveFacility(ctx context.Context, pool *pgxpool.Pool) error {
	facility, err := postgres.HasTable(ctx, pool, "facility")
	if err != nil {
		return err
	}
	restoring, err := postgres.HasTable(ctx, pool, postgres.RestoreMark)
	if err == nil && (!facility || restoring) {
		return errors.New("this database has no facility to back up: check --data-dir or DATABASE_URL")
	}
	return err
}
