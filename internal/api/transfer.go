package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/sheet"
	"example.com/leasebook/internal/transfer"
	"example.com/leasebook/internal/transfer/intake"
)

// ImportReport is what an import did or, in a dry run, would do.
type ImportReport transfer.Report

type importRequest struct {
	Kind         transfer.Kind    `path:"kind" enum:"instruments,people,qualifications,reservations,nemo"`
	DryRun       bool             `query:"dry_run" doc:"Report what would be done, and change nothing."`
	Dates        intake.DateOrder `query:"dates" enum:"dmy,mdy" doc:"How to read 03/04/2027, where the file does not show it."`
	Zone         string           `query:"zone" doc:"The zone of times that name none, if not the facility's."`
	Instrument   string           `query:"instrument" doc:"The instrument of reservations that name none."`
	Owner        string           `query:"owner" doc:"The address of the owner of reservations that name none."`
	Until        string           `query:"until" doc:"The last day of series that never end."`
	SkipOverlaps bool             `query:"skip_overlaps" doc:"Leave out reservations that overlap something, instead of refusing the file."`
}

type exportRequest struct {
	Kind   transfer.Kind `path:"kind" enum:"instruments,people,qualifications,reservations"`
	Format sheet.Format  `query:"format" enum:"csv,xlsx" default:"csv"`
}

func (r routes) transfer() {
	importing := op{"import", http.MethodPost, "/import/{kind}", "Import a file, all or nothing (admin)"}
	exporting := op{"export", http.MethodGet, "/export/{kind}", "Export a table (admin)"}
	answer(r, importing, r.importFiles)
	register(r, exporting, http.StatusOK, r.export)

	// These bodies are files, which the handlers read and write for themselves.
	file := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	form := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{"files": {Type: huma.TypeArray, Items: file.Schema}}}
	paths := r.huma.OpenAPI().Paths
	paths[importing.path].Post.RequestBody = &huma.RequestBody{
		Required: true, Description: "A CSV, xlsx or iCalendar file, or NEMO's JSON files as the parts of a form.",
		Content: map[string]*huma.MediaType{"application/octet-stream": file, "multipart/form-data": {Schema: form}},
	}
	paths[exporting.path].Get.Responses["200"].Content = map[string]*huma.MediaType{sheet.CSV.MediaType(): file, sheet.XLSX.MediaType(): file}
}

func (r routes) importFiles(ctx context.Context, by account.Caller, in *importRequest) (ImportReport, error) {
	// Nobody else gets so large a body read.
	if err := by.MustBeAdmin(); err != nil {
		return ImportReport{}, err
	}
	files, _, err := transfer.Receive(callOf(ctx).request)
	if err != nil {
		return ImportReport{}, err
	}
	report, err := r.Transfers.Import(ctx, by.Person, transfer.Request{Kind: in.Kind, Files: files, Options: transfer.Options{
		DryRun: in.DryRun, Dates: in.Dates, Zone: in.Zone, Instrument: in.Instrument, Owner: in.Owner, Until: in.Until, SkipOverlaps: in.SkipOverlaps,
	}})
	return ImportReport(report), cmp.Or(err, report.Err())
}

func (r routes) export(ctx context.Context, by account.Caller, in *exportRequest) (*huma.StreamResponse, error) {
	export, err := r.Transfers.Export(ctx, by.Person, in.Kind, in.Format)
	if err != nil {
		return nil, err
	}
	download, err := export.PrepareDownload(ctx)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(out huma.Context) {
		_, w := humachi.Unwrap(out)
		download.Send(w, r.Log, false)
	}}, nil
}
