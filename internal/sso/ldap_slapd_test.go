package sso_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-ldap/ldap/v3"

	"example.com/leasebook/test/testenv"
)

const (
	base         = "dc=example,dc=edu"
	service      = "cn=leasebook," + base
	servicePass  = "the service's password"
	campusPass   = "a campus password"
	slapdSetting = `include %[1]s/core.schema
include %[1]s/cosine.schema
include %[1]s/inetorgperson.schema
%[2]s
TLSCertificateFile cert.pem
TLSCertificateKeyFile key.pem
# As Active Directory does, take a name with no password for an anonymous bind.
allow bind_anon_dn
database mdb
directory .
dbnosync
suffix "` + base + `"
rootdn "` + service + `"
rootpw "` + servicePass + `"
access to * by anonymous auth
overlay memberof
`
)

// slapd is OpenLDAP's server, run for one test in a folder of its own.
type slapd struct {
	// Conn is bound as the service account, which can change everything.
	*ldap.Conn
	t *testing.T
	// startTLS and ldaps are its addresses, and ca the certificate that it has signed for itself.
	startTLS, ldaps, ca string
}

// findSlapd returns the program, the folder of its schemas, and the lines that load its modules.
func findSlapd(t *testing.T) (program, schemas, modules string) {
	t.Helper()
	for _, place := range [][3]string{
		{"/usr/sbin/slapd", "/etc/ldap/schema", "moduleload back_mdb\nmoduleload memberof"},
		{"/usr/sbin/slapd", "/etc/openldap/schema", "moduleload memberof"},
		{"/opt/homebrew/opt/openldap/libexec/slapd", "/opt/homebrew/etc/openldap/schema"},
		{"/usr/local/opt/openldap/libexec/slapd", "/usr/local/etc/openldap/schema"},
		{"/home/linuxbrew/.linuxbrew/opt/openldap/libexec/slapd", "/home/linuxbrew/.linuxbrew/etc/openldap/schema"},
	} {
		_, noProgram := os.Stat(place[0])
		if _, noSchemas := os.Stat(place[1]); noProgram == nil && noSchemas == nil {
			return place[0], place[1], place[2]
		}
	}
	t.Fatal("slapd is not installed: run scripts/need slapd")
	return "", "", ""
}

func newSlapd(t *testing.T) *slapd {
	t.Helper()
	program, schemas, modules := findSlapd(t)
	dir := t.TempDir()
	certificate, key := selfSigned(t)
	for name, text := range map[string]string{"cert.pem": certificate, "key.pem": key, "slapd.conf": fmt.Sprintf(slapdSetting, schemas, modules)} {
		testenv.RequireNoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	plain, secure := listen(t), listen(t)
	s := &slapd{t: t, startTLS: "ldap://" + plain.Addr().String(), ldaps: "ldaps://" + secure.Addr().String(), ca: certificate}
	plain.Close()
	secure.Close()

	// With -d it stays in the foreground.
	var output strings.Builder
	server := exec.CommandContext(t.Context(), program, "-d", "none", "-f", "slapd.conf", "-h", s.startTLS+" "+s.ldaps)
	server.Dir, server.Stderr = dir, &output
	testenv.RequireNoError(t, server.Start())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = server.Wait()
	}()
	t.Cleanup(func() { <-ended })
	testenv.WaitUntil(t, "slapd answers", func() bool {
		select {
		case <-ended:
			t.Fatalf("slapd stopped: %s", &output)
		default:
		}
		var err error
		s.Conn, err = ldap.DialURL(s.startTLS)
		return err == nil
	})
	t.Cleanup(func() { s.Close() })
	testenv.RequireNoError(t, s.Bind(service, servicePass))
	s.add(base, "objectClass", "domain", "dc", "example")
	return s
}

// selfSigned returns a certificate for 127.0.0.1 and its key, in PEM.
func selfSigned(t *testing.T) (certificate, key string) {
	t.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.RequireNoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Test directory"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	testenv.RequireNoError(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	testenv.RequireNoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}

// add makes an entry of attributes' names and values, and returns its DN.
func (s *slapd) add(dn string, pairs ...string) string {
	s.t.Helper()
	request := ldap.NewAddRequest(dn, nil)
	for i := 0; i < len(pairs); i += 2 {
		request.Attribute(pairs[i], pairs[i+1:i+2])
	}
	testenv.RequireNoError(s.t, s.Add(request))
	return dn
}

func (s *slapd) person(uid, email string) string {
	s.t.Helper()
	return s.add("uid="+uid+","+base, "objectClass", "inetOrgPerson", "uid", uid, "cn", "Dr "+uid, "sn", uid, "mail", email, "userPassword", campusPass)
}

func (s *slapd) group(name, member string) string {
	s.t.Helper()
	return s.add("cn="+name+","+base, "objectClass", "groupOfNames", "cn", name, "member", member)
}

// settings is a request that saves settings which work, but for the changes.
func (s *slapd) settings(changes ...object) object {
	return object{"ldap": object{"enabled": true, "url": s.ldaps, "ca": s.ca, "base_dn": base, "bind_dn": service, "bind_password": servicePass}.With(changes...)}
}
