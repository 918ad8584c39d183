package web

import (
	"net/http"
	"net/url"
	"time"

	"example.com/leasebook/internal/sheet"
	"example.com/leasebook/internal/transfer"
	"example.com/leasebook/internal/transfer/intake"
	"example.com/leasebook/templates"
)

// uploadTime is how long a slow connection gets to send its files.
const uploadTime = 10 * time.Minute

func transferPage(*visit) (templates.View, error) { return templates.Transfer(), nil }

// upload takes the files out of its form, and then treats the rest as any other.
func upload(v *visit) error {
	_ = http.NewResponseController(v.w).SetReadDeadline(time.Now().Add(uploadTime))
	files, fields, refused := transfer.Receive(v.r)
	v.r.PostForm = url.Values{"_page": {v.r.URL.Path}, "kind": {fields.Get("kind")}}
	return do(func(v *visit, f *form) (outcome, error) {
		if refused != nil {
			return outcome{}, refused
		}
		added, err := v.Uploads.Add(v.ctx, v.by.Person, transfer.Kind(f.Get("kind")), files)
		return outcome{to: templates.UploadURL(added)}, err
	}).serve(v)
}

func uploadPage(v *visit) (templates.View, error) {
	u, err := v.Uploads.Get(v.ctx, v.by.Person, param[transfer.UploadID](v, "id"))
	if err != nil {
		return templates.View{}, err
	}
	if u.Running() {
		// This shows progress with scripts off too.
		v.w.Header().Set("Refresh", "1")
	}
	catalogue, err := v.Board.Instruments(v.ctx)
	return templates.Upload(u, catalogue), err
}

func checkUpload(v *visit, f *form) (outcome, error) { return v.runUpload(f, true) }

func importUpload(v *visit, f *form) (outcome, error) { return v.runUpload(f, false) }

func (v *visit) runUpload(f *form, dryRun bool) (outcome, error) {
	which := param[transfer.UploadID](v, "id")
	return outcome{to: templates.UploadURL(which)}, v.Uploads.Run(v.ctx, v.by.Person, which, transfer.Options{
		DryRun: dryRun, Dates: intake.DateOrder(f.Get("dates")), Zone: f.text("zone"), Instrument: f.text("instrument"),
		Owner: f.text("owner"), Until: f.text("until"), SkipOverlaps: f.on("skip_overlaps"),
	})
}

func export(v *visit) error {
	table, err := v.Transfers.Export(v.ctx, v.by.Person, param[transfer.Kind](v, "kind"), param[sheet.Format](v, "format"))
	if err != nil {
		return err
	}
	download, err := table.PrepareDownload(v.ctx)
	if err != nil {
		return err
	}
	download.Send(v.w, v.Log, true)
	return nil
}
