package books

import (
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// CommentKind says whether a Comment asks or answers. The values are stored and part of the API.
type CommentKind string

// The kinds of comment.
const (
	Question CommentKind = "question"
	Answer   CommentKind = "answer"
)

// Comment is a query about a charge, or its answer. Comments are not part of a statement, so a line of
// a closed month can have new ones.
type Comment struct {
	Kind      CommentKind
	Author    id.Who
	Text      string
	CreatedAt time.Time
}

func (s *sitting) addComment(chargeID id.Charge, kind CommentKind, text string) {
	s.Queue("insert into charge_comment (charge_id, kind, author_id, text, created_at) values ($1, $2, $3, $4, $5)",
		chargeID, kind, s.by.ID, text, s.Clock.Now)
}

func loadComments(b *postgres.Batch, chargeID id.Charge, comments *[]Comment) {
	query := postgres.Query[Comment]{
		Select: "select kind, p.id, p.name, text, c.created_at from charge_comment c join person p on p.id = author_id",
		Fields: func(c *Comment) []any { return []any{&c.Kind, &c.Author.ID, &c.Author.Name, &c.Text, &c.CreatedAt} },
	}
	query.Queue(b, postgres.Into(comments), "where charge_id = $1 order by c.id", chargeID)
}
