package timeline_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/internal/timeline"
)

func buildSpanOfSeconds(start, end int64) timeline.Span {
	return timeline.Span{Start: time.Unix(start, 0), End: time.Unix(end, 0)}
}

func TestDowntimeMergesCloseIntervals(t *testing.T) {
	t.Parallel()
	downtime := timeline.Downtime{}.
		Add(buildSpanOfSeconds(100, 120)).
		Add(buildSpanOfSeconds(0, 20)).
		Add(buildSpanOfSeconds(29, 40)).
		Add(buildSpanOfSeconds(105, 110))

	assert.Equal(t, timeline.Downtime{buildSpanOfSeconds(0, 40), buildSpanOfSeconds(100, 120)}, downtime)
}

func TestDowntimeAffectsInstantsWithinItsMargin(t *testing.T) {
	t.Parallel()
	downtime := timeline.Downtime{buildSpanOfSeconds(100, 120), buildSpanOfSeconds(1000, 2000)}
	expectedBySecond := map[int64]bool{99: false, 100: true, 179: true, 180: false, 2999: true, 3000: false}
	for second, expected := range expectedBySecond {
		_, found := downtime.FindAffecting(time.Unix(second, 0))
		assert.Equal(t, expected, found, "second %d", second)
	}
}
