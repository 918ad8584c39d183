package billing

import (
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

var splitShares = postgres.Query[Share]{
	Select: "select project_id, percent from share",
	Fields: func(s *Share) []any { return []any{&s.Project, &s.Percent} },
}

// LoadSplit queues a query for the projects that pay for a use that has not been charged yet.
func LoadSplit(b *postgres.Batch, use id.Use, split *Split) {
	splitShares.Queue(b, postgres.Into((*[]Share)(split)), "where use_id = $1 order by position", use)
}
