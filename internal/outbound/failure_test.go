package outbound

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/url"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDescribeFailureNamesCauseAndOmitsURL(t *testing.T) {
	for expected, cause := range map[string]error{
		"inside the network":    &net.OpError{Op: "dial", Err: errPrivateAddress},
		"could not be resolved": &net.DNSError{Err: "no such host"},
		"refused":               &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED},
		"timeout":               context.DeadlineExceeded,
		"unknown authority":     &tls.CertificateVerificationError{Err: x509.UnknownAuthorityError{}},
		"does not use TLS":      tls.RecordHeaderError{},
		"closed the connection": io.EOF,
		"two lines":             errors.New("two\nlines\xff."), //nolint:revive // Its punctuation is under test.
	} {
		sentence := DescribeFailure("The receiver", &url.Error{Op: "Post", URL: "https://example.invalid/secret", Err: cause})

		assert.Regexp(t, `^The receiver .*`+expected+`[^.]*\.$`, sentence)
		assert.NotContains(t, sentence, "secret")
	}
}
