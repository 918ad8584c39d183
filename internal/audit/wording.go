package audit

import (
	"maps"
	"slices"
)

// wording is how a type of entry reads. An entry goes to the inbox of the person it is about if it
// has a person sentence, and to all staff if it has a staff sentence. A part in [brackets] is left
// out when the value in it is empty.
type wording struct{ log, person, staff string }

var wordings = map[Type]wording{
	LeaseStarted: {log: "{person} started a lease until {until}[ with sample “{sample}”][, {unattended}]."},
	LeaseRenewed: {log: "{actor} renewed until {until}."},
	LeaseWarned: {
		log:    "{person} was warned that the lease expires at {until}.",
		person: "Your lease on {instrument} expires at {until}. Renew it or finish.",
	},
	LeaseReprieved: {log: "Leasebook was unavailable when the lease would have lapsed, so its grace runs to {until}."},
	LeaseReleased:  {log: "{person} finished."},
	LeaseLapsed: {
		log:    "The lease lapsed: {person} did not renew or finish.",
		person: "Your lease on {instrument} lapsed.[ Your sample “{sample}” is logged.]",
	},
	LeaseNoticeGiven: {
		log: "{actor} gave {person} notice of a force-release at {until}: {reason}",
		person: "{actor} will end your lease on {instrument} at {until}" +
			"[, unless it has lapsed by then. It expires at {expiry}. The reason]: {reason}",
	},
	LeaseNoticeWithdrawn: {
		log:    "{actor} withdrew the notice of a force-release.",
		person: "{actor} withdrew the notice: your lease on {instrument} runs until {until}.",
	},
	LeaseExcused: {log: "{actor} recorded that the instrument had not worked since {start}, so that time is not charged."},
	LeaseForceReleased: {
		log:    "{actor} force-released {person}’s lease: {reason}",
		person: "{actor} ended your lease on {instrument}: {reason}",
	},
	TokenRefused: {log: "{actor} tried to {action}[ {target}] with a stale token, and was refused."},

	RecoveryStarted: {log: "Recovery began and logged the outgoing holder, {person}[, and sample “{sample}”]."},
	TokenReplaced:   {log: "The recovery got a new token, since the facility was restored from a backup."},
	StepWaiting: {
		log:   "Step {step} was put to staff, due by {until}: {name}",
		staff: "{instrument} needs staff by {until}: {name}",
	},
	StepSent: {log: "Step {step} was put to the agent, due by {until}: {name}"},
	StepDone: {
		log:    "{actor} did step {step}: {name}[ — “{note}”]",
		person: "After your lease on {instrument}, {actor} did this: {name}[ — “{note}”]",
	},
	SampleNoteAdded: {
		log:    "{actor} noted where the sample is: “{note}”",
		person: "After your lease on {instrument}, {actor} noted where your sample is[: “{note}”].",
	},
	StepSkipped: {log: "{actor} skipped step {step} ({name}): {reason}"},
	StepRetried: {log: "{actor} reopened step {step}, due by {until}: {name}"},
	RecoveryFailed: {
		log:   "Step {step} ({name}) failed and blocked the instrument: {reason}",
		staff: "{instrument} is blocked. Step {step} ({name}) failed: {reason}",
	},
	StepExtended:      {log: "Leasebook was unavailable, so step {step} is now due by {until}: {name}"},
	RecoveryCompleted: {log: "Recovery was complete."},

	QueueJoined:  {log: "{person} joined the queue."},
	QueueChanged: {log: "{person} changed their queue entry, which now waits until {until}."},
	QueueLeft:    {log: "{person} left the queue."},
	QueueGaveUp: {
		log:    "{person}’s wait reached its limit and left the queue.",
		person: "Your turn on {instrument} did not come in time, so you have left the queue.",
	},
	QueueRemoved: {
		log:    "{actor} removed {person} from the queue: {reason}",
		person: "{actor} removed you from the queue for {instrument}: {reason}",
	},
	QueueServed: {log: "{person} took their turn."},
	OfferMade: {
		log:    "{person} was offered the instrument until {until}.",
		person: "It is your turn on {instrument}. Accept by {until}.",
	},
	OfferDeclined: {log: "{person} declined the offer."},
	OfferExpired: {
		log:    "{person}’s offer ran out.",
		person: "Your offer of {instrument} ran out, so you have left the queue.",
	},
	OfferWithdrawn: {
		log:    "{person}’s offer was withdrawn: {reason}",
		person: "Your offer of {instrument} was withdrawn, and you keep your place: {reason}",
	},

	ReservationCreated: {
		log:    "{actor} reserved {span}[ for {other}].",
		person: "{actor} reserved {instrument} for you, {span}.",
	},
	ReservationMoved: {
		log:    "{actor} moved {person}’s reservation to {span}.",
		person: "{actor} moved your reservation of {instrument} to {span}.",
	},
	ReservationCancelled: {
		log:    "{actor} cancelled {person}’s reservation, {span}[: {reason}]",
		person: "{actor} cancelled your reservation of {instrument}, {span}[: {reason}]",
	},
	ApprovalExtended: {log: "Leasebook was unavailable, so {person}’s request for {span} now awaits approval until {until}."},
	HoldExtended:     {log: "Leasebook was unavailable, so {person}’s hold on {span} now lasts until {until}."},
	ReservationReady: {
		log:    "{person}’s reservation was ready, with check-in by {until}.",
		person: "{instrument} is ready for you. Check in by {until}.",
	},
	ReservationCheckedIn: {log: "{person} checked in to their reservation, {span}."},
	ReservationCompleted: {log: "{person}’s reservation was over, {span}."},
	ReservationNoShow: {
		log:    "{person} did not check in, and the reservation was freed.",
		person: "You did not check in to {instrument}, so your reservation was freed.",
	},
	ReservationUndelivered: {
		log:    "The instrument was not ready in time for {person}’s reservation, {span}.",
		person: "{instrument} was not ready in time for your reservation, {span}. It does not count as a no-show.",
	},
	ReservationInterrupted: {
		log: "{person}’s reservation was interrupted, and the rest stayed theirs, {span}.",
		person: "The rest of your reservation of {instrument} stays yours, {span}. " +
			"Check in again when it is back in service. If you do not, the rest costs nothing.",
	},
	ReservationBlocked: {
		log: "{person} could not check in to their reservation, {span}, unless qualified by {until}.",
		person: "You cannot check in to your reservation of {instrument}, {span}, without a current qualification. " +
			"Unless staff qualify you by {until}, it is cancelled with no fee.",
	},
	ApprovalAsked: {
		log:   "{person}’s reservation, {span}, awaited approval by {until}.",
		staff: "{person} asks for {instrument}, {span}. Approve or decline by {until}.",
	},
	ReservationApproved: {
		log:    "{actor} approved {person}’s reservation, {span}.",
		person: "{actor} approved your reservation of {instrument}, {span}.",
	},
	ReservationReminder: {
		log:    "{person} was reminded of their reservation, {span}.",
		person: "You have {instrument} reserved, {span}. If you do not need it, cancel, so that somebody else can have it.",
	},
	RuleOverridden: {log: "{actor} overrode the rules for {person}’s reservation, {span}: {reason} ({note})"},

	HoldTaken:    {log: "{person} held {span} until {until}."},
	HoldReleased: {log: "{person}’s hold on {span} was given up or used."},
	HoldExpired:  {log: "{person}’s hold on {span} ran out."},
	HoldEnded: {
		log:    "{actor} ended {person}’s hold on {span}: {reason}",
		person: "{actor} ended your hold on {instrument}, {span}: {reason}",
	},
	WaitlistJoined: {
		log:    "{actor} joined the waitlist for {span}[, on behalf of {other}].",
		person: "{actor} put you on the waitlist for {instrument}, {span}.",
	},
	WaitlistChanged: {
		log:    "{actor} changed {person}’s waitlist entry for {span}.",
		person: "{actor} changed your waitlist entry for {instrument}, {span}.",
	},
	WaitlistTurn: {
		log:    "{span} was held for {person}, from the waitlist, until {until}.",
		person: "{instrument} has come free, {span}. It is held for you until {until}.",
	},
	WaitlistLeft: {log: "{person} left the waitlist for {span}."},
	WaitlistExpired: {
		log:    "{person}’s place on the waitlist for {span} ran out.",
		person: "Your place on the waitlist for {instrument}, {span}, has run out.",
	},
	WaitlistRemoved: {
		log:    "{actor} removed {person} from the waitlist for {span}: {reason}",
		person: "{actor} removed you from the waitlist for {instrument}, {span}: {reason}",
	},
	AutoBookRefused: {
		log:    "{person}’s waitlist turn could not be reserved for them: {reason}",
		person: "{instrument} is held for you, but could not be reserved: {reason}",
	},

	OutageAdded:   {log: "{actor} blocked {span}: {reason}"},
	OutageRemoved: {log: "{actor} removed the outage, {span}."},
	OutageOver:    {log: "The outage was over, {span}."},
	OutOfService: {
		log:   "{actor} took the instrument out of service: {reason}",
		staff: "{actor} took {instrument} out of service: {reason}",
	},
	BackInService: {log: "{actor} put the instrument back in service."},
	ServiceStopped: {
		log:    "{person} was told that the instrument is out of service.",
		person: "{instrument} is out of service, and you will be told when it is back: {reason}",
	},
	ServiceResumed: {
		log:    "{person} was told that the instrument is back in service.",
		person: "{instrument} is back in service.",
	},
	ProblemReported: {
		log:   "{person} reported a problem: {note}",
		staff: "{person} reported a problem with {instrument}: {note}",
	},
	ProblemResolved: {
		log:    "{actor} resolved the problem “{name}”[: {note}]",
		person: "{actor} resolved the problem that you reported with {instrument}[: {note}]",
	},

	TrainingRequested: {
		log:   "{person} asked for training[: {note}]",
		staff: "{person} asks for training on {instrument}[: {note}]",
	},
	TrainingDeclined: {
		log:    "{actor} declined {person}’s request for training: {reason}",
		person: "{actor} declined your request for training on {instrument}: {reason}",
	},
	QualificationGranted: {
		log:    "{actor} qualified {person} as {name}[ until {date}].",
		person: "{actor} qualified you on {instrument} as {name}[ until {date}].",
	},
	QualificationRevoked: {
		log:    "{actor} withdrew {person}’s qualification: {reason}",
		person: "{actor} withdrew your qualification on {instrument}: {reason}",
	},
	QualificationExpiring: {
		log:    "{person} was reminded that their qualification runs out on {date}.",
		person: "Your qualification on {instrument} runs out on {date}. {note}",
	},

	QuestionsOwed: {
		log:    "{person} was left questions to answer.",
		person: "Please answer a few questions about your lease on {instrument}.",
	},
	QuestionsAnswered: {log: "{person} answered. {answers}"},
	SampleNamed:       {log: "{person} named the sample “{sample}”."},

	InterlockSaved:      {log: "{actor} set the interlock: {name}."},
	InterlockRemoved:    {log: "{actor} removed the interlock."},
	InterlockOverridden: {log: "{actor} set the interlock to “{name}”[: {reason}]"},
	InterlockTested:     {log: "{actor} tested the interlock."},
	InterlockFault: {
		log:   "The interlock failed: {reason}",
		staff: "The interlock of {instrument} has failed, so nobody can start: {reason}",
	},
	InterlockMended: {log: "The interlock answered again."},

	StationAdded:    {log: "{actor} added the {cause} “{name}”."},
	StationEnrolled: {log: "The {cause} “{name}” was enrolled."},
	StationRevoked:  {log: "{actor} revoked the {cause} “{name}”."},
	AgentOffline: {
		log:   "The agent went offline.",
		staff: "The agent of {instrument} is offline.",
	},
	AgentOnline: {log: "The agent came back online."},
	AgentTrouble: {
		log:   "The agent reported trouble: {reason}",
		staff: "The agent of {instrument} reports trouble: {reason}",
	},
	CardEnrolled: {
		log:    "{actor} enrolled a card ending in {name}[ for {other}].",
		person: "{actor} enrolled a card ending in {name} for you.",
	},
	CardLost:    {log: "{actor} reported {person}’s card ending in {name} lost."},
	CardRemoved: {log: "{actor} removed {person}’s card ending in {name}."},

	RuleSaved:   {log: "{actor} set a rule: {name}"},
	RuleRemoved: {log: "{actor} removed a rule: {name}"},
	LabRenamed:  {log: "{actor} changed a lab’s {changes}."},

	MessageSent: {
		log:    "{actor} wrote to {person}: {name}",
		person: "{actor}, about {instrument}: {name}\n{note}",
	},
	MailServerSet:  {log: "{actor} set the mail server to {name}."},
	ResetRequested: {log: "Somebody asked for a link that sets {person}’s password."},
	WebhookAdded:   {log: "{actor} added the webhook “{name}”, to {cause}."},
	WebhookRemoved: {log: "{actor} removed the webhook “{name}”."},
	WebhookTested:  {log: "{actor} tested the webhook “{name}”."},
	FeedCreated:    {log: "{actor} made a calendar feed."},
	FeedRevoked:    {log: "{actor} revoked a calendar feed."},

	RateAdded:      {log: "{actor} set a rate[ for {cause} users] from {until}: {note}"},
	RateEnded:      {log: "{actor} ended a rate[ for {cause} users]: {note}"},
	PriceSet:       {log: "{actor} priced “{name}” at {note}."},
	PriceRemoved:   {log: "{actor} took “{name}” off the price list."},
	PriceGroupSet:  {log: "{actor} put {person} in the {note} price group."},
	ProjectAdded:   {log: "{actor} added the project “{name}”."},
	ProjectChanged: {log: "{actor} changed the project “{name}”: {changes}."},
	MemberAdded:    {log: "{actor} added {person} to “{name}”.", person: "You can now charge your use to “{name}”."},
	MemberRemoved:  {log: "{actor} removed {person} from “{name}”.", person: "You can no longer charge new use to “{name}”."},
	BudgetPassed: {
		log:    "The charges to “{name}” passed its budget of {note}.",
		person: "The charges to your project “{name}” have passed its budget of {note}.",
	},
	ChargeAdded:    {log: "{actor} charged {person} {note} for “{name}”.", person: "{actor} has charged you {note} for “{name}”."},
	ChargeQueried:  {log: "{actor} queried a charge for “{name}”: {note}", staff: "{actor} has queried a charge for “{name}”: {note}"},
	ChargeAnswered: {log: "{actor} answered {person}’s query about “{name}”: {reason}", person: "{actor} has answered your query about “{name}”: {reason}"},
	ChargeAnswerShared: {
		log:    "{actor} told {person} the answer to a query about “{name}”: {reason}",
		person: "{actor} has answered a query about your charge for “{name}”: {reason}",
	},
	UseRepriced: {
		log:    "The price of {person}’s {name}, {span}, {note}.[ {cause}.]",
		person: "Staff have changed prices. That of your {name}, {span}, {note}.[ {cause}.]",
	},
	FeeCharged: {
		log:    "{person} was charged a fee of {note} for “{name}”, {span}.",
		person: "You have been charged a fee of {note} for “{name}”, {span}.",
	},
	ChargesMoved: {
		log:    "{actor} moved {person}’s own charges for {note} to “{name}”: {reason}",
		person: "{actor} has moved your own charges for {note} to “{name}”: {reason}",
	},
	ChargeCorrected: {
		log:    "{actor} corrected {person}’s charge for “{name}”, {changes}: {reason}",
		person: "{actor} has corrected your charge for “{name}”, {changes}: {reason}",
	},
	MonthClosed: {log: "{actor} closed the accounts up to the end of {name}."},

	InstrumentAdded:   {log: "{actor} added the instrument."},
	InstrumentChanged: {log: "{actor} changed {changes}."},
	FacilityChanged:   {log: "{actor} changed the facility’s {changes}."},

	FacilityRestored: {
		log:   "The facility was restored from a backup.",
		staff: "The facility was restored from a backup. Whatever was done after that was made is lost.",
	},

	Imported:           {log: "{actor} imported {name}: {note}."},
	InstrumentImported: {log: "{actor} imported {name} for the instrument: {note}."},
	PersonImported:     {log: "{actor} imported {person} as {name}."},

	PersonAdded:       {log: "{actor} added {person} as {name}."},
	PersonChanged:     {log: "{actor} changed {person}’s {changes}."},
	PersonDeactivated: {log: "{actor} deactivated {person}."},
	PersonReactivated: {log: "{actor} reactivated {person}."},
	PersonErased:      {log: "{actor} erased a person’s identity."},
	LinkIssued:        {log: "{actor} made a link with which {person} can set a password."},
	PasswordSet:       {log: "{person} set a password."},
	KeyCreated:        {log: "{actor} created the API key “{name}”[ for {other}]."},
	KeyRevoked:        {log: "{actor} revoked the API key “{name}”."},

	SignInChanged:    {log: "{actor} changed single sign-on: {changes}."},
	IdentityJoined:   {log: "{person} joined their account to {name}."},
	IdentityFollowed: {log: "Signing in with {name} changed {person}’s {changes}."},
	IdentityDetached: {log: "{actor} detached {person} from single sign-on."},
	LastAdminKept:    {log: "{person} stayed the last admin, although their groups make them {name}."},
	PasswordRemoved:  {log: "{actor} removed {person}’s password."},
	NewcomerWaiting: {
		log:    "{person} was asked to approve an account for {name}.",
		person: "{name} asks for an account. Approve or decline it.",
	},
	NewcomerApproved: {
		log:    "{actor} approved an account for {person}, as {name}.",
		person: "{actor} approved your account. You can now sign in.",
	},
	NewcomerDeclined: {log: "{actor} declined an account for {name}."},
}

// Types lists every type of entry, in order.
func Types() []Type { return slices.Sorted(maps.Keys(wordings)) }

// TellsPerson reports whether the entry goes to the inbox of the person it is about. Nobody is told
// what they did themselves.
func (e Entry) TellsPerson() bool { return wordings[e.Type].person != "" && e.Actor.ID != e.Person.ID }

// TellsStaff reports whether the entry goes to the inbox of all staff.
func (e Entry) TellsStaff() bool { return wordings[e.Type].staff != "" }
