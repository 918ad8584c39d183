package postgres

import (
	"context"
	"database/sql"
	"reflect"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Query is a select list and the fields of a T that receive its columns.
type Query[T any] struct {
	Select string
	Fields func(*T) []any
}

// Queue adds the query, finished by rest, to a batch. Its rows go to yield when the batch is sent.
func (q Query[T]) Queue(b *Batch, yield func(T), rest string, args ...any) {
	b.Queue(q.Select+" "+rest, args...).Query(func(rows pgx.Rows) error { return q.each(rows, yield) })
}

// All runs the query, finished by rest, and returns its rows.
func (q Query[T]) All(ctx context.Context, pool *pgxpool.Pool, rest string, args ...any) ([]T, error) {
	releasePermit, err := acquirePermit(ctx)
	if err != nil {
		return nil, err
	}
	defer releasePermit()
	rows, err := pool.Query(ctx, q.Select+" "+rest, args...)
	if err != nil {
		return nil, err
	}
	var all []T
	err = q.each(rows, Into(&all))
	return all, err
}

// One runs the query, finished by rest, and returns its first row, or missing if there is none.
func (q Query[T]) One(ctx context.Context, pool *pgxpool.Pool, missing error, rest string, args ...any) (T, error) {
	all, err := q.All(ctx, pool, rest, args...)
	if err == nil && len(all) > 0 {
		return all[0], nil
	}
	if err == nil {
		err = missing
	}
	var none T
	return none, err
}

func (q Query[T]) each(rows pgx.Rows, yield func(T)) error {
	var row, blank T
	_, err := pgx.ForEachRow(rows, plain(q.Fields(&row)), func() error {
		yield(row)
		row = blank
		return nil
	})
	return err
}

// plain turns pointers to named strings, such as identifiers, into pointers to strings. Otherwise pgx
// does that by reflection for every row.
func plain(fields []any) []any {
	for i, field := range fields {
		if v := reflect.ValueOf(field); v.Kind() == reflect.Pointer && v.Type().Elem().Kind() == reflect.String {
			switch field.(type) {
			case *string, sql.Scanner:
			default:
				fields[i] = v.Convert(reflect.TypeFor[*string]()).Interface()
			}
		}
	}
	return fields
}

// Into returns a yield function that appends to a slice.
func Into[T any](all *[]T) func(T) {
	return func(row T) { *all = append(*all, row) }
}

// Set returns a yield function that keeps the last row.
func Set[T any](one *T) func(T) {
	return func(row T) { *one = row }
}

// Column is a query of a single column.
func Column[T any](sql string) Query[T] {
	return Query[T]{Select: sql, Fields: func(v *T) []any { return []any{v} }}
}

// Condition is SQL that is true or false.
type Condition string

// Either is a query of whether any of the conditions holds.
func Either(conditions ...Condition) Query[bool] {
	parts := make([]string, len(conditions))
	for i, condition := range conditions {
		parts[i] = string(condition)
	}
	return Column[bool]("select " + strings.Join(parts, " or "))
}
