package access

import (
	"context"
	"crypto/sha256"
	"errors"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"relnote/internal/gh"
)

const (
	// freshFor is how long GitHub's answer is believed, and usableFor how long while GitHub fails to give a new one.
	freshFor  = 2 * time.Minute
	usableFor = 10 * time.Minute
	// retryAfter keeps visitors from adding to the load on a GitHub that fails.
	retryAfter = 10 * time.Second
	askTimeout = 20 * time.Second
	maxAnswers = 2048
)

// answer is what GitHub last said, and how asking last went.
type answer struct {
	accesses    gh.Accesses
	said, asked time.Time
	err         error
}

// memory keeps answers by the hash of their question, which may hold a token.
type memory struct {
	answers *lru.Cache[string, answer]
	asking  singleflight.Group
}

func newMemory() *memory {
	answers, _ := lru.New[string, answer](maxAnswers) // It refuses only a size below 1.
	return &memory{answers: answers}
}

// recall returns an answer no older than maxAge, or an older one while GitHub fails. With maxAge 0 it always asks.
func (m *memory) recall(ctx context.Context, question string, now time.Time, maxAge time.Duration, ask func(context.Context) (gh.Accesses, error)) (gh.Accesses, error) {
	hash := sha256.Sum256([]byte(question))
	key := string(hash[:])
	last, _ := m.answers.Get(key)
	renew := func() (any, error) {
		// Other visitors may be waiting for the same answer.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), askTimeout)
		defer cancel()
		accesses, err := ask(ctx)
		next := answer{accesses: accesses, said: now, asked: now, err: err}
		if errors.Is(err, ErrSignedOut) {
			next.accesses, next.said = nil, time.Time{}
		} else if err != nil {
			next.accesses, next.said = last.accesses, last.said
		}
		m.answers.Add(key, next)
		return next, err
	}
	if maxAge == 0 {
		next, err := renew()
		if err != nil {
			return nil, err
		}
		return next.(answer).accesses, nil
	}
	if now.Sub(last.said) >= maxAge && now.Sub(last.asked) >= retryAfter {
		next, _, _ := m.asking.Do(key, renew)
		last = next.(answer)
	}
	if now.Sub(last.said) >= usableFor {
		return nil, last.err
	}
	return last.accesses, nil
}
