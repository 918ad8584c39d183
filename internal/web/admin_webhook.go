package web

import (
	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/webhook"
	"example.com/leasebook/templates"
)

func webhooksPage(v *visit) (templates.View, error) {
	all, err := v.Hooks.List(v.ctx, v.by.Person)
	return templates.Webhooks(all), err
}

func webhookPage(v *visit) (templates.View, error) {
	w, err := v.Hooks.Get(v.ctx, v.by.Person, param[id.Webhook](v, "id"))
	if err != nil {
		return templates.View{}, err
	}
	deliveries, err := v.Hooks.Deliveries(v.ctx, v.by.Person, w.ID, pageSize)
	return templates.Webhook(w, deliveries), err
}

func addWebhook(v *visit, f *form) (outcome, error) {
	w := webhook.Webhook{
		Name: f.Get("name"), URL: account.NewPassword(f.Get("url")), Format: webhook.Format(f.Get("format")),
		Private: f.on("private"), AllowPrivate: f.on("allow_private"),
	}
	if !f.on("everything") {
		if w.Types = all[audit.Type](f, "types"); len(w.Types) == 0 {
			f.no.Add("types", "Choose what is sent, or tick “Send everything”.")
		}
	}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	w, err := v.Hooks.Add(v.ctx, v.by.Person, w)
	shown := reveal(templates.Secret{Title: "The signing secret", Help: "A receiver that checks signatures needs it. It is not shown again.", Value: w.Secret.Reveal()})
	return shown.at("/admin/webhooks/" + string(w.ID)), err
}

func testWebhook(v *visit, _ *form) (outcome, error) {
	return say("The receiver has taken the test."), v.Hooks.Test(v.ctx, v.by.Person, param[id.Webhook](v, "id"))
}

func removeWebhook(v *visit, _ *form) (outcome, error) {
	isChanged, err := v.Hooks.Remove(v.ctx, v.by, param[id.Webhook](v, "id"))
	result := reportChange(isChanged, "The webhook is removed.", "The webhook had already been removed.")
	return result.at("/admin/webhooks"), err
}
