package web

import (
	"slices"

	"example.com/leasebook/internal/notify"
	"example.com/leasebook/templates"
)

func noticesPage(v *visit) (templates.View, error) {
	n := templates.Notices{Here: v.device()}
	var err error
	n.Running, err = v.Office.Running(v.ctx)
	if err == nil {
		n.Muted, err = v.Office.GetPreferences(v.ctx, v.by.Person, notify.Channels...)
	}
	if err == nil {
		n.PushKey, err = v.Devices.PublicKey(v.ctx)
	}
	if err == nil {
		n.Devices, err = v.Devices.List(v.ctx, v.by.Person)
	}
	if err == nil {
		n.Feeds, err = v.Feeds.List(v.ctx, v.by.Person)
	}
	if err == nil {
		n.Catalogue, err = v.Board.Instruments(v.ctx)
	}
	return templates.MyNotices(n), err
}

func setPreferences(v *visit, f *form) (outcome, error) {
	_, err := v.Office.EditPreferences(v.ctx, v.by, notify.Channels, func(preferences notify.Preferences) {
		for _, channel := range notify.Channels {
			enabled := all[notify.Topic](f, string(channel))
			// The form has no floor topic for a person who is not staff, so its stored value stays.
			if !v.by.RunsAny() && !slices.Contains(preferences[channel], notify.Floor) {
				enabled = append(enabled, notify.Floor)
			}
			preferences[channel] = slices.DeleteFunc(slices.Clone(notify.Topics), func(topic notify.Topic) bool {
				return slices.Contains(enabled, topic)
			})
		}
	})
	return say("Your choices are saved."), err
}
