package transfer

import (
	"errors"
	"io"
	"net/http"
	"net/url"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/transfer/intake"
)

// ReadFile reads a file that may have room bytes at most, without reading much more than that.
func ReadFile(name string, from io.Reader, room int) (intake.File, error) {
	data, err := io.ReadAll(io.LimitReader(from, int64(room)+1))
	if len(data) > room {
		err = ErrTooLarge
	}
	return intake.File{Name: name, Data: data}, err
}

// Receive returns the files that a request carries, as its whole body or as the parts of a form, and
// that form's other fields.
func Receive(r *http.Request) ([]intake.File, url.Values, error) {
	// The margin is for a form's own lines.
	const most = MaxSize + 1<<20
	if r.ContentLength > most {
		return nil, nil, ErrTooLarge
	}
	r.Body = http.MaxBytesReader(nil, r.Body, most)
	files, fields, err := receive(r)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || errors.Is(err, ErrTooLarge) {
		return nil, nil, ErrTooLarge
	} else if err != nil {
		return nil, nil, refusal.New(refusal.Invalid, "The upload broke off, or cannot be read.")
	}
	return files, fields, nil
}

func receive(r *http.Request) (files []intake.File, fields url.Values, err error) {
	fields = url.Values{}
	parts, err := r.MultipartReader()
	if errors.Is(err, http.ErrNotMultipart) {
		file, err := ReadFile("", r.Body, MaxSize)
		return []intake.File{file}, fields, err
	} else if err != nil {
		return nil, nil, err
	}
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a form that broke off.
			return files, fields, nil
		} else if err != nil {
			return nil, nil, err
		}
		file, err := ReadFile(part.FileName(), part, MaxSize)
		switch {
		case err != nil:
			return nil, nil, err
		case file.Name == "":
			fields.Add(part.FormName(), string(file.Data))
		default:
			files = append(files, file)
		}
	}
}
