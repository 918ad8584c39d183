package sso

import "example.com/leasebook/internal/precondition"

// Section is the part of Settings that a version covers. Each form edits one section, so that saving
// one form causes no conflict in the others.
type Section int

// The sections.
const (
	AllSections Section = iota
	RulesSection
	OIDCSection
	LDAPSection
)

// ComputeVersion returns the version of a section. The secrets have no JSON encoding, so it omits them.
func (s Settings) ComputeVersion(section Section) precondition.Version {
	switch section {
	case RulesSection:
		return precondition.VersionOf(Settings{Newcomers: s.Newcomers, Hours: s.Hours})
	case OIDCSection:
		return precondition.VersionOf(s.OIDC)
	case LDAPSection:
		return precondition.VersionOf(s.LDAP)
	default:
		return precondition.VersionOf(s)
	}
}
