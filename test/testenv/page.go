package testenv

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Page is an answer to a browser.
type Page struct {
	*Response
	// Text is what can be read on it, and Links the addresses on this site that it leads to.
	Text  string
	Links []string
	// Cookies were set by the redirects that led here.
	Cookies []*http.Cookie

	browser *Browser
	forms   []*Form
}

// Form is a form as it stands on a page.
type Form struct {
	// Values is what it would send untouched, and Invalid the fields that are marked as wrong.
	Values  url.Values
	Invalid []string

	action string
	names  []string
	// confirmation is the value of the button that confirms, on a confirmation page.
	confirmation string
}

// ExpectStatus ends the test unless the page has a status.
func (p *Page) ExpectStatus(status int) *Page {
	p.t.Helper()
	if p.Status != status {
		p.t.Fatalf("%s answered %d, want %d: %.2500s", p.requestLine, p.Status, status, p.Text)
	}
	return p
}

// ExpectText fails the test unless each text can be read on the page.
func (p *Page) ExpectText(texts ...string) *Page {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.Text, text) {
			p.t.Errorf("%s does not say %q: %.2500s", p.requestLine, text, p.Text)
		}
	}
	return p
}

// GetForm returns the first form whose action ends with a text.
func (p *Page) GetForm(action string) *Form {
	p.t.Helper()
	i := slices.IndexFunc(p.forms, func(f *Form) bool { return strings.HasSuffix(f.action, action) })
	if i < 0 {
		p.t.Fatalf("%s has no form for %s: %.2500s", p.requestLine, action, p.Text)
	}
	return p.forms[i]
}

// Submit sends a Form, with some names and values filled in. Each name must be that of one of its
// fields or buttons, so a template cannot drift from its handler unseen.
func (p *Page) Submit(action string, pairs ...string) *Page {
	p.t.Helper()
	form := p.GetForm(action)
	values := maps.Clone(form.Values)
	for pair := range slices.Chunk(pairs, 2) {
		if !slices.Contains(form.names, pair[0]) {
			p.t.Fatalf("the form for %s has no %s, only %v", form.action, pair[0], form.names)
		}
		values.Set(pair[0], pair[1])
	}
	return p.browser.Post(form.action, values)
}

// Confirm presses the button that confirms. It ends the test unless this is a confirmation page.
func (p *Page) Confirm() *Page {
	p.t.Helper()
	for _, form := range p.forms {
		if form.confirmation != "" {
			return p.Submit(form.action, "_confirmation", form.confirmation)
		}
	}
	p.t.Fatalf("%s is not a confirmation page: %.2500s", p.requestLine, p.Text)
	return nil
}

// read takes the page apart. The templates close every element, so a lenient XML reader will do.
func (p *Page) read() {
	if p.Text = p.Body; !strings.HasPrefix(p.Header.Get("Content-Type"), "text/html") {
		return
	}
	decoder := xml.NewDecoder(strings.NewReader(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, p.Body)))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	var text strings.Builder
	form, field := &Form{Values: url.Values{}}, ""
	for {
		token, err := decoder.RawToken()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				p.t.Errorf("%s cannot be read: %v", p.requestLine, err)
			}
			p.Text = strings.Join(strings.Fields(text.String()), " ")
			return
		}
		switch token := token.(type) {
		case xml.CharData:
			if text.Write(token); field != "" && form.Values.Has(field) && form.Values.Get(field) == textarea {
				form.Values.Set(field, string(token))
			}
		case xml.EndElement:
			if token.Name.Local == "textarea" && form.Values.Get(field) == textarea {
				form.Values.Set(field, "")
			} else if token.Name.Local == "form" {
				form = &Form{Values: url.Values{}}
			}
		case xml.StartElement:
			attr := map[string]string{}
			for _, a := range token.Attr {
				attr[a.Name.Local] = a.Value
			}
			switch tag := token.Name.Local; {
			case tag == "a" && (strings.HasPrefix(attr["href"], "/") || strings.HasPrefix(attr["href"], "?")):
				if link, err := p.URL.Parse(attr["href"]); err == nil {
					p.Links = append(p.Links, link.RequestURI())
				}
			case tag == "form" && attr["method"] == "post":
				form = &Form{action: attr["action"], Values: url.Values{}}
				p.forms = append(p.forms, form)
			case tag == "option" && field != "" && (attr["selected"] != "" || !form.Values.Has(field)):
				form.Values.Set(field, attr["value"])
			case attr["name"] != "":
				field = attr["name"]
				form.add(tag, attr)
			case tag == "datalist":
				field = ""
			}
		}
	}
}

// textarea stands for a textarea's value until its text has been read.
const textarea = "\x00"

func (f *Form) add(tag string, attr map[string]string) {
	name := attr["name"]
	if f.names = append(f.names, name); attr["aria-invalid"] == "true" {
		f.Invalid = append(f.Invalid, name)
	}
	if name == "_confirmation" {
		f.confirmation = attr["value"]
	}
	switch choice := attr["type"] == "checkbox" || attr["type"] == "radio"; {
	case attr["disabled"] != "":
	case tag == "textarea":
		f.Values.Set(name, textarea)
	case tag == "input" && !choice:
		f.Values.Add(name, attr["value"])
	case tag == "input" && attr["checked"] != "":
		f.Values.Add(name, cmp.Or(attr["value"], "on"))
	}
}
