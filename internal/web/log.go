package web

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/sheet"
	"example.com/leasebook/templates"
)

const storiesPerPage = 15

// instrumentFilter reads an instrument from the address. For somebody who runs only some, it is the
// first of those by default.
func (v *visit) instrumentFilter(f *form) id.Instrument {
	if !v.by.IsStaff() && !f.on("instrument") && len(v.by.Runs) > 0 {
		f.Set("instrument", string(v.by.Runs[0]))
	}
	return id.Instrument(f.Get("instrument"))
}

// logFilter reads the log's filters from the address.
func (v *visit) logFilter(f *form) (audit.Filter, error) {
	filter := audit.Filter{
		Instrument: v.instrumentFilter(f), Types: all[audit.Type](f, "type"),
		From: f.day("from").Start, To: f.day("to").End, Cursor: int64(f.number("after")), NewestFirst: true,
	}
	if !f.on("all") {
		filter.Types = board.Endings
	}
	if err := v.by.MustRun(filter.Instrument); err != nil || f.text("person") == "" {
		return filter, cmp.Or(err, f.err())
	}
	personID, err := v.Board.FindLogPerson(v.ctx, v.by.Person, filter.Instrument, f.text("person"))
	filter.Person = personID
	return filter, cmp.Or(err, f.err())
}

func entryCursor(e audit.Entry) string { return strconv.FormatInt(e.ID, 10) }

func logPage(v *visit) (templates.View, error) {
	f := v.query()
	book := templates.Logbook{Everything: f.on("all")}
	filter, err := v.logFilter(f)
	switch {
	case err != nil:
	case book.Everything:
		filter.Limit = pageSize + 1
		book.Entries, err = v.Board.Log(v.ctx, v.by.Person, filter)
		book.Entries, book.Next = cut(book.Entries, pageSize, entryCursor)
	default:
		filter.Limit = storiesPerPage + 1
		book.Stories, err = v.Board.Stories(v.ctx, v.by.Person, filter)
		book.Stories, book.Next = cut(book.Stories, storiesPerPage, func(s board.Story) string { return entryCursor(s.Ending) })
	}
	if err := v.searched(f, err); err != nil {
		return templates.View{}, err
	}
	book.Catalogue, err = v.Board.Instruments(v.ctx)
	return templates.Log(book), err
}

var logColumns = []string{
	"at", "recorded_at", "type", "instrument", "person", "actor", "lease", "text", "details", "story",
}

// logRow is a row of the CSV file. A lease's start can be in two stories: its own, and as the end of the
// one before. story is the lease whose story the row belongs to, or empty in a file of all entries.
type logRow struct {
	audit.Entry
	story id.Lease
}

// logCSV writes all that the page's filters pick, oldest first, a batch at a time.
func logCSV(v *visit) error {
	f := v.query()
	filter, err := v.logFilter(f)
	if err != nil {
		return err
	}
	filter.NewestFirst, filter.Cursor, filter.Limit = false, 0, 200
	// The first batch is read before the file begins, while a filter can still be refused.
	entries, last, err := v.logBatch(filter, f.on("all"))
	if err != nil {
		return err
	}

	sheet.CSV.Begin(v.w, "log", true)
	out, err := sheet.NewWriter(v.w, sheet.CSV, "log", logColumns)
	if err != nil {
		return err
	}
	defer out.Close()
	for {
		for _, e := range entries {
			details, _ := json.Marshal(e.Details)
			at := func(t time.Time) string { return t.In(f.clock.Zone).Format(time.RFC3339) }
			_ = out.Write([]string{
				at(e.At), at(e.RecordedAt), string(e.Type), e.InstrumentName, e.Person.Name, e.Actor.Name, string(e.Lease),
				e.Sentence(f.clock), string(details), string(e.story),
			})
		}
		if last == 0 {
			_ = out.Finish()
			return nil
		}
		filter.Cursor = last
		if entries, last, err = v.logBatch(filter, f.on("all")); err != nil {
			// A file that stops short must not pass for a whole one.
			v.Log.Error("cannot export the log", "error", err)
			panic(http.ErrAbortHandler)
		}
	}
}

// logBatch returns some rows, and the cursor to go on from, which is zero at the end.
func (v *visit) logBatch(filter audit.Filter, everything bool) (rows []logRow, last int64, err error) {
	if everything {
		entries, err := v.Board.Log(v.ctx, v.by.Person, filter)
		for _, entry := range entries {
			rows = append(rows, logRow{Entry: entry})
			last = entry.ID
		}
		return rows, last, err
	}
	stories, err := v.Board.Stories(v.ctx, v.by.Person, filter)
	for _, story := range stories {
		for _, entry := range story.Entries {
			rows = append(rows, logRow{Entry: entry, story: story.Ending.Lease})
		}
		last = story.Ending.ID
	}
	return rows, last, err
}
