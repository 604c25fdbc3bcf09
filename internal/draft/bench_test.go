package draft_test

import (
	"fmt"
	"strings"
	"testing"

	"relnote/internal/draft"
)

func manyNotes(count, length int) []draft.Note {
	kinds := []string{"bug", "feature", "cleanup", "api-change"}
	list := make([]draft.Note, count)
	for i := range list {
		sentence := fmt.Sprintf("Fixed `--flag-%d` when a <name> is empty. ", i*7919%count)
		list[i] = note(i+1, strings.Repeat(sentence, length/len(sentence)), kinds[i%len(kinds)], "sig/node")
	}
	return list
}

func eachSize(b *testing.B, run func(b *testing.B, list []draft.Note)) {
	for _, size := range [][2]int{{10, 150}, {500, 150}, {5000, 150}, {75, 15000}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) { run(b, manyNotes(size[0], size[1])) })
	}
}

func BenchmarkAddOne(b *testing.B) {
	eachSize(b, func(b *testing.B, list []draft.Note) {
		f := put(b, draft.Files{}, list...)
		for b.Loop() {
			put(b, f, note(len(list)+1, "Fixed a crash."))
		}
	})
}

func BenchmarkPutAll(b *testing.B) {
	eachSize(b, func(b *testing.B, list []draft.Note) {
		for b.Loop() {
			put(b, draft.Files{}, list...)
		}
	})
}

func BenchmarkMoveAll(b *testing.B) {
	eachSize(b, func(b *testing.B, list []draft.Note) {
		f := put(b, draft.Files{}, list...)
		for b.Loop() {
			from, to := open(b, f), open(b, draft.Files{})
			for _, n := range list {
				draft.Move(n.Record.PRNumber, from, to)
			}
			from.Files()
			to.Files()
		}
	})
}
