package instrument_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/internal/instrument"
)

func TestSlugForReturnsValidSlug(t *testing.T) {
	t.Parallel()
	for name, expectedPattern := range map[string]string{
		"Cryo-TEM 2":                   `^cryo-tem-2$`,
		"Ångström":                     `^angstrom$`,
		"Großes Rastermikroskop":       `^grosses-rastermikroskop$`,
		"µCT":                          `^uct$`,
		"透射电镜":                         `^instrument-[0-9a-f]{6}$`,
		"透射电镜 F200":                    `^f200-[0-9a-f]{6}$`,
		"New":                          `^new-[0-9a-f]{6}$`,
		"???":                          `^instrument-[0-9a-f]{6}$`,
		strings.Repeat("a", 70) + "电镜": `^a{57}-[0-9a-f]{6}$`,
		" ":                            `^$`,
	} {
		assert.Regexp(t, expectedPattern, string(instrument.SlugFor(name)), name)
	}
}
