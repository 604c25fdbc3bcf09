package web_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

const showcasePath = repoPath + "/releases/v1.5.0"

// showcase has something in every part of every page.
func showcase(t *testing.T) *world {
	w := newWorld(t)
	w.repo.Commit("maintainer", "main", "Add go.mod", standin.Files{"go.mod": "module widget\n\nrequire golang.org/x/net v0.30.0\n"})
	w.repo.Tag("maintainer", "v1.4.0", "main")
	w.settle()
	for _, pr := range []struct{ title, note, labels string }{
		{"Drop the old store flag", "Removed `--legacy-store`. Action required: run `widget migrate` once before you upgrade.", "kind/cleanup sig/storage"},
		{"Add CSV export", "Added `widget export --format csv`, which keeps the order of the columns.", "kind/feature sig/cli"},
		{"Allow a longer timeout", "This PR adds the --timeout flag for slow networks", "kind/feature sig/cli"},
		{"Handle an empty cache", "Fixed a crash on start when the cache was empty.", "kind/bug sig/storage"},
		{"Retry uploads", "Fixed uploads that stopped after a lost connection. They now resume from the last complete chunk.", "kind/bug sig/network"},
		{"Tidy the logs", "", "kind/cleanup"},
		{"Fix the help", "Fixed the help.", "kind/bug"},
	} {
		proposal := standin.Proposal{Title: pr.title, Body: block(pr.note), Labels: strings.Fields(pr.labels)}
		if pr.title == "Retry uploads" {
			proposal.Files = standin.Files{"go.mod": "module widget\n\nrequire golang.org/x/net v0.31.0\n"}
		}
		w.repo.Open(proposal).Merge("maintainer", standin.Squash)
	}
	w.repo.Open(standin.Proposal{Title: "Speed up the search", Fork: true})
	w.repo.Open(standin.Proposal{Title: "Add a dark theme", Body: block("added a dark theme"), Labels: []string{"kind/feature"}})
	w.repo.Pull(4).Edit("contributor", block("Fixed a crash on start when the cache was empty or unreadable."))
	w.settle()
	c := w.signIn("reviewer")
	c.press(c.get(showcasePath), "#pr-1", "review")
	c.press(c.get(showcasePath), "#pr-2", "review")
	c.press(c.get(showcasePath+"/entries/7"), "", "hide")
	w.settle()

	gadget := w.Hub.CreateRepoWith("example/gadget", standin.RepoOptions{Private: true})
	gadget.Grant("maintainer", standin.Write)
	gadget.Protect("*")
	gadget.Open(standin.Proposal{Body: block(note), Labels: []string{"kind/bug"}}).Merge("maintainer", standin.Squash)
	w.settle()
	return w
}

// tour stops at every kind of page.
func tour(t *testing.T, b tab, stop func(name string)) {
	fresh, link := unregistered(t)
	b.open(link)
	stop("setup")
	b.fill("#public_url", fresh.URL).click("Continue")
	stop("setup-confirm")
	b.click("Register on GitHub")
	stop("setup-done")

	w := showcase(t)
	visit := func(name, path string) {
		b.open(w.URL + path)
		stop(name)
	}
	visit("not-found", "/absent")
	visit("message", "/auth/callback")
	visit("release-public", showcasePath)
	b.signIn(w, "maintainer")
	stop("overview")
	visit("repository", repoPath)
	visit("status", "/status")
	visit("pull-merged", repoPath+"/pulls/4")
	visit("pull-failing", repoPath+"/pulls/8")
	visit("pull-passing", repoPath+"/pulls/9")
	b.open(w.URL + showcasePath + "#pr-5").MustEval(`() => document.querySelectorAll("details").forEach(d => d.open = true)`)
	stop("release")
	visit("entry", showcasePath+"/entries/3")
	b.fill("#text", "Added --timeout for slow networks").MustEval(`() => document.querySelector("[name=version]").value = "older"`)
	b.click("^Save$")
	stop("conflict")
	w.Hub.RevokeTokens()
	b.click("^Save$")
	stop("unsaved")
}

const seriousFindings = `async () => (await axe.run({resultTypes: ["violations"]})).violations
	.filter(v => v.impact == "serious" || v.impact == "critical")
	.flatMap(v => v.nodes.map(n => v.id + " at " + n.target + ": " + n.failureSummary)).join("\n")`

// accessibility also saves a picture of each page, if RELNOTE_SCREENSHOTS names a folder.
func accessibility(t *testing.T, browser *rod.Browser) {
	if os.Getenv("RELNOTE_AXE") == "" {
		lacking(t, "RELNOTE_AXE does not name axe.min.js of the npm package axe-core")
	}
	axe, err := os.ReadFile(os.Getenv("RELNOTE_AXE"))
	require.NoError(t, err)
	b := newTab(t, browser)
	tour(t, b, func(name string) {
		// The debugger's script is not under the page's policy.
		_, err := proto.RuntimeEvaluate{Expression: string(axe)}.Call(b)
		require.NoError(t, err)
		for _, look := range []struct {
			scheme string
			width  int
		}{{"dark", 360}, {"light", 1200}} {
			b.sized(look.width, 900).prefer(t, look.scheme)
			b.MustEval(`() => document.getAnimations().forEach(a => a.finish())`)
			assert.Empty(t, b.MustEval(seriousFindings).Str(), "%s, %s", name, look.scheme)
			assert.LessOrEqual(t, b.MustEval(`() => document.documentElement.scrollWidth`).Int(), look.width, "%s scrolls sideways", name)
			if folder := os.Getenv("RELNOTE_SCREENSHOTS"); folder != "" {
				b.MustScreenshotFullPage(filepath.Join(folder, name+"-"+look.scheme+".png"))
			}
		}
	})
}
