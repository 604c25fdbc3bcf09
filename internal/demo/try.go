package demo

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"relnote/internal/page"
	"relnote/internal/stage"
	"relnote/internal/standin"
	"relnote/notes"
)

const (
	tryPath = "/try"
	// maxForm fits the longest description, with four bytes a character and three for each of those.
	maxForm = 12*notes.MaxBodyLength + 100
)

//go:embed try.html
var files embed.FS

var tryPage = page.New(files, nil, "try.html")

// tryBox is the page on which a visitor's text is opened as a pull request.
type tryBox struct {
	mu    sync.Mutex
	stage *stage.Stage // nil while the story runs
	repo  *standin.Repo
	last  *standin.Pull
}

// trial is what the page shows.
type trial struct {
	Body    string
	Problem string
	// The rest is set once there is a pull request.
	Number  int
	URL     string
	Labels  []string
	Check   standin.Check
	Summary template.HTML
}

func (b *tryBox) open(s *stage.Stage, repo *standin.Repo) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stage, b.repo = s, repo
}

func (b *tryBox) addTo(pages http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", pages)
	mux.HandleFunc("GET "+tryPath, func(w http.ResponseWriter, r *http.Request) {
		tryPage.Render(w, r, http.StatusOK, trial{Body: "/kind bug\n\n" + block("this PR fixes a crash in --watch mode")})
	})
	mux.Handle("POST "+tryPath, http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(http.HandlerFunc(b.submit), maxForm)))
	return mux
}

func (b *tryBox) submit(w http.ResponseWriter, r *http.Request) {
	err := r.ParseForm()
	t, status := trial{Body: r.PostForm.Get("body")}, http.StatusOK
	if err != nil || utf8.RuneCountInString(t.Body) > notes.MaxBodyLength {
		t.Problem, status = fmt.Sprintf("Send a description of at most %d characters, as on GitHub.", notes.MaxBodyLength), http.StatusBadRequest
	} else if err := b.try(r.Context(), &t); err != nil {
		t.Problem, status = "There is no answer: "+err.Error(), http.StatusServiceUnavailable
	}
	tryPage.Render(w, r, status, t)
}

// try opens a new pull request each time, since labels from an earlier text would stay.
func (b *tryBox) try(ctx context.Context, t *trial) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.stage == nil {
		return errors.New("the demo is still telling its story")
	}
	if b.last != nil {
		b.last.Close(contributor)
	}
	b.last = b.repo.Open(standin.Proposal{Author: contributor, Fork: true, Title: "Try a description", Body: t.Body})
	if err := settle(ctx, b.stage); err != nil {
		return err
	}
	check, ok := b.last.Check()
	if !ok {
		return fmt.Errorf("#%d has no check", b.last.Number)
	}
	// goldmark leaves out raw HTML and dangerous links.
	var summary bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(check.Summary), &summary); err != nil {
		return err
	}
	t.Number, t.URL, t.Labels, t.Check, t.Summary = b.last.Number, b.last.URL(), b.last.Labels(), check, template.HTML(summary.String())
	return nil
}
