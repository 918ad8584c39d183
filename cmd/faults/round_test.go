//go:build unix

package main

import (
	"testing"
	"time"
)

func TestAShortRoundOfEveryFaultBreaksNoPromise(t *testing.T) {
	p := plan{seed: 1, operations: 1500, faults: len(faults), calm: 200 * time.Millisecond, limit: 5 * time.Minute}
	p.longBlockageCount = 1
	if err := judge(t.Context(), p, ""); err != nil {
		t.Fatal(err)
	}
}

func TestEverySafeguardCanStillBeRemoved(t *testing.T) {
	for name, s := range safeguards {
		if _, err := s.overlay(t.TempDir()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
