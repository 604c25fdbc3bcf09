package web_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"relnote/internal/stage"
	"relnote/internal/standin"
	"relnote/internal/web"
)

const (
	repoPath     = "/repos/example/widget"
	releasePath  = repoPath + "/releases/v0.1.0"
	draftsBranch = "relnote/drafts"
	draftFile    = "release-notes/v0.1.0.md"
)

func entryPath(number int) string { return fmt.Sprint(releasePath, "/entries/", number) }

// world is the real server with one repository, in which maintainer and reviewer may write and reader may read.
type world struct {
	*stage.Stage
	t       testing.TB
	repo    *standin.Repo
	elapsed atomic.Int64
}

func startWorld(t testing.TB, options stage.Options) *world {
	w := &world{t: t}
	options.Pages = func(site http.Handler) http.Handler {
		site.(*web.Site).SetClock(func() time.Time { return time.Now().Add(time.Duration(w.elapsed.Load())) })
		return site
	}
	var err error
	w.Stage, err = stage.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, w.Close()) })
	w.repo = w.Hub.CreateRepo("example/widget")
	w.repo.Grant("maintainer", standin.Write)
	w.repo.Grant("reviewer", standin.Write)
	w.repo.Grant("reader", standin.Triage)
	return w
}

// newWorld has these notes merged as bug fixes, numbered from 1.
func newWorld(t testing.TB, notes ...string) *world {
	w := startWorld(t, stage.Options{})
	w.Hub.Install("example")
	for _, note := range notes {
		w.merge(note, "kind/bug")
	}
	w.settle()
	return w
}

func block(note string) string { return "```release-note\n" + note + "\n```" }

func (w *world) merge(note string, labels ...string) {
	w.repo.Open(standin.Proposal{Body: block(note), Labels: labels}).Merge("maintainer", standin.Squash)
}

func (w *world) settle() {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), 2*time.Minute)
	defer cancel()
	require.NoError(w.t, w.Settle(ctx))
}

func (w *world) makePrivate() {
	w.repo.SetPrivate(true)
	w.settle()
}

// pass ages what the pages know of access.
func (w *world) pass(d time.Duration) { w.elapsed.Add(int64(d)) }

func (w *world) draft() string {
	text, _ := w.repo.File(draftsBranch, draftFile)
	return text
}

func (w *world) editByHand(old, replacement string) {
	require.Contains(w.t, w.draft(), old)
	w.repo.Commit("reviewer", draftsBranch, "Edit", standin.Files{draftFile: strings.Replace(w.draft(), old, replacement, 1)})
}

// client is a browser without script or style.
type client struct {
	*http.Client
	w *world
}

func (w *world) stranger() client {
	jar, err := cookiejar.New(nil)
	require.NoError(w.t, err)
	return client{&http.Client{Jar: jar}, w}
}

func (w *world) signIn(login string) client {
	c := w.stranger()
	c.signIn(login, "/")
	return c
}

func (c client) signIn(login, next string) reply {
	return c.post(c.get("/auth/sign-in?next="+url.QueryEscape(next)).URL.String(), url.Values{"choice": {login}})
}

// stopping returns the same browser, but one that follows no redirect.
func (c client) stopping() client {
	return client{&http.Client{Jar: c.Jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}, c.w}
}

type reply struct {
	*goquery.Document
	Status int
	Header http.Header
	URL    *url.URL
}

func (r reply) text(selector string) string {
	return strings.Join(strings.Fields(r.Find(selector).Text()), " ")
}

// entries lists the ids of the entries shown.
func (r reply) entries() []string {
	return r.Find(".entries > li").Map(func(_ int, s *goquery.Selection) string { return s.AttrOr("id", "copy") })
}

func (c client) get(address string) reply { return c.do(http.MethodGet, address, "", http.Header{}) }

func (c client) post(address string, form url.Values, header ...string) reply {
	headers := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	for i := 0; i < len(header); i += 2 {
		headers.Set(header[i], header[i+1])
	}
	return c.do(http.MethodPost, address, form.Encode(), headers)
}

func (c client) do(method, address, body string, header http.Header) reply {
	t := c.w.t
	if strings.HasPrefix(address, "/") {
		address = c.w.URL + address
	}
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	require.NoError(t, err)
	request.Header, request.Close = header, true
	response, err := c.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	document, err := goquery.NewDocumentFromReader(response.Body)
	require.NoError(t, err)
	return reply{document, response.StatusCode, response.Header, response.Request.URL}
}

// formOf returns what pressing the button with that action would send, and where to.
func (c client) formOf(page reply, within, action string) (string, url.Values) {
	button := page.Find(within + " button[value=" + action + "]")
	require.Equal(c.w.t, 1, button.Length(), "the button %q in %q of: %s", action, within, page.text("main"))
	form := button.Closest("form")
	if id, ok := button.Attr("form"); ok {
		form = page.Find("#" + id)
	}
	values := url.Values{"action": {action}}
	for _, field := range form.Find("input, textarea, select").EachIter() {
		value := field.AttrOr("value", field.Text())
		if field.Is("select") {
			value = field.Find("[selected]").Text()
		}
		values.Set(field.AttrOr("name", ""), value)
	}
	target, err := page.URL.Parse(form.AttrOr("action", ""))
	require.NoError(c.w.t, err)
	return target.String(), values
}

// press fills in fields, given as names and values, and presses a button.
func (c client) press(page reply, within, action string, fields ...string) reply {
	target, values := c.formOf(page, within, action)
	for i := 0; i < len(fields); i += 2 {
		values.Set(fields[i], fields[i+1])
	}
	return c.post(target, values)
}
