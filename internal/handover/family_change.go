package handover

import (
	"bytes"
	"encoding/json"

	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/precondition"
)

// FamilyChange is the result of a command on a reservation and its bundle or series.
type FamilyChange struct {
	// Reservations is the target, followed by the others within the command's reach.
	Reservations []booking.Reservation `json:"reservations"`
	// ChangedCount is the number of Reservations whose state, time, note or split changed.
	ChangedCount int `json:"changed_count"`
	// IsApprovalRequested reports that the command asked staff to approve a new time.
	IsApprovalRequested bool `json:"approval_requested"`
	// Version is the target's version after the command.
	Version precondition.Version `json:"version"`
}

// UnmarshalJSON also accepts a receipt of the first release, which is only the list of reservations.
func (c *FamilyChange) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		type fields FamilyChange
		return json.Unmarshal(data, (*fields)(c))
	}
	if err := json.Unmarshal(data, &c.Reservations); err != nil {
		return err
	}
	c.ChangedCount = len(c.Reservations)
	return nil
}

// applyToFamily runs command, settles the round, and reports what the command changed.
func (r *round) applyToFamily(viewer Eyes, family []*booking.Reservation, command familyCommand) (FamilyChange, error) {
	before := make([]booking.Reservation, len(family))
	versions := make([]precondition.Version, len(family))
	for index, member := range family {
		before[index] = *member
		versions[index] = r.computeReservationVersion(member)
	}
	if err := command(r, family); err != nil {
		return FamilyChange{}, err
	}

	var result FamilyChange
	for index, member := range family {
		if member.State != before[index].State || r.computeReservationVersion(member) != versions[index] {
			result.ChangedCount++
		}
		if member.State == booking.Pending && !member.Equal(before[index].Span) {
			result.IsApprovalRequested = true
		}
	}
	r.settle()
	for _, member := range family {
		result.Reservations = append(result.Reservations, viewer.Reservation(*member))
	}
	result.Version = r.computeReservationVersion(family[0])
	return result, nil
}
