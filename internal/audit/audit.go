// Package audit is the log of everything that happened. An entry is written in the same transaction
// as its change, and the database refuses to alter or delete it. The inbox is a view of the same
// log: an entry is marked, when written, with whom it should be told to.
package audit

import (
	"time"

	"example.com/leasebook/internal/id"
)

// Type names what happened. The names are part of the API.
type Type string

// The types of entry. wording.go has the sentences for each.
const (
	LeaseStarted         Type = "lease.started"
	LeaseRenewed         Type = "lease.renewed"
	LeaseWarned          Type = "lease.warned"
	LeaseReprieved       Type = "lease.reprieved"
	LeaseReleased        Type = "lease.released"
	LeaseLapsed          Type = "lease.lapsed"
	LeaseNoticeGiven     Type = "lease.notice_given"
	LeaseNoticeWithdrawn Type = "lease.notice_withdrawn"
	LeaseExcused         Type = "lease.excused"
	LeaseForceReleased   Type = "lease.force_released"
	TokenRefused         Type = "token.refused"

	RecoveryStarted   Type = "recovery.started"
	StepWaiting       Type = "recovery.step_waiting"
	StepSent          Type = "recovery.step_sent"
	StepDone          Type = "recovery.step_done"
	StepSkipped       Type = "recovery.step_skipped"
	StepRetried       Type = "recovery.step_retried"
	SampleNoteAdded   Type = "recovery.note_added"
	StepExtended      Type = "recovery.step_extended"
	RecoveryFailed    Type = "recovery.failed"
	RecoveryCompleted Type = "recovery.completed"
	TokenReplaced     Type = "recovery.token_replaced"

	QueueJoined    Type = "queue.joined"
	QueueChanged   Type = "queue.changed"
	QueueLeft      Type = "queue.left"
	QueueGaveUp    Type = "queue.gave_up"
	QueueRemoved   Type = "queue.removed"
	QueueServed    Type = "queue.served"
	OfferMade      Type = "offer.made"
	OfferDeclined  Type = "offer.declined"
	OfferExpired   Type = "offer.expired"
	OfferWithdrawn Type = "offer.withdrawn"

	ReservationCreated     Type = "reservation.created"
	ReservationMoved       Type = "reservation.moved"
	ReservationCancelled   Type = "reservation.cancelled"
	ReservationReady       Type = "reservation.ready"
	ReservationCheckedIn   Type = "reservation.checked_in"
	ReservationCompleted   Type = "reservation.completed"
	ReservationNoShow      Type = "reservation.no_show"
	ReservationUndelivered Type = "reservation.undelivered"
	ReservationInterrupted Type = "reservation.interrupted"
	ReservationBlocked     Type = "reservation.check_in_blocked"
	ApprovalAsked          Type = "reservation.approval_asked"
	ApprovalExtended       Type = "reservation.approval_extended"
	ReservationApproved    Type = "reservation.approved"
	ReservationReminder    Type = "reservation.reminder"
	RuleOverridden         Type = "rule.overridden"

	HoldTaken       Type = "hold.taken"
	HoldReleased    Type = "hold.released"
	HoldExpired     Type = "hold.expired"
	HoldExtended    Type = "hold.extended"
	HoldEnded       Type = "hold.ended"
	WaitlistJoined  Type = "waitlist.joined"
	WaitlistChanged Type = "waitlist.changed"
	WaitlistTurn    Type = "waitlist.turn"
	WaitlistLeft    Type = "waitlist.left"
	WaitlistExpired Type = "waitlist.expired"
	WaitlistRemoved Type = "waitlist.removed"
	AutoBookRefused Type = "waitlist.auto_book_refused"

	OutageAdded     Type = "outage.added"
	OutageRemoved   Type = "outage.removed"
	OutageOver      Type = "outage.over"
	OutOfService    Type = "instrument.out_of_service"
	BackInService   Type = "instrument.back_in_service"
	ServiceStopped  Type = "instrument.service_stopped"
	ServiceResumed  Type = "instrument.service_resumed"
	ProblemReported Type = "problem.reported"
	ProblemResolved Type = "problem.resolved"

	TrainingRequested     Type = "training.requested"
	TrainingDeclined      Type = "training.declined"
	QualificationGranted  Type = "qualification.granted"
	QualificationRevoked  Type = "qualification.revoked"
	QualificationExpiring Type = "qualification.expiring"

	QuestionsOwed     Type = "lease.questions_owed"
	QuestionsAnswered Type = "lease.questions_answered"
	SampleNamed       Type = "lease.sample_named"

	InterlockSaved      Type = "interlock.saved"
	InterlockRemoved    Type = "interlock.removed"
	InterlockOverridden Type = "interlock.overridden"
	InterlockTested     Type = "interlock.tested"
	InterlockFault      Type = "interlock.fault"
	InterlockMended     Type = "interlock.mended"

	StationAdded    Type = "station.added"
	StationEnrolled Type = "station.enrolled"
	StationRevoked  Type = "station.revoked"
	AgentOffline    Type = "agent.offline"
	AgentOnline     Type = "agent.online"
	AgentTrouble    Type = "agent.trouble"
	CardEnrolled    Type = "card.enrolled"
	CardLost        Type = "card.lost"
	CardRemoved     Type = "card.removed"

	RuleSaved   Type = "rule.saved"
	RuleRemoved Type = "rule.removed"
	LabRenamed  Type = "lab.renamed"

	MessageSent    Type = "message.sent"
	MailServerSet  Type = "mail.server_set"
	ResetRequested Type = "person.reset_requested"
	WebhookAdded   Type = "webhook.added"
	WebhookRemoved Type = "webhook.removed"
	WebhookTested  Type = "webhook.tested"
	FeedCreated    Type = "feed.created"
	FeedRevoked    Type = "feed.revoked"

	RateAdded          Type = "rate.added"
	RateEnded          Type = "rate.ended"
	UseRepriced        Type = "reservation.repriced"
	PriceSet           Type = "price.set"
	PriceRemoved       Type = "price.removed"
	PriceGroupSet      Type = "person.price_group_set"
	ProjectAdded       Type = "project.added"
	ProjectChanged     Type = "project.changed"
	MemberAdded        Type = "project.member_added"
	MemberRemoved      Type = "project.member_removed"
	BudgetPassed       Type = "project.budget_passed"
	ChargeAdded        Type = "charge.added"
	ChargeQueried      Type = "charge.queried"
	ChargeAnswered     Type = "charge.answered"
	ChargeAnswerShared Type = "charge.answer_shared"
	FeeCharged         Type = "charge.fee_charged"
	ChargeCorrected    Type = "charge.corrected"
	ChargesMoved       Type = "charge.moved"
	MonthClosed        Type = "month.closed"

	InstrumentAdded   Type = "instrument.added"
	InstrumentChanged Type = "instrument.changed"
	FacilityChanged   Type = "facility.changed"
	FacilityRestored  Type = "facility.restored"

	Imported           Type = "import.finished"
	InstrumentImported Type = "import.instrument"
	PersonImported     Type = "import.person"

	PersonAdded       Type = "person.added"
	PersonChanged     Type = "person.changed"
	PersonDeactivated Type = "person.deactivated"
	PersonReactivated Type = "person.reactivated"
	PersonErased      Type = "person.erased"
	LinkIssued        Type = "person.link_issued"
	PasswordSet       Type = "person.password_set"
	KeyCreated        Type = "key.created"
	KeyRevoked        Type = "key.revoked"

	SignInChanged    Type = "sign_in.changed"
	IdentityJoined   Type = "identity.joined"
	IdentityFollowed Type = "identity.followed"
	IdentityDetached Type = "identity.detached"
	LastAdminKept    Type = "identity.last_admin_kept"
	PasswordRemoved  Type = "person.password_removed"
	NewcomerWaiting  Type = "newcomer.waiting"
	NewcomerApproved Type = "newcomer.approved"
	NewcomerDeclined Type = "newcomer.declined"
)

