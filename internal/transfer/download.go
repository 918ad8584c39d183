package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
)

// Download is an export in a temporary file, so that a slow client holds no database connection.
type Download struct {
	export *Export
	file   *os.File
}

// PrepareDownload writes the export to a temporary file, which Download.Send removes.
func (e *Export) PrepareDownload(ctx context.Context) (*Download, error) {
	file, err := os.CreateTemp("", "leasebook-export-")
	if err != nil {
		return nil, fmt.Errorf("create a temporary file for the export: %w", err)
	}
	// Where an open file can be unlinked, not even a crash leaves personal data behind.
	_ = os.Remove(file.Name())

	download := &Download{export: e, file: file}
	err = e.Write(ctx, file)
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, download.removeFile())
	}
	return download, nil
}

// Send writes the download as the response. See sheet.Format.Begin for forSpreadsheet.
func (d *Download) Send(w http.ResponseWriter, log *slog.Logger, forSpreadsheet bool) {
	d.export.format.Begin(w, string(d.export.kind), forSpreadsheet)
	_, err := io.Copy(w, d.file)
	if err := errors.Join(err, d.removeFile()); err != nil {
		// Abort the connection, so that the client does not take a truncated file for a complete one.
		log.Warn("export download failed", "kind", d.export.kind, "error", err)
		panic(http.ErrAbortHandler)
	}
}

func (d *Download) removeFile() error {
	err := d.file.Close()
	_ = os.Remove(d.file.Name()) // It has been unlinked already, except on Windows.
	return err
}
