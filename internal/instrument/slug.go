package instrument

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/leasebook/internal/id"
)

const (
	maxSlugLength = 64
	// reservedSlug is the last segment of the address of the page that adds instruments.
	reservedSlug = "new"
)

var (
	slugSeparators = regexp.MustCompile(`[^a-z0-9]+`)
	// letterReplacer transliterates lowercase letters that have no decomposition into ASCII.
	letterReplacer = strings.NewReplacer(
		"ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ı", "i", "μ", "u",
	)
)

// SlugFor returns a valid slug for any name that is not blank. If the name has letters with no ASCII
// form, the slug ends with a hash of the name, so that two such names get different slugs.
func SlugFor(name string) id.Instrument {
	name = strings.TrimSpace(name)
	if name == "" {
		return ""
	}
	folded := letterReplacer.Replace(strings.Map(removeCombiningMark, strings.ToLower(norm.NFKD.String(name))))
	slug := strings.Trim(slugSeparators.ReplaceAllString(folded, "-"), "-")
	suffix := ""
	if slug == "" || slug == reservedSlug || strings.ContainsFunc(folded, isNonASCIILetter) {
		hash := sha256.Sum256([]byte(norm.NFC.String(name)))
		suffix = fmt.Sprintf("-%x", hash[:3])
	}
	if slug == "" {
		slug = "instrument"
	}
	slug = slug[:min(len(slug), maxSlugLength-len(suffix))]
	return id.Instrument(strings.TrimRight(slug, "-") + suffix)
}

func removeCombiningMark(character rune) rune {
	if unicode.Is(unicode.Mn, character) {
		return -1
	}
	return character
}

func isNonASCIILetter(character rune) bool {
	return character > unicode.MaxASCII && unicode.IsLetter(character)
}
