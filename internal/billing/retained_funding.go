package billing

import (
	"fmt"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/timeline"
)

// UsePredicate selects a lease or reservation by its owner and its start.
type UsePredicate func(personID id.Person, start time.Time) bool

// ListRetainedFunding describes the uses that stay on project although a change excludes them from it.
// The Repricing must have the scope SelectProjectUses(project.ID).
func (r *Repricing) ListRetainedFunding(
	clock timeline.Clock, project Project, isExcluded UsePredicate,
) []precondition.Effect {
	var effects []precondition.Effect
	for _, use := range r.records.listCommitments(clock.Now) {
		if !use.item.hasPayer(project.ID) || !isExcluded(use.personID, use.span.Start) {
			continue
		}
		effects = append(effects, precondition.Effect{
			Kind: use.getEffectKind(),
			Description: fmt.Sprintf("“%s” still pays for %s’s %s, %s, unless it is cancelled or given another payer.",
				project.Name, r.personNames[use.personID], r.formatSubject(use), clock.Between(use.span)),
			Key: "funding " + string(use.id),
		})
	}
	return effects
}

func (item Item) hasPayer(projectID id.Project) bool {
	for _, segment := range item.listSegments() {
		for _, share := range segment.split {
			if share.Project == projectID {
				return true
			}
		}
	}
	return false
}