// Entry is one thing that happened.
type Entry struct {
	Type Type
	// At is when it took effect, which for a deadline is the deadline, however late it was noticed.
	At         time.Time
	Instrument id.Instrument
	// Person is whom it is about. Actor is who did it, and is empty if Leasebook did it by itself.
	Person id.Who
	Actor  id.Who
	// Lease is the lease in whose story it belongs.
	Lease   id.Lease
	Details Details
	// Identifies is whom the details name, if that is not Person. It is not read back.
	Identifies []id.Person

	// These are set on entries read from the log.
	ID             int64
	RecordedAt     time.Time
	InstrumentName string
}

// Details are an entry's particulars. Each type uses a few of them.
type Details struct {
	Sample      string         `json:"sample,omitzero"`
	Token       id.Token       `json:"token,omitzero"`
	Renewal     int            `json:"renewal,omitzero"`
	Unattended  bool           `json:"unattended,omitzero"`
	Cause       string         `json:"cause,omitzero"`
	Reason      string         `json:"reason,omitzero"`
	Note        string         `json:"note,omitzero"`
	Action      string         `json:"action,omitzero"`
	Step        int            `json:"step,omitzero"`
	Name        string         `json:"name,omitzero"`
	Reservation id.Reservation `json:"reservation,omitzero"`
	Project     id.Project     `json:"project,omitzero"`
	Charge      id.Charge      `json:"charge,omitzero"`
	Start       time.Time      `json:"start,omitzero"`
	End         time.Time      `json:"end,omitzero"`
	Until       time.Time      `json:"until,omitzero"`
	// Agent says that the agent on the instrument's PC did it. ExitCode and Output are of its command.
	Agent    bool     `json:"agent,omitzero"`
	ExitCode *int     `json:"exit_code,omitzero"`
	Output   string   `json:"output,omitzero"`
	Answers  []Answer `json:"answers,omitzero"`
	Changes  Changes  `json:"changes,omitzero"`
}

// Answer is what a holder said to one question.
type Answer struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// Change is one setting's old and new value, in words.
type Change struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
}

// Changes lists the settings that an edit changed.
type Changes []Change

// Compare adds a change if from and to differ.
func (c *Changes) Compare(field, from, to string) {
	if from != to {
		*c = append(*c, Change{field, from, to})
	}
}
