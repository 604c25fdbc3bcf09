package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALockedPullRequestGetsItsCheckAndNoComment(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."), "kind/bug")
		pr.Lock(maintainer)
		w.edit(pr, contributor, "The note is gone.")
		w.fails(pr)
		for _, request := range w.cost(func() { pr.Push(contributor, nil) }) {
			assert.NotContains(t, request, "addComment")
		}
		assert.Empty(t, pr.AppComments())
	})
}
