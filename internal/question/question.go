// Package question owns the answers to an instrument's start and finish questions.
//
// Questions never stand between a person and starting or finishing. Where they cannot be answered
// there and then, as at a kiosk or after a lapse, they are owed, and the holder is asked later. A
// sheet keeps its own copy of the questions, so editing the instrument does not disturb it.
package question

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// OwedFor is how long a holder is reminded of questions that they have not answered.
const OwedFor = 7 * timeline.Day

// Replies maps the words of questions to their answers. Nil means that they were not put.
type Replies map[string]string

// Field names a question's answer in a refusal or a form.
func Field(question string) string { return "answers." + question }

// Answer is a question and what was said to it.
type Answer struct {
	instrument.Question
	Answer string `json:"answer"`
}

// Sheet is the questions of one moment of one lease.
type Sheet struct {
	Lease      id.Lease
	Moment     instrument.Moment
	Instrument id.Instrument
	Person     id.Who
	Answers    []Answer
	AskedAt    time.Time
	AnsweredAt time.Time
}

// Owed reports whether the sheet is still to be answered.
func (s *Sheet) Owed() bool { return s.AnsweredAt.IsZero() }

// Questions returns what the sheet asks.
func (s *Sheet) Questions() []instrument.Question {
	questions := make([]instrument.Question, len(s.Answers))
	for i, a := range s.Answers {
		questions[i] = a.Question
	}
	return questions
}

// Check refuses replies that do not fit the questions of a moment. It accepts a missing answer to a
// required question, which the holder is then asked later.
func Check(questions []instrument.Question, moment instrument.Moment, replies Replies) error {
	if replies == nil {
		return nil
	}
	questions = slices.Clone(instrument.At(questions, moment))
	for index := range questions {
		questions[index].Required = false
	}
	_, err := read(questions, replies)
	return err
}

func read(questions []instrument.Question, replies Replies) ([]Answer, error) {
	var no refusal.Violations
	answers, unknown := make([]Answer, len(questions)), maps.Clone(replies)
	for i, q := range questions {
		delete(unknown, q.Text)
		var faults refusal.Violations
		text := faults.Note("answer", replies[q.Text])
		choice := slices.IndexFunc(q.Choices, func(c string) bool { return strings.EqualFold(c, text) })
		switch _, notNumber := strconv.ParseFloat(text, 64); {
		case text == "" && q.Required:
			faults.Add("", "Answer this: %s", q.Text)
		case text == "":
		case q.Kind == instrument.NumberAnswer && (notNumber != nil || strings.Trim(text, "-+.0123456789") != ""):
			faults.Add("", "“%s” is not a plain number. Write it like 1520 or 12.5.", text)
		case q.Kind == instrument.ChoiceAnswer && choice < 0:
			faults.Add("", "Choose one of: %s.", strings.Join(q.Choices, ", "))
		case q.Kind == instrument.ChoiceAnswer:
			text = q.Choices[choice]
		}
		for _, fault := range faults {
			no.Add(Field(q.Text), "%s", fault.Detail)
		}
		answers[i] = Answer{Question: q, Answer: text}
	}
	for _, text := range slices.Sorted(maps.Keys(unknown)) {
		no.Add("answers", "There is no question “%s”. It may just have been changed.", text)
	}
	return answers, no.Err(refusal.Invalid)
}

// Put fills a new sheet with questions, and takes replies that have been checked, if there are any.
// The sheet stays owed if a required answer is missing.
func (s *Sheet) Put(clock timeline.Clock, questions []instrument.Question, replies Replies) []audit.Entry {
	s.AskedAt = clock.Now
	answers, incomplete := read(questions, replies)
	s.Answers = answers
	if replies == nil || incomplete != nil {
		return s.entry(audit.QuestionsOwed, clock, id.Who{}, audit.Details{})
	}
	return s.complete(clock)
}

// Answer takes the replies to a sheet that is owed. One that has been answered accepts only the same
// replies again.
func (s *Sheet) Answer(clock timeline.Clock, replies Replies) ([]audit.Entry, error) {
	answers, err := read(s.Questions(), replies)
	if err != nil {
		return nil, err
	}
	if s.Owed() {
		s.Answers = answers
		return s.complete(clock), nil
	}
	if !equalAnswers(answers, s.Answers) {
		return nil, refusal.New(refusal.Rule, "These questions were answered already, and the answers cannot be changed.")
	}
	return nil, nil
}

// Amend adds the replies of a repeated start or finish. An empty reply keeps the saved answer, and the
// sheet stays owed while a required answer is missing.
func (s *Sheet) Amend(clock timeline.Clock, replies Replies) ([]audit.Entry, error) {
	merged := Replies{}
	maps.Copy(merged, replies)
	for _, saved := range s.Answers {
		if strings.TrimSpace(merged[saved.Text]) == "" {
			merged[saved.Text] = saved.Answer
		}
	}
	if err := Check(s.Questions(), s.Moment, merged); err != nil {
		return nil, err
	}
	answers, missing := read(s.Questions(), merged)
	if missing == nil {
		return s.Answer(clock, merged)
	}
	s.Answers = answers
	return nil, nil
}

// Equal reports whether two copies of a sheet have the same answers and state.
func (s *Sheet) Equal(other Sheet) bool {
	return s.AnsweredAt.Equal(other.AnsweredAt) && equalAnswers(s.Answers, other.Answers)
}

func equalAnswers(first, second []Answer) bool {
	return slices.EqualFunc(first, second, func(a, b Answer) bool { return a.Answer == b.Answer })
}

func (s *Sheet) complete(clock timeline.Clock) []audit.Entry {
	s.AnsweredAt = clock.Now
	details := audit.Details{Cause: string(s.Moment)}
	for _, a := range s.Answers {
		details.Answers = append(details.Answers, audit.Answer{Question: a.Text, Answer: a.Answer})
	}
	return s.entry(audit.QuestionsAnswered, clock, s.Person, details)
}

func (s *Sheet) entry(as audit.Type, clock timeline.Clock, by id.Who, details audit.Details) []audit.Entry {
	return []audit.Entry{{Type: as, At: clock.Now, Instrument: s.Instrument, Person: s.Person, Actor: by, Lease: s.Lease, Details: details}}
}
