package notify

import (
	"context"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Preferences has a person's muted topics on one or more channels, in the order of Topics.
type Preferences map[Channel][]Topic

// ComputeVersion returns the version of the channels that p contains.
func (p Preferences) ComputeVersion() precondition.Version { return precondition.VersionOf(p) }

// loadPreferences returns a map that is complete once the batch has been sent.
func loadPreferences(b *postgres.Batch, personID id.Person, channels []Channel) Preferences {
	preferences := Preferences{}
	for _, channel := range channels {
		preferences[channel] = []Topic{}
		appendTopic := func(topic Topic) { preferences[channel] = append(preferences[channel], topic) }
		postgres.Column[Topic]("select unnest(muted) from notice_preference").
			Queue(b, appendTopic, "where person_id = $1 and channel = $2", personID, channel)
	}
	return preferences
}

// GetPreferences returns the topics that the actor has muted on the channels.
func (o *Office) GetPreferences(ctx context.Context, actor account.Person, channels ...Channel) (Preferences, error) {
	var preferences Preferences
	err := postgres.Read(ctx, o.Pool, func(b *postgres.Batch) { preferences = loadPreferences(b, actor.ID, channels) })
	return preferences, err
}

// EditPreferences applies edit to the actor's preferences on the channels, in one transaction.
func (o *Office) EditPreferences(
	ctx context.Context, actor account.Caller, channels []Channel, edit func(Preferences),
) (preferences Preferences, err error) {
	err = postgres.Write(ctx, o.Pool, func(ctx context.Context, tx *postgres.Tx) error {
		// A preference row may not exist yet, so the person's row is the lock.
		account.Lock(tx.Batch, actor.ID, new(account.Person))
		preferences = loadPreferences(tx.Batch, actor.ID, channels)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		if err := actor.RequireVersion(preferences.ComputeVersion()); err != nil {
			return err
		}
		edit(preferences)
		for _, channel := range channels {
			topics, err := normalizeTopics(preferences[channel])
			if err != nil {
				return err
			}
			preferences[channel] = topics
			tx.Queue(`insert into notice_preference (person_id, channel, muted) values ($1, $2, $3)
				on conflict (person_id, channel) do update set muted = $3`, actor.ID, channel, topics)
		}
		return nil
	})
	return preferences, err
}

// normalizeTopics validates topics, and returns them in the order of Topics without duplicates.
func normalizeTopics(topics []Topic) ([]Topic, error) {
	for _, topic := range topics {
		if !slices.Contains(Topics, topic) {
			return nil, refusal.Field(refusal.Invalid, "muted", "A topic is one of %v.", Topics)
		}
	}
	isOmitted := func(topic Topic) bool { return !slices.Contains(topics, topic) }
	return slices.DeleteFunc(slices.Clone(Topics), isOmitted), nil
}
