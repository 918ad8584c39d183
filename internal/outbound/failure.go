package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
)

var errPrivateAddress = errors.New("the address is not public")

// DescribeFailure returns a sentence that names the cause of a failed connection or request. peer is
// its subject, such as "The push service". The sentence omits the URL, which is often a secret.
func DescribeFailure(peer string, err error) string {
	if urlError, ok := errors.AsType[*url.Error](err); ok {
		err = urlError.Err
	}
	_, isDNSError := errors.AsType[*net.DNSError](err)
	_, isNotTLS := errors.AsType[tls.RecordHeaderError](err)
	certificateError, isCertificateError := errors.AsType[*tls.CertificateVerificationError](err)
	netError, isNetError := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errPrivateAddress):
		return peer + " has an address inside the network, which is not allowed."
	case isDNSError:
		return peer + " has a host name that could not be resolved."
	case errors.Is(err, syscall.ECONNREFUSED):
		return peer + " refused the connection."
	case errors.Is(err, context.DeadlineExceeded), isNetError && netError.Timeout():
		return peer + " did not answer before the timeout."
	case isCertificateError:
		cause := strings.TrimPrefix(certificateError.Err.Error(), "x509: ")
		return fmt.Sprintf("%s has a TLS certificate that is not trusted: %s.", peer, FormatCause(cause))
	case isNotTLS, errors.Is(err, http.ErrSchemeMismatch):
		return peer + " does not use TLS on that port."
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return peer + " closed the connection before it answered."
	default:
		return fmt.Sprintf("%s could not be used: %s.", peer, FormatCause(err.Error()))
	}
}

// FormatCause turns text from a peer or a library into one short line of valid UTF-8, with no final period.
func FormatCause(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", "")
	return strings.TrimSuffix(fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " ")), ".")
}
