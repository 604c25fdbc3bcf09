package web_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"relnote/internal/web/review"
)

func largeWorld(t testing.TB, size int) *world {
	w := newWorld(t)
	w.Hub.Unheard(func() {
		for i := range size {
			text := fmt.Sprintf("Fixed `widget sync` for volume %d, which waited for ever when [the server](https://example.com) closed the connection", i)
			if i%4 > 0 { // The others get a suggestion.
				text += "."
			}
			w.merge(text, []string{"kind/bug", "kind/feature", "kind/cleanup"}[i%3], fmt.Sprint("sig/group-", i%20))
		}
	})
	require.NoError(t, w.Restart(t.Context()))
	w.settle()
	return w
}

// BenchmarkReleasePage serves a reviewer over loopback, and fails if that takes a request to GitHub.
func BenchmarkReleasePage(b *testing.B) {
	for _, size := range []int{40, 400, 5000} {
		b.Run(fmt.Sprint(size, " notes"), func(b *testing.B) {
			w := largeWorld(b, size)
			c := w.signIn("maintainer")
			page := c.get(releasePath)
			require.Len(b, page.entries(), min(size, review.PageSize))
			require.Equal(b, fmt.Sprint(size, " of ", size, " left to review"), page.text("#remaining"))
			w.Hub.ResetRequests()
			for b.Loop() {
				response, err := c.Get(w.URL + releasePath)
				require.NoError(b, err)
				_, err = io.Copy(io.Discard, response.Body)
				require.NoError(b, err)
				require.NoError(b, response.Body.Close())
				require.Equal(b, http.StatusOK, response.StatusCode)
			}
			require.Empty(b, w.Hub.Requests())
		})
	}
}
