package billing

import (
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// CopySplitToEnded queues a statement that gives target, a use that has ended, the split of source.
func CopySplitToEnded(b *postgres.Batch, source, target id.Use) {
	b.Queue(`insert into share (use_id, position, project_id, percent, ended)
		select $2, position, project_id, percent, true from share where use_id = $1`, source, target)
}
