package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// rowList is a list that a form edits as rows, whose fields have names such as "recovery[2].timeout".
// A row's index changes when an earlier row is removed, so a version conflict cannot be merged field by
// field: the form shows either all stored rows or all submitted ones.
type rowList struct {
	name, label string
	// descriptions has the text with which a conflict shows each stored row.
	descriptions []string
	// blankCount is the number of rows for adding items, and maxCount the limit on all rows.
	blankCount, maxCount int
}

// listRows returns the stored rows followed by blank ones, at least as many as were submitted. Call it
// before the rows' fields are rendered.
func listRows[Row any](p *Page, list rowList, stored []Row, blank Row) []Row {
	rowCount := len(stored) + list.blankCount
	if p.edit != nil {
		p.edit.lists = append(p.edit.lists, list)
		rowCount = max(rowCount, p.edit.countSubmittedRows(list))
	}
	rows := slices.Clone(stored)
	for len(rows) < min(rowCount, list.maxCount) {
		rows = append(rows, blank)
	}
	return rows
}

func (s *editState) countSubmittedRows(list rowList) int {
	for index := list.maxCount - 1; index >= 0; index-- {
		prefix := fmt.Sprintf("%s[%d].", list.name, index)
		for name := range s.submitted {
			if strings.HasPrefix(name, prefix) {
				return index + 1
			}
		}
	}
	return 0
}

func (l rowList) containsField(name string) bool { return strings.HasPrefix(name, l.name+"[") }

// findList returns the list that contains the named field, or nil.
func (s *editState) findList(name string) *rowList {
	for index := range s.lists {
		if s.lists[index].containsField(name) {
			return &s.lists[index]
		}
	}
	return nil
}

func (s *editState) isListEdited(list rowList) bool {
	for name := range s.baseline {
		if list.containsField(name) && s.isFieldEdited(name) {
			return true
		}
	}
	return false
}

// listRowChanges returns one change for each list whose stored rows differ from the baseline.
func (s *editState) listRowChanges() []storedChange {
	var changes []storedChange
	for _, list := range s.lists {
		isChanged := false
		isOverwritten := false
		for _, field := range s.fields {
			if list.containsField(field.name) {
				isChanged = isChanged || s.isFieldChanged(field)
				isOverwritten = isOverwritten || s.isFieldOverwritten(field)
			}
		}
		if isChanged {
			value := cmp.Or(strings.Join(list.descriptions, "; "), emptyValueLabel)
			changes = append(changes, storedChange{label: list.label, value: value, isOverwritten: isOverwritten})
		}
	}
	return changes
}
