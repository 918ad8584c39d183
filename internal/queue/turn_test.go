package queue_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/timeline"
)

func TestTurnIsLaidOutOnlyBeforeGiveUpTime(t *testing.T) {
	start := time.Date(2041, time.June, 12, 9, 0, 0, 0, time.UTC)
	cases := []struct {
		name           string
		state          queue.State
		giveUpAt       time.Time
		expectedReason queue.NoEstimateReason
	}{
		{"gives up after the start", queue.Waiting, start.Add(time.Microsecond), ""},
		{"gives up at the start", queue.Waiting, start, queue.NoTurnInTime},
		{"gives up before the start", queue.Waiting, start.Add(-time.Hour), queue.NoTurnInTime},
		{"has the offer", queue.Offered, start.Add(-time.Hour), ""},
	}
	for _, testCase := range cases {
		t.Run(testCase.name, func(t *testing.T) {
			line := queue.Line{{State: testCase.state, Length: time.Hour, GiveUpAt: testCase.giveUpAt}}

			turn := line.Turns(start, instrument.Policy{Term: 4 * time.Hour}, timeline.Calendar{})[0]

			assert.Equal(t, testCase.expectedReason, turn.NoEstimateReason)
			assert.Equal(t, testCase.expectedReason != "", turn.Expected.Empty())
		})
	}
}
