package web

import (
	"errors"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/templates"
)

func invitePage(v *visit) (templates.View, error) {
	labs, labsErr := v.Directory.Labs(v.ctx, v.by.Person)
	catalogue, catalogueErr := v.Board.Instruments(v.ctx)
	projects, projectsErr := v.Books.Chargeable(v.ctx, v.by.Person)
	mailing, mailErr := v.Office.Running(v.ctx)
	guide, guideErr := v.Board.Guide(v.ctx, v.by.Person)
	projects = slices.DeleteFunc(projects, func(p billing.ProjectName) bool { return p.Over(v.page.Clock) })
	return templates.Invite(templates.Inviting{Labs: labs, Catalogue: catalogue, Projects: projects, Mailing: mailing, Origin: v.URL(v.r, ""), Guide: guide}),
		errors.Join(labsErr, catalogueErr, projectsErr, mailErr, guideErr)
}

// invite also qualifies the people and adds them to a project. Those are changes of their own, so if
// one is refused the accounts stay, and sending the form again finishes the job.
func invite(v *visit, f *form) (outcome, error) {
	invited, err := v.Directory.InviteAll(v.ctx, v.by.Person, f.Get("people"), account.Role(f.Get("role")), f.Get("lab"))
	for i := 0; i < len(invited) && err == nil; i++ {
		if in := invited[i]; in.Link != "" {
			err = v.equip(in.Person.ID, id.Project(f.Get("project")), all[id.Instrument](f, "trained"))
		}
	}
	return outcome{to: "/admin/people/invite", back: &templates.Attempt{Invited: invited}}, err
}

func (v *visit) equip(who id.Person, project id.Project, trained []id.Instrument) error {
	for _, slug := range trained {
		if err := v.Desk.QualifyIfUnqualified(v.ctx, v.by, slug, who); err != nil {
			return err
		}
	}
	if project == "" {
		return nil
	}
	return v.Books.SetMember(v.ctx, v.by, project, who, true)
}
