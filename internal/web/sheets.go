package web

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"relnote/internal/drafts"
	"relnote/internal/store"
	"relnote/internal/web/review"
	"relnote/internal/work"
)

// sheetBudget bounds the size of the files whose sheets are kept. A sheet takes up to twice that of its files.
const sheetBudget = 8 << 20

// sheets keeps one version each of the drafts that were last shown.
type sheets struct {
	env     *work.Env
	opening singleflight.Group

	mu   sync.Mutex
	kept *simplelru.LRU[string, keptSheet]
	size int
}

type keptSheet struct {
	sheet *review.Sheet
	// version names all that the sheet is made from.
	version string
	size    int
}

func newSheets(env *work.Env) *sheets {
	s := &sheets{env: env}
	// It refuses only a count below 1.
	s.kept, _ = simplelru.NewLRU(math.MaxInt, func(_ string, evicted keptSheet) { s.size -= evicted.size })
	return s
}

func (s *sheets) get(ctx context.Context, p work.Project, release store.Release) (*review.Sheet, error) {
	key, version := fmt.Sprintln(p.ID, release.Name), fmt.Sprintln(p.URL, release.Blobs, p.ValidConfig)
	sheet, err, _ := s.opening.Do(key+version, func() (any, error) {
		if kept, ok := s.lookUp(key); ok && kept.version == version {
			return kept.sheet, nil
		}
		// Other visitors may be waiting for the same sheet.
		files, err := drafts.Read(context.WithoutCancel(ctx), s.env, p, release.Blobs)
		if err != nil {
			return nil, err
		}
		d, err := drafts.Open(p, files)
		if err != nil {
			return nil, err
		}
		sheet := review.NewSheet(d, p.Config)
		s.keep(key, keptSheet{sheet, version, len(version) + len(files.Markdown) + len(files.JSON)})
		return sheet, nil
	})
	if err != nil {
		return nil, err
	}
	return sheet.(*review.Sheet), nil
}

func (s *sheets) lookUp(key string) (keptSheet, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.kept.Get(key)
}

// keep always keeps the newest sheet, however large.
func (s *sheets) keep(key string, kept keptSheet) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kept.Remove(key)
	for s.size += kept.size; s.size > sheetBudget && s.kept.Len() > 0; {
		s.kept.RemoveOldest()
	}
	s.kept.Add(key, kept)
}
