package server

import (
	"net/http"
	"slices"
	"time"
)

const (
	// defaultWriteTimeout is how long a client may take to accept writeChunkSize bytes of a response.
	defaultWriteTimeout = 30 * time.Second
	writeChunkSize      = 64 << 10
)

// limitWriteStalls closes the connection of a client that stops reading for timeout. Unlike
// http.Server.WriteTimeout it does not limit a response's total duration. Event streams set their own
// deadlines.
func limitWriteStalls(timeout time.Duration) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/events" && r.URL.Path != "/kiosk/events" {
				w = &deadlineWriter{ResponseWriter: w, timeout: timeout}
			}
			next.ServeHTTP(w, r)
		})
	}
}

// deadlineWriter sets the connection's write deadline before each chunk.
type deadlineWriter struct {
	http.ResponseWriter
	timeout time.Duration
}

func (w *deadlineWriter) Write(data []byte) (int, error) {
	controller := http.NewResponseController(w.ResponseWriter)
	writtenCount := 0
	for chunk := range slices.Chunk(data, writeChunkSize) {
		// This fails if the writer has no connection, or if the write is about to fail too.
		_ = controller.SetWriteDeadline(time.Now().Add(w.timeout))
		chunkCount, err := w.ResponseWriter.Write(chunk)
		writtenCount += chunkCount
		if err != nil {
			return writtenCount, err
		}
	}
	return writtenCount, nil
}

// Flush is for the compressor, which does not call Unwrap.
func (w *deadlineWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

func (w *deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
