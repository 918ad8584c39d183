//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// safeguard is a piece of the server, what takes its place when it is removed, and the promise that
// must then be seen to break.
type safeguard struct {
	file, text, instead string
	keeps               promise
}

var safeguards = map[string]safeguard{
	"lock":  {"internal/instrument/store.go", `locking = " for no key update"`, `locking = ""`, inOrder},
	"fence": {"internal/handover/lease.go", "err := l.Fence(s.Clock, token); err != nil", "err := error(nil); err != nil", oneToken},
	"clock": {"internal/facility/facility.go", "clock_timestamp() t", "now() t", inOrder},
	"gate":  {"internal/handover/start.go", "case recovering != nil && recovering.Blocking():", "case false:", recoveryFirst},

	"downtime": {"internal/handover/downtime.go", "if len(s.downtime) == 0 {", "if true {", noLossInDowntime},
}

// overlay writes into dir what "go build -overlay" needs to leave the safeguard out, and returns its path.
func (s safeguard) overlay(dir string) (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	original := filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), s.file)
	source, err := os.ReadFile(original)
	if err != nil {
		return "", err
	}
	if n := strings.Count(string(source), s.text); n != 1 {
		return "", fmt.Errorf("%s has %q %d times, not once", s.file, s.text, n)
	}
	changed, overlay := filepath.Join(dir, "without.go"), filepath.Join(dir, "overlay.json")
	index, err := json.Marshal(map[string]map[string]string{"Replace": {original: changed}})
	return overlay, errors.Join(err, os.WriteFile(overlay, index, 0o600),
		os.WriteFile(changed, []byte(strings.Replace(string(source), s.text, s.instead, 1)), 0o600))
}
