package web

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSheetsKeepToTheirBudget(t *testing.T) {
	s := newSheets(nil)
	s.keep("a", keptSheet{size: sheetBudget / 2})
	s.keep("b", keptSheet{size: sheetBudget / 2})
	s.lookUp("a")
	s.keep("c", keptSheet{size: 1})
	s.keep("c", keptSheet{size: sheetBudget / 2})
	assert.Equal(t, []string{"a", "c"}, s.kept.Keys())

	s.keep("huge", keptSheet{size: 2 * sheetBudget})
	assert.Equal(t, []string{"huge"}, s.kept.Keys())
	assert.Equal(t, 2*sheetBudget, s.size)
}
