package handlers

import (
	"errors"
	"io"
	"net/http"

	"github.com/palantir/go-githubapp/githubapp"
	"golang.org/x/sync/semaphore"
)

const (
	// maxBody is the largest webhook that GitHub sends.
	maxBody = 25 << 20
	// A body must be read whole before its signature can be checked. The first freeBytes
	// of each cost nothing, so that large ones cannot crowd out the usual; the rest share sharedBytes.
	freeBytes   = 64 << 10
	sharedBytes = 32 << 20
)

var errCrowded = errors.New("too many large deliveries at once")

func limitBodies(next http.Handler) http.Handler {
	shared := semaphore.NewWeighted(sharedBytes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > maxBody {
			refuseSize(w)
			return
		}
		body := &meteredBody{ReadCloser: http.MaxBytesReader(w, r.Body, maxBody), shared: shared}
		defer func() { shared.Release(body.held) }()
		r.Body = body
		next.ServeHTTP(w, r)
	})
}

// meteredBody pays for bytes as they arrive, so a slow sender holds only what it has sent.
type meteredBody struct {
	io.ReadCloser
	shared     *semaphore.Weighted
	read, held int64
}

func (b *meteredBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.read += int64(n)
	if due := b.read - freeBytes - b.held; due > 0 {
		if !b.shared.TryAcquire(due) {
			return n, errCrowded
		}
		b.held += due
	}
	return n, err
}

func refuseSize(w http.ResponseWriter) {
	http.Error(w, "The body is over 25 MB", http.StatusRequestEntityTooLarge)
}

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	invalid, _ := errors.AsType[githubapp.ValidationError](err)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](invalid.Cause); tooLarge {
		refuseSize(w)
		return
	}
	if errors.Is(invalid.Cause, errCrowded) {
		err = githubapp.ErrCapacityExceeded
	}
	githubapp.DefaultErrorCallback(w, r, err)
}
