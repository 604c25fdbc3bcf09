package demo

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/stage"
	"relnote/internal/stage/stagetest"
	"relnote/internal/standin"
	"relnote/notes"
)

func TestTheStoryStopsAtAStepThatDoesNotComeOut(t *testing.T) {
	var out strings.Builder
	p := newPlay(stagetest.Start(t, stage.Options{}).Stage, &out)
	p.repo.Commit(maintainer, "main", "Turn the commands off", standin.Files{config.Path: "commands: false\n"})

	err := p.tell(t.Context(), story)

	require.ErrorIs(t, err, ErrAmiss)
	assert.ErrorContains(t, err, "the check of #2 to be success")
	assert.NotContains(t, out.String(), "\n3. ")
}

// serve runs the demo until the test ends, and returns the address that it prints for the box.
func serve(t *testing.T) string {
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	result := make(chan error, 1)
	go func() {
		result <- Run(ctx, out, Options{})
		out.Close()
	}()
	t.Cleanup(func() {
		stop()
		assert.NoError(t, <-result)
	})
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if line := lines.Text(); strings.HasSuffix(line, tryPath) {
			go func() { _, _ = io.Copy(io.Discard, printed) }()
			return line[strings.LastIndex(line, " ")+1:]
		}
	}
	require.FailNow(t, "the demo printed no address")
	return ""
}

func TestTheBoxShowsTheRealCheck(t *testing.T) {
	address := serve(t)
	try := func(body, site string) (status int, html string) {
		request, err := http.NewRequest(http.MethodPost, address, strings.NewReader(url.Values{"body": {body}}.Encode()))
		require.NoError(t, err)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("Sec-Fetch-Site", site)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, string(text)
	}

	status, html := try("/kind bug\r\n\r\n"+block("Fixed <script>alert(1)</script>."), "same-origin")
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, html, "Passes")
	assert.Contains(t, html, "Bug or Regression")
	assert.NotContains(t, html, "<script>")

	_, html = try(block("Fixed a leak."), "same-origin")
	assert.Contains(t, html, "Fails", "the earlier text's kind does not linger")

	status, html = try(strings.Repeat("é", notes.MaxBodyLength+1), "same-origin")
	assert.Equal(t, http.StatusBadRequest, status)
	assert.Contains(t, html, "at most 65536 characters")

	status, _ = try(block("Fixed a leak."), "cross-site")
	assert.Equal(t, http.StatusForbidden, status)
}
