// Package templates is the HTML. Its components render what the read models give them, and decide
// nothing. Every task is a plain form; the scripts in package static only add to them.
package templates

import (
	"bytes"
	"context"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Page is one rendering of a page: who asks, and what they have just tried.
type Page struct {
	board.Arrival
	// Unread is the viewer's newest unread notices, newest first.
	Unread []audit.Entry
	// URL is where the page can be read again.
	URL *url.URL
	// Key is the idempotency key of the page's forms.
	Key   string
	Flash string
	// Demo lists who can sign in with one click. It is empty outside the demo.
	Demo     []account.Person
	Showroom *Showroom
	// Partial leaves out the shell, for a page that reads itself again.
	Partial bool
	// Preview has the unsubmitted values of the fields on which the rest of a partial page depends.
	Preview url.Values
	Attempt Attempt
	// Till is nil unless the facility has rates and the view shows prices.
	Till *books.Till

	// form is the action of the form being rendered.
	form string
	// edit is nil unless that form is an editForm.
	edit *editState
	// subject is what the controls being rendered act on.
	subject string
	// shown has the fields whose violations are on the page, and "" once the rest are too.
	shown []string
}

// Attempt is a form that was sent and comes back: refused, previewed, or with a secret to show once.
type Attempt struct {
	Action  string
	Values  url.Values
	Refusal *refusal.Refusal

	Nearest     [][]handover.Part
	Occurrences []handover.Occurrence
	Secret      Secret
	// Invited has links that are shown this once too.
	Invited []account.Invitation
}

// Secret is a link or a key, which is shown this once.
type Secret struct {
	Title string `json:"title"`
	Help  string `json:"help"`
	Value string `json:"value"`
}

// View is a page's content, and how the shell frames it.
type View struct {
	Title string
	// Place is the entry in the navigation, or the section of Manage, under which it belongs.
	Place string
	// Owner is whose lease or reservation it shows. It is under Mine only for them.
	Owner id.Person
	// Live lists what it is read again for: changes to instruments, by slug or "*" for all, and "@"
	// for what concerns the viewer. Push is nil unless that is less than all that it shows.
	Live string
	Push *Push
	// Prices lists the instruments on which it tells the viewer what time would cost.
	Prices  []id.Instrument
	Width   width
	Scripts []string
	Content templ.Component
}

type width string

const (
	narrow width = "narrow"
	screen width = "screen"
	gate   width = "gate"
)

type pageKey struct{}

func page(ctx context.Context) *Page           { return ctx.Value(pageKey{}).(*Page) }
func clock(ctx context.Context) timeline.Clock { return page(ctx).Clock }
func viewer(ctx context.Context) account.Person {
	return page(ctx).Viewer
}

// Render writes the whole page. The content is rendered first, so that the shell can show any
// refusal whose form is no longer on it.
func (p *Page) Render(ctx context.Context, w io.Writer, view View) error {
	ctx = context.WithValue(ctx, pageKey{}, p)
	if p.Partial {
		return content(view).Render(ctx, w)
	}
	main := templ.GetBuffer()
	defer templ.ReleaseBuffer(main)
	if err := content(view).Render(ctx, main); err != nil {
		return err
	}
	return shell(view, rendered{main}).Render(ctx, w)
}

// RenderBell writes the inbox's bell alone.
func (p *Page) RenderBell(ctx context.Context, w io.Writer) error {
	return p.RenderPart(ctx, w, bell())
}

// RenderPart writes a part of a page alone.
func (p *Page) RenderPart(ctx context.Context, w io.Writer, part templ.Component) error {
	return part.Render(context.WithValue(ctx, pageKey{}, p), w)
}

type rendered struct{ *bytes.Buffer }

func (r rendered) Render(_ context.Context, w io.Writer) error {
	_, err := r.WriteTo(w)
	return err
}

// tried reports whether the form being rendered is the one that was sent.
func (p *Page) tried() bool { return p.form != "" && p.form == p.Attempt.Action }

// value returns what was typed into a field of this form, or else its own value.
func (p *Page) value(name, own string) string {
	p.edit.recordValue(name, own, true)
	if p.tried() && !p.edit.prefersStored(name) {
		return p.Attempt.Values.Get(name)
	}
	return own
}

// checked is value for one of a field's choices.
func (p *Page) checked(name, choice string, own bool) bool {
	p.edit.recordValue(name, choice, own)
	if p.tried() && !p.edit.prefersStored(name) {
		return slices.Contains(p.Attempt.Values[name], choice)
	}
	return own
}

// violations returns what is wrong with the fields of this form that match, and notes it as shown.
func (p *Page) violations(match func(field string) bool) (details []string) {
	if !p.tried() || p.Attempt.Refusal == nil {
		return nil
	}
	for _, v := range p.Attempt.Refusal.Violations {
		if match(v.Field) {
			details, p.shown = append(details, v.Detail), append(p.shown, v.Field)
		}
	}
	return details
}

func (p *Page) errorsOf(name string) []string {
	return p.violations(func(field string) bool { return field == name })
}

// unplaced returns what is wrong with this form and is not yet shown beside a field.
func (p *Page) unplaced() []string {
	if !p.tried() || p.Attempt.Refusal == nil {
		return nil
	}
	placed := slices.Clone(p.shown)
	details := p.violations(func(field string) bool { return !slices.Contains(placed, field) })
	if p.shown = append(p.shown, ""); len(p.Attempt.Refusal.Violations) == 0 {
		return []string{p.Attempt.Refusal.Detail}
	}
	return details
}

// wrong reports whether the form that was sent has a violation in a field with a prefix.
func (p *Page) wrong(prefix string) bool {
	return p.Attempt.Refusal != nil &&
		slices.ContainsFunc(p.Attempt.Refusal.Violations, func(v refusal.Violation) bool { return strings.HasPrefix(v.Field, prefix) })
}

var notInID = strings.NewReplacer("/", "-", "[", "-", "]", "", ".", "-", " ", "-")

// id returns an element's identifier, unique to a field of this form.
func (p *Page) id(name string) string { return "f" + notInID.Replace(p.form+"/"+name) }

// spoken returns a control's name for a screen reader, which meets it away from the row that it is in.
func spoken(ctx context.Context, label string) string {
	if subject := page(ctx).subject; subject != "" {
		return label + ": " + subject
	}
	return label
}

// with returns the address of the page's first page with one parameter set, unless value is empty,
// and others dropped.
func (p *Page) with(name, value string, drop ...string) string {
	query := p.URL.Query()
	for _, dropped := range append(drop, name, "after") {
		query.Del(dropped)
	}
	if value != "" {
		query.Set(name, value)
	}
	return strings.TrimSuffix(p.URL.Path+"?"+query.Encode(), "?")
}
