package postgres

import "strings"

// maxSearchWords bounds the conditions that one search adds to a statement.
const maxSearchWords = 10

// SplitSearchWords returns the first maxSearchWords words of text, which spaces or commas separate.
func SplitSearchWords(text string) []string {
	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	return words[:min(len(words), maxSearchWords)]
}
