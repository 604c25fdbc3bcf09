package handlers

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"relnote/internal/job"
)

func TestEveryEventThatIsActedOnHasATranslator(t *testing.T) {
	assert.ElementsMatch(t, job.Events(), slices.Collect(maps.Keys(translators)))
}
