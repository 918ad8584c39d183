package templates

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"net/url"
	"slices"
	"strings"

	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// The names of an editForm's hidden fields.
const (
	VersionField = "_version"
	// baselineField has a hash of each field's stored value at the time that the form was rendered.
	// Comparing it with the submitted and the current values shows who changed which field.
	baselineField = "_baseline"
)

// emptyValueLabel stands for an empty value in the list of changes.
const emptyValueLabel = "(empty)"

// editState records the stored values of an editForm's fields as they are rendered. Its methods
// accept a nil receiver, which stands for any other form.
type editState struct {
	version precondition.Version
	// submitted is nil unless this form was submitted and is being shown again.
	submitted url.Values
	// baseline maps a field's name to the hash of its value when the person opened the form.
	baseline   url.Values
	isConflict bool
	fields     []*storedField
	lists      []rowList
}

type storedField struct {
	name, label string
	values      []string
	// options has the labels of the values, for a field with fixed choices.
	options []option
}

// storedChange is a field whose stored value differs from the baseline.
type storedChange struct {
	label, value string
	// isOverwritten reports that the person also edited the field, to a different value.
	isOverwritten bool
}

func newEditState(p *Page, version precondition.Version) *editState {
	state := &editState{version: version}
	if p.tried() {
		state.submitted = p.Attempt.Values
		// A malformed pair is left out, and its field then counts as edited.
		state.baseline, _ = url.ParseQuery(state.submitted.Get(baselineField))
		state.isConflict = p.Attempt.Refusal != nil && p.Attempt.Refusal.Code == refusal.VersionConflict
	}
	return state
}

func (s *editState) hasConflict() bool { return s != nil && s.isConflict }

func (s *editState) getField(name string) *storedField {
	for _, field := range s.fields {
		if field.name == name {
			return field
		}
	}
	field := &storedField{name: name, label: refusal.Label(name)}
	s.fields = append(s.fields, field)
	return field
}

// recordValue records value as stored in the named field if isStored is true, and the field in any case.
func (s *editState) recordValue(name, value string, isStored bool) {
	if s == nil {
		return
	}
	field := s.getField(name)
	if isStored && !slices.Contains(field.values, value) {
		field.values = append(field.values, value)
	}
}

// recordLabels records how a conflict names the field and its values.
func (s *editState) recordLabels(name, label string, options ...option) {
	if s == nil {
		return
	}
	field := s.getField(name)
	field.label = label
	field.options = append(field.options, options...)
}

// prefersStored reports whether the named field shows its stored value in place of the submitted one.
func (s *editState) prefersStored(name string) bool {
	if !s.hasConflict() {
		return false
	}
	if list := s.findList(name); list != nil {
		return !s.isListEdited(*list)
	}
	return !s.isFieldEdited(name)
}

// isFieldEdited reports whether the submitted value of the named field differs from the baseline.
func (s *editState) isFieldEdited(name string) bool {
	return s.baseline.Get(name) != hashValues(s.submitted[name])
}

// isFieldChanged reports whether the stored value of field differs from the baseline.
func (s *editState) isFieldChanged(field *storedField) bool {
	return s.baseline.Get(field.name) != hashValues(field.values)
}

// isFieldOverwritten reports whether saving the form as it is shown would replace field's stored value.
func (s *editState) isFieldOverwritten(field *storedField) bool {
	return !s.prefersStored(field.name) && hashValues(field.values) != hashValues(s.submitted[field.name])
}

// keepsSubmittedVersion reports whether the form is shown again for a reason other than a conflict.
// The person has then seen no newer values, so the version and the baseline must not advance.
func (s *editState) keepsSubmittedVersion() bool { return s.submitted != nil && !s.isConflict }

func (s *editState) getVersion() precondition.Version {
	if s.keepsSubmittedVersion() {
		return precondition.Version(s.submitted.Get(VersionField))
	}
	return s.version
}

func (s *editState) encodeBaseline() string {
	if s.keepsSubmittedVersion() {
		return s.submitted.Get(baselineField)
	}
	baseline := url.Values{}
	for _, field := range s.fields {
		baseline.Set(field.name, hashValues(field.values))
	}
	return baseline.Encode()
}

func (s *editState) listChanges() []storedChange {
	var changes []storedChange
	for _, field := range s.fields {
		if !s.isFieldChanged(field) || s.findList(field.name) != nil {
			continue
		}
		changes = append(changes, storedChange{
			label:         field.label,
			value:         field.formatValues(),
			isOverwritten: s.isFieldOverwritten(field),
		})
	}
	return append(changes, s.listRowChanges()...)
}

func (f *storedField) formatValues() string {
	values := f.values
	if len(values) == 0 {
		values = []string{""}
	}
	labels := make([]string, len(values))
	for index, value := range values {
		labels[index] = cmp.Or(value, emptyValueLabel)
		for _, option := range f.options {
			if option.value == value {
				labels[index] = option.label
			}
		}
	}
	return strings.Join(labels, ", ")
}

// hashValues returns the same hash for a field's stored values and for those that a browser submits
// for it unedited, where line breaks are CRLF. No values hash to the empty string.
func hashValues(values []string) string {
	joined := strings.ReplaceAll(strings.Join(slices.Sorted(slices.Values(values)), "\x00"), "\r\n", "\n")
	if joined == "" {
		return ""
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(joined))
	return fmt.Sprintf("%x", hash.Sum32())
}
