// Package live keeps open pages current.
//
// After a change, each replica reads the instrument once, and pushes what they show of it to all
// the pages that many have open (push.go). Any other page gets a hint, and reads itself again. A patch
// has no more than its reader could see as a researcher, and one who stalls holds nobody up.
//
// Word of a change passes between replicas by NOTIFY, sent after the commit and coalesced, because
// NOTIFY inside a transaction makes all commits take turns. That is not reliable: a crash or a
// reconnect loses it, so each replica also polls the instruments' revisions and its watchers' sign-ins.
package live

import (
	"context"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/chore"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
)

// MaxStreams is how many streams one person can have open on one replica. A browser needs one.
const MaxStreams = 32

// rereadGap is the milliseconds between two pages' readings, on average, when all must be read again.
const rereadGap = 4

// word is what one replica tells the others.
type word struct {
	Origin    string                  `json:"origin,omitzero"`
	Revisions map[id.Instrument]int64 `json:"revisions,omitzero"`
	Concerned []id.Person             `json:"concerned,omitzero"`
	ToldStaff bool                    `json:"told_staff,omitzero"`
	SignedOut []id.Person             `json:"signed_out,omitzero"`
}

func (w *word) merge(other word) {
	if w.Revisions == nil {
		w.Revisions = map[id.Instrument]int64{}
	}
	for slug, revision := range other.Revisions {
		w.Revisions[slug] = max(w.Revisions[slug], revision)
	}
	w.Concerned, w.SignedOut = append(w.Concerned, other.Concerned...), append(w.SignedOut, other.SignedOut...)
	w.ToldStaff = w.ToldStaff || other.ToldStaff
}

// note adds whom an entry of the log is news to.
func (w *word) note(entry audit.Entry) {
	w.ToldStaff = w.ToldStaff || entry.TellsStaff()
	if entry.Person.ID != "" {
		w.Concerned = append(w.Concerned, entry.Person.ID)
	}
	if entry.Type == audit.PersonDeactivated {
		w.SignedOut = append(w.SignedOut, entry.Person.ID)
	}
}

// Hub serves the watchers on one replica.
type Hub struct {
	// Now is the replica's clock. It selects the calendars that are pushed.
	Now func() time.Time

	origin string
	// outgoing and changes wake the telling of other replicas, and the pushing.
	outgoing, changes chan struct{}

	mu        sync.Mutex
	byPerson  index[id.Person]
	byTopic   index[Topic]
	revisions map[id.Instrument]int64
	edition   int64
	outbox    word
	// unpushed has the instruments that are to be read and pushed, and why.
	unpushed map[id.Instrument]cause
	closed   bool
}

// NewHub returns a hub. Until it is run, it gives only hints, and only of this replica's changes.
func NewHub() *Hub {
	return &Hub{
		Now:    time.Now,
		origin: id.New[string](), outgoing: make(chan struct{}, 1), changes: make(chan struct{}, 1),
		byPerson: index[id.Person]{}, byTopic: index[Topic]{}, revisions: map[id.Instrument]int64{}, unpushed: map[id.Instrument]cause{},
	}
}

// Watch opens a stream, which the caller must close. A person's lasts as long as their sign-in. A
// station has none.
func (h *Hub) Watch(who account.Person, signIn account.Secret, topics ...Topic) (*Watcher, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, refusal.New(refusal.Busy, "The server is shutting down.")
	}
	if len(h.byPerson[who.ID]) >= MaxStreams {
		return nil, refusal.New(refusal.RateLimited, "You have %d live pages open, which is the limit.", MaxStreams)
	}
	w := &Watcher{
		hub: h, who: who, topics: topics, wake: make(chan struct{}, 1),
		news: News{Revisions: maps.Clone(h.revisions), Edition: h.edition}, patches: map[subject][]byte{},
	}
	if signIn != "" {
		w.signIn = signIn.InSessions()
	}
	h.byPerson.add(who.ID, w)
	for _, topic := range topics {
		h.byTopic.add(topic, w)
	}
	return w, nil
}

// Committed announces a change. It does not block.
func (h *Hub) Committed(commit handover.Commit) {
	news := word{Revisions: make(map[id.Instrument]int64, len(commit.Revisions))}
	for _, revision := range commit.Revisions {
		news.Revisions[revision.Slug] = revision.Number
	}
	for _, entry := range commit.Entries {
		if _, known := news.Revisions[entry.Instrument]; entry.Instrument != "" && !known {
			news.Revisions[entry.Instrument] = 0
		}
		news.note(entry)
	}
	h.announce(news)
}

// SignedOut ends a person's streams on all replicas. Those of sign-ins that still hold come back.
func (h *Hub) SignedOut(who id.Person) { h.announce(word{SignedOut: []id.Person{who}}) }

func (h *Hub) announce(news word) {
	h.mu.Lock()
	h.outbox.merge(news)
	h.mu.Unlock()
	signal(h.outgoing)
	h.deliver(news)
}

func (h *Hub) deliver(news word) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, who := range news.SignedOut {
		for w := range h.byPerson[who] {
			w.end()
		}
	}
	for slug, revision := range news.Revisions {
		h.revisions[slug], h.unpushed[slug] = max(h.revisions[slug], revision), changed
		signal(h.changes)
		for _, topic := range Hint.of(slug) {
			for w := range h.byTopic[topic] {
				w.hint(slug)
			}
		}
	}
	for _, who := range news.Concerned {
		for w := range h.byPerson[who] {
			w.concern()
		}
	}
	if news.ToldStaff {
		for w := range h.everyone {
			if w.who.RunsAny() {
				w.concern()
			}
		}
	}
}

// noteEdition has every page read again if the settings have changed.
func (h *Hub) noteEdition(edition int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if edition > h.edition {
		h.edition = edition
		within := rereadGap * len(h.byPerson)
		for w := range h.everyone {
			w.tell(func(n *News) { n.Edition, n.Within = edition, within })
		}
	}
}

// Close ends every stream, so that the server can drain.
func (h *Hub) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	for w := range h.everyone {
		w.end()
	}
}

// everyone yields all watchers, to a caller who has the lock.
func (h *Hub) everyone(yield func(*Watcher) bool) {
	for _, watchers := range h.byPerson {
		for w := range watchers {
			if !yield(w) {
				return
			}
		}
	}
}

// Run pushes changes, and exchanges word of them with the other replicas, until ctx is done. It listens
// on a connection of its own, made from listen, because LISTEN does not pass through a pooler in
// transaction mode.
func (h *Hub) Run(ctx context.Context, pool *pgxpool.Pool, listen *pgx.ConnConfig, reader *board.Reader, paint Painter, log *slog.Logger) {
	rota := &chore.Rota{Complain: log.Warn}
	defer rota.Wait()
	polls := &poller{Hub: h, pool: pool}
	rota.Every(ctx, coalesce, "tell other replicas of changes", func(ctx context.Context) error { return h.send(ctx, pool) })
	rota.Every(ctx, time.Second, "hear other replicas", func(ctx context.Context) error { return h.listen(ctx, polls, listen, log) })
	rota.Every(ctx, pollEvery, "poll for changes", polls.poll)
	rota.Every(ctx, pollEvery, "poll for ended sign-ins", func(ctx context.Context) error { return h.endOutlived(ctx, pool) })
	rota.Every(ctx, coalesce, "push changes to open pages", func(ctx context.Context) error { return h.push(ctx, pool, reader, paint) })
	rota.Every(ctx, ageEvery, "age open pages", h.ager())
}
