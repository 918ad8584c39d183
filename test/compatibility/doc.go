// Package compatibility compares this build's public interfaces and stored data with those of the
// first release. A later build may add to what that release offered, but not remove or change it.
//
// The files in testdata were recorded from that release with the -record flag, and are never edited.
package compatibility
