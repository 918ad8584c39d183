package books

import (
	"context"
	"slices"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/postgres"
)

// loadCommitments sets Committed on those of projects that have a budget. It sends no query if none has.
func (b *Books) loadCommitments(ctx context.Context, projects []*billing.Project) error {
	projects = slices.DeleteFunc(projects, func(project *billing.Project) bool { return project.Budget == nil })
	if len(projects) == 0 {
		return nil
	}
	var (
		settings    facility.Facility
		rules       fairuse.Rules
		commitments *billing.Commitments
	)
	err := postgres.Read(ctx, b.Pool, func(batch *postgres.Batch) {
		facility.Load(batch, &settings)
		fairuse.Load(batch, nil, &rules)
		commitments = billing.LoadCommitments(batch, projects)
	})
	if err != nil {
		return err
	}
	commitments.Apply(settings.Clock, rules.BuildPeakLookup(settings.Clock))
	return nil
}
