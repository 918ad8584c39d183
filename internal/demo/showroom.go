package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/agent"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/station"
	"example.com/leasebook/templates"
)

// ScopeCommand is the hidden subcommand by which the agent works the simulated microscope.
const ScopeCommand = "simulated-microscope"

const scopeFile = "microscope.json"

// Showroom enrols a kiosk, a wall display, sample cards and an agent. The simulated microscope keeps
// its state in dir.
func (f *Facility) Showroom(ctx context.Context, dir string) (*templates.Showroom, error) {
	registry := station.NewRegistry(f.pool, func([]audit.Entry) {})
	room := &templates.Showroom{Screens: map[station.Kind]account.Secret{}, Instrument: practice, Scope: func() templates.Scope { return readScope(dir) }}
	for _, s := range []station.Station{
		{Kind: station.Kiosk, Name: "Sample kiosk", Instruments: []id.Instrument{practice, confocalA}},
		{Kind: station.Wall, Name: "Sample Imaging Core"},
	} {
		_, code, err := registry.Add(ctx, account.Caller{Person: f.staff}, s)
		if err != nil {
			return nil, err
		}
		if room.Screens[s.Kind], err = registry.Enrol(ctx, string(code)); err != nil {
			return nil, err
		}
	}
	for i, p := range []account.Person{f.visitor, f.others[2], f.others[5]} {
		number := fmt.Sprintf("00045182%02d", 73+i)
		if _, err := registry.AddCard(ctx, f.admin, p.ID, number); err != nil {
			return nil, err
		}
		room.Cards = append(room.Cards, templates.SampleCard{Owner: strings.Fields(p.Name)[0], Number: number})
	}
	room.Cards = append(room.Cards, templates.SampleCard{Owner: "Unknown", Number: "0009900011"})

	var err error
	_, f.agentKey, err = registry.Add(ctx, account.Caller{Person: f.staff}, station.Station{Kind: station.Agent, Name: "Agent of the simulated microscope", Instruments: []id.Instrument{practice}})
	return room, err
}

// RunAgent runs the real agent against the demo at an address, until ctx is done.
func (f *Facility) RunAgent(ctx context.Context, address, dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	scope := func(action string) agent.Command { return agent.Command{self, ScopeCommand, action} }
	config := agent.Config{
		URL: address, Key: string(f.agentKey), Dir: dir, StateFile: filepath.Join(dir, "agent.state"),
		Actions: map[string]agent.Command{"home": scope("home")},
	}
	config.Hooks.Unlock, config.Hooks.Warn, config.Hooks.Lock = scope("unlock"), scope("warn"), scope("lock")
	return agent.Run(ctx, config, slog.New(slog.DiscardHandler))
}

// readScope takes a microscope that has not been worked yet as locked, and at home.
func readScope(dir string) (scope templates.Scope) {
	content, _ := os.ReadFile(filepath.Join(dir, scopeFile))
	_ = json.Unmarshal(content, &scope)
	return scope
}

// WorkScope does one action on the simulated microscope in the current folder.
func WorkScope(action string) error {
	scope := readScope(".")
	save := func() error {
		content, err := json.Marshal(scope)
		return errors.Join(err, atomic.WriteFile(scopeFile, strings.NewReader(string(content))))
	}
	switch action {
	case "unlock":
		scope = templates.Scope{Unlocked: true, Stage: 100}
	case "warn":
		scope.Warned = true
	case "lock":
		scope.Unlocked, scope.Warned = false, false
	case "home":
		for fmt.Println("Simulation: the stage is on its way home."); scope.Stage > 0; time.Sleep(500 * time.Millisecond) {
			scope.Stage = max(0, scope.Stage-10)
			if err := save(); err != nil {
				return err
			}
		}
		fmt.Println("Simulation: x=0 y=0 z=0")
	}
	return save()
}
