package notify

import (
	"errors"
	"fmt"
	"net/textproto"
	"regexp"
	"strings"

	"github.com/wneessen/go-mail"

	"example.com/leasebook/internal/outbound"
)

// deliveryFailurePrefix marks the job errors whose remaining text is a sentence for staff. River
// stores only an error's text.
const deliveryFailurePrefix = "mail delivery failed: "

// smtpReplyPattern finds the server's reply in the text of a mail.SendError, which does not unwrap.
var smtpReplyPattern = regexp.MustCompile(`\b([45]\d\d .*?)(?:, affected (?:recipient|message)|$)`)

// describeSendError returns a sentence that names the cause of an error from Office.send.
func describeSendError(err error) string {
	if sendError, ok := errors.AsType[*mail.SendError](err); ok && sendError.ErrorCode() != 0 {
		reply := fmt.Sprint(sendError.ErrorCode())
		if match := smtpReplyPattern.FindStringSubmatch(sendError.Error()); match != nil {
			reply = strings.ReplaceAll(match[1], `"`, "")
		}
		switch sendError.Reason {
		case mail.ErrSMTPRcptTo:
			return describeRejection("the recipient’s address", reply)
		case mail.ErrSMTPMailFrom:
			return describeRejection("the sender", reply)
		default:
			return describeRejection("the message", reply)
		}
	}
	if protocolError, ok := errors.AsType[*textproto.Error](err); ok {
		reply := fmt.Sprintf("%d %s", protocolError.Code, protocolError.Msg)
		if protocolError.Code == 534 || protocolError.Code == 535 {
			return describeRejection("the user name or password", reply)
		}
		return describeRejection("the connection", reply)
	}
	// go-mail has no error value for this case.
	if strings.Contains(err.Error(), "does not support STARTTLS") {
		return "The mail server does not offer STARTTLS on that port."
	}
	return outbound.DescribeFailure("The mail server", err)
}

func describeRejection(subject, reply string) string {
	return fmt.Sprintf("The mail server rejected %s: %s.", subject, outbound.FormatCause(reply))
}

// describeJobError returns a sentence for the last error that River stored, or "" if there is none.
func describeJobError(storedError string) string {
	if storedError == "" {
		return ""
	}
	if _, sentence, isMarked := strings.Cut(storedError, deliveryFailurePrefix); isMarked {
		return sentence
	}
	// The job was interrupted, the database failed, or the first release stored the error.
	cause := strings.TrimPrefix(storedError, "JobCancelError: ")
	return fmt.Sprintf("The mail could not be sent: %s.", outbound.FormatCause(cause))
}
