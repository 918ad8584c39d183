// Package stateful applies a seeded random sequence of API requests and clock movements to a facility
// on PostgreSQL, and checks the product's invariants after each step.
//
// Every request goes to two servers, each with its own database. One loads only the rows that a command
// needs, as in production, and the other loads everything. Their responses must be equal. Neither runs
// background work except when the clock moves, so a seed always gives the same sequence.
//
// A new feature adds its commands to the table in stateful_test.go. Each command checks that an accepted
// request left what it asked for. Checks that apply after any command are in invariants_test.go and
// charges_test.go.
package stateful
