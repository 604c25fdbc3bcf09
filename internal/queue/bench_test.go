package queue

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/database/dbtest"
)

func benchmarkEach(b *testing.B, bench func(b *testing.B, q *Queue)) {
	b.Run("sqlite", func(b *testing.B) { bench(b, open(b, dbtest.SQLite(b))) })
	b.Run("postgres", func(b *testing.B) { bench(b, open(b, dbtest.Postgres(b))) })
}

func BenchmarkDeliver(b *testing.B) {
	for _, callers := range []int{1, 16, 160} {
		b.Run(fmt.Sprint("callers=", callers), func(b *testing.B) {
			benchmarkEach(b, func(b *testing.B, q *Queue) {
				hint := make([]byte, 300)
				var sent atomic.Int64
				var sending sync.WaitGroup
				b.ReportAllocs()
				b.ResetTimer()
				for range callers {
					sending.Go(func() {
						for i := sent.Add(1); i <= int64(b.N); i = sent.Add(1) {
							assert.NoError(b, q.Deliver(context.Background(), rand.Text(), Mark{Key: fmt.Sprint("pr/1/", i%1000), Installation: 1, Hint: hint}))
						}
					})
				}
				sending.Wait()
				b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "deliveries/s")
			})
		})
	}
}

// BenchmarkMarkToWork measures one installation's latency while another is
// saturated and has a backlog.
func BenchmarkMarkToWork(b *testing.B) {
	for _, backlog := range []int{0, 1000, 10_000} {
		b.Run(fmt.Sprint("backlog=", backlog), func(b *testing.B) {
			benchmarkEach(b, func(b *testing.B, q *Queue) {
				for marks := range slices.Chunk(many("pr", 1, Live, backlog), 500) {
					mark(b, q, marks...)
				}
				q.timing.grace = 0
				began := make(chan struct{})
				serve(b, q, func(ctx context.Context, job Job) error {
					if job.Installation == 1 {
						<-ctx.Done()
					} else {
						began <- struct{}{}
					}
					return nil
				})
				for i := 0; b.Loop(); i++ {
					require.NoError(b, q.Mark(context.Background(), Mark{Key: fmt.Sprint("pr/2/", i), Installation: 2}))
					<-began
				}
			})
		})
	}
}
