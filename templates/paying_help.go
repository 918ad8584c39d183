package templates

import "context"

// describeBookForPayer returns the help of the "Book for" field. A facility with no rates shows none.
func describeBookForPayer(ctx context.Context) string {
	if !page(ctx).Priced {
		return ""
	}
	return "Their usual project pays, not one of yours."
}
