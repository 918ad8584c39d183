// Package integration tests Leasebook through HTTP alone, on PostgreSQL. Its tests import nothing
// under internal, so they do not change when the packages do.
package integration
