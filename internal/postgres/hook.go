package postgres

import "context"

// TxHook takes part in each Write whose context comes from WithTxHook.
type TxHook interface {
	// BeginTx runs in the transaction, before its work. An error rolls the transaction back.
	BeginTx(ctx context.Context, tx *Tx) error
	// EndTx receives the result of Write, even if the transaction never began.
	EndTx(err error)
}

type txHookKey struct{}

// WithTxHook returns a context whose transactions call hook.
func WithTxHook(ctx context.Context, hook TxHook) context.Context {
	return context.WithValue(ctx, txHookKey{}, hook)
}

// WithoutTxHook returns a context for writes that are not part of the change that a request asks for.
func WithoutTxHook(ctx context.Context) context.Context { return WithTxHook(ctx, nil) }

func getTxHook(ctx context.Context) TxHook {
	hook, _ := ctx.Value(txHookKey{}).(TxHook)
	return hook
}
