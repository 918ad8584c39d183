package demo

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/sso"
)

const clientID = "sample-imaging-core"

// university stands in for an OpenID provider. It asks nothing, and vouches for one person who has no
// account yet. Its codes are the tokens themselves, so it remembers nothing.
type university struct {
	issuer string
	key    *ecdsa.PrivateKey
}

// University turns on single sign-on, through a stand-in on loopback that lives until ctx is done.
func University(ctx context.Context, pool *pgxpool.Pool) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	u := university{issuer: "http://" + listener.Addr().String(), key: key}
	discovery := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: clientID, Algorithm: oidc.ES256}}, Algorithms: []string{oidc.ES256}}
	discovery.SetIssuer(u.issuer)
	routes := http.NewServeMux()
	routes.Handle("/", discovery)
	routes.HandleFunc("GET /auth", u.vouch)
	routes.HandleFunc("POST /token", u.redeem)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: time.Second}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(ctx, func() { _ = server.Close() })

	gate := sso.NewGate(pool, account.NewDirectory(pool), slog.New(slog.DiscardHandler), func([]audit.Entry) {})
	_, err = gate.Edit(ctx, account.Caller{Person: account.Operator}, sso.AllSections, func(s *sso.Settings) {
		s.Newcomers = sso.Approval
		s.OIDC = sso.OIDC{Enabled: true, Name: "Sample University", Issuer: u.issuer, ClientID: clientID, ClientSecret: account.NewPassword(rand.Text())}
	})
	return err
}

func (u university) vouch(w http.ResponseWriter, r *http.Request) {
	back, err := url.Parse(r.FormValue("redirect_uri"))
	if err != nil || back.Path != sso.RedirectPath {
		http.Error(w, "This signs people in to the demo alone.", http.StatusBadRequest)
		return
	}
	claims, _ := json.Marshal(map[string]any{
		"iss": u.issuer, "aud": clientID, "exp": time.Now().Add(time.Minute).Unix(), "nonce": r.FormValue("nonce"),
		"sub": "dana", "name": "Dana Whitfield", "email": "dana@example.org", "email_verified": true,
	})
	back.RawQuery = url.Values{"state": {r.FormValue("state")}, "code": {oidctest.SignIDToken(u.key, clientID, oidc.ES256, string(claims))}}.Encode()
	http.Redirect(w, r, back.String(), http.StatusSeeOther)
}

func (university) redeem(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if code := r.FormValue("code"); strings.Count(code, ".") == 2 {
		_ = json.NewEncoder(w).Encode(map[string]string{"token_type": "Bearer", "access_token": "sample", "id_token": code})
		return
	}
	http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
}
