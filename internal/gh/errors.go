package gh

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v56/github"
)

const headerRemaining = "X-Ratelimit-Remaining"

var (
	// ErrNoRepository means that the repository is deleted, or hidden from the token.
	ErrNoRepository = errors.New("the repository does not exist, or the token may not read it")
	// ErrNoPull means that GitHub does not show the pull request, perhaps not yet.
	ErrNoPull = errors.New("the pull request does not exist")
)

// problem is one entry of a GraphQL reply's errors.
type problem struct {
	Type    string
	Message string
	Path    []any // names and indexes
}

func (p problem) under(field string) bool { return slices.Contains(p.Path, any(field)) }

// graphQLError is a reply with status 200 that reports problems.
type graphQLError struct {
	problems []problem
	header   http.Header
}

func (e *graphQLError) Error() string {
	messages := make([]string, len(e.problems))
	for i, p := range e.problems {
		messages[i] = p.Message
	}
	return "GitHub says: " + strings.Join(slices.Compact(messages), "; ")
}

func hasProblem(err error, types ...string) bool {
	e, ok := errors.AsType[*graphQLError](err)
	return ok && slices.ContainsFunc(e.problems, func(p problem) bool { return slices.Contains(types, p.Type) })
}

// answer returns the status and headers of the HTTP answer behind an error; 0 if there was none.
func answer(err error) (int, http.Header) {
	if e, ok := errors.AsType[*github.ErrorResponse](err); ok && e.Response != nil {
		return e.Response.StatusCode, e.Response.Header
	}
	if e, ok := errors.AsType[*ghinstallation.HTTPError](err); ok && e.Response != nil {
		return e.Response.StatusCode, e.Response.Header
	}
	return 0, nil
}

func status(err error) int {
	code, _ := answer(err)
	return code
}

// RateLimit reports whether err is a rate limit, and until when GitHub asks to wait.
// The time is zero where it does not say.
func RateLimit(err error, now time.Time) (until time.Time, limited bool) {
	if e, ok := errors.AsType[*github.RateLimitError](err); ok {
		return e.Rate.Reset.Time, true
	}
	if e, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		if e.RetryAfter != nil {
			until = now.Add(*e.RetryAfter)
		}
		return until, true
	}
	code, header := answer(err)
	if e, ok := errors.AsType[*graphQLError](err); ok {
		header, limited = e.header, hasProblem(err, "RATE_LIMITED", "RATE_LIMIT") || speaksOfLimit(err)
	} else if code == http.StatusTooManyRequests || code == http.StatusForbidden {
		limited = code == http.StatusTooManyRequests || speaksOfLimit(err) || header.Get("Retry-After") != ""
	}
	if !limited {
		return time.Time{}, false
	}
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return now.Add(time.Duration(seconds) * time.Second), true
	}
	if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && header.Get(headerRemaining) == "0" {
		return time.Unix(reset, 0), true
	}
	return time.Time{}, true
}

func speaksOfLimit(err error) bool {
	text := strings.ToLower(err.Error())
	return strings.Contains(text, "rate limit") || strings.Contains(text, "submitted too quickly")
}

// IsRateLimit is RateLimit without the time.
func IsRateLimit(err error) bool {
	_, limited := RateLimit(err, time.Time{})
	return limited
}

// IsRefusal reports whether GitHub said no in a way that neither waiting nor reading again will change.
func IsRefusal(err error) bool {
	if IsRateLimit(err) || IsRace(err) {
		return false
	}
	switch status(err) {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity, http.StatusConflict:
		return true
	}
	return hasProblem(err, "FORBIDDEN", "UNPROCESSABLE", "BRANCH_PROTECTION_RULE_VIOLATION") ||
		err != nil && strings.Contains(err.Error(), "rule violations found")
}

// IsNotFound reports whether something that a request named is not there, or is hidden.
func IsNotFound(err error) bool {
	return status(err) == http.StatusNotFound || hasProblem(err, "NOT_FOUND")
}

// IsUnauthorized reports whether GitHub rejected the token.
func IsUnauthorized(err error) bool { return status(err) == http.StatusUnauthorized }

// IsUninstalled reports whether the installation for which a token was wanted is gone.
func IsUninstalled(err error) bool {
	_, aboutToken := errors.AsType[*ghinstallation.HTTPError](err)
	return aboutToken && status(err) == http.StatusNotFound
}

// IsRace reports whether someone else moved a branch first, or created a branch, label or pull request of the same name.
func IsRace(err error) bool {
	if err == nil {
		return false
	}
	text := err.Error()
	return hasProblem(err, "STALE_DATA") || slices.ContainsFunc([]string{"Expected branch to point to", "already exists", "already_exists"},
		func(sign string) bool { return strings.Contains(text, sign) })
}

// isPassing reports whether the same read may well succeed a moment later.
func isPassing(err error) bool {
	if IsRateLimit(err) || errors.Is(err, context.Canceled) || errors.Is(err, ErrNoRepository) {
		return false
	}
	code := status(err)
	return (code == 0 || code >= http.StatusInternalServerError) && !IsRefusal(err) && !IsNotFound(err)
}
