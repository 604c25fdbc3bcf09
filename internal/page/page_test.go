package page_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/page"
)

func get(path string) *http.Request { return httptest.NewRequest(http.MethodGet, path, nil) }

func TestTextStaysTextUnderAStrictPolicy(t *testing.T) {
	w := httptest.NewRecorder()
	page.Message(w, get("/"), http.StatusNotFound, "</title>", "<script>alert(1)</script>")

	assert.Equal(t, http.StatusNotFound, w.Code)
	assert.Contains(t, w.Body.String(), "<title>&lt;/title&gt; · relnote</title>")
	assert.NotContains(t, w.Body.String(), "<script")
	assert.Regexp(t, `^default-src 'none';.* form-action 'self'$`, w.Header().Get("Content-Security-Policy"))
	assert.Equal(t, "no-store", w.Header().Get("Cache-Control"))
}

func TestRender(t *testing.T) {
	files := fstest.MapFS{"p.html": {Data: []byte(
		`{{define "title"}}T{{end}}{{define "nav"}}<li>Status</li>{{end}}{{define "main"}}Hello {{.Name}}{{end}}`)}}
	p := page.New(files, nil, "p.html")

	w := httptest.NewRecorder()
	p.Render(w, get("/"), http.StatusOK, struct{ Name string }{"maintainer"}, "https://github.com")
	assert.Contains(t, w.Body.String(), "Hello maintainer")
	assert.Contains(t, w.Body.String(), "<li>Status</li>")
	assert.Contains(t, w.Header().Get("Content-Security-Policy"), "form-action 'self' https://github.com")

	w = httptest.NewRecorder()
	p.Render(w, get("/"), http.StatusOK, 42)
	assert.Equal(t, http.StatusInternalServerError, w.Code)
	assert.NotContains(t, w.Body.String(), "Hello", "half a page is not sent")
}

func TestEveryLinkedAssetIsServedAndCached(t *testing.T) {
	w := httptest.NewRecorder()
	page.Message(w, get("/"), http.StatusOK, "", "")
	links := regexp.MustCompile(`/assets/[^"]+`).FindAllString(w.Body.String(), -1)
	require.NotEmpty(t, links)

	for _, link := range links {
		first, second := httptest.NewRecorder(), httptest.NewRecorder()
		page.Assets().ServeHTTP(first, get(link))
		assert.Equal(t, http.StatusOK, first.Code, link)
		assert.Regexp(t, `^(text/css|image/svg\+xml)`, first.Header().Get("Content-Type"), link)

		again := get(link)
		again.Header.Set("If-None-Match", first.Header().Get("ETag"))
		page.Assets().ServeHTTP(second, again)
		assert.Equal(t, http.StatusNotModified, second.Code, link)
	}
}

func TestOnlyAssetsAreServed(t *testing.T) {
	for _, path := range []string{"/assets/", "/assets/absent.css", "/assets/../layout.html"} {
		w := httptest.NewRecorder()
		page.Assets().ServeHTTP(w, get(path))
		assert.Equal(t, http.StatusNotFound, w.Code, path)
	}
}
