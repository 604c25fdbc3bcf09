// Package demo plays a project's pull requests and releases against the real server
// and the GitHub stand-in, and prints what a user would see on GitHub.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"relnote/internal/stage"
	"relnote/internal/standin"
)

const (
	owner       = "example"
	maintainer  = "maintainer"
	contributor = "contributor"
	drafts      = "relnote/drafts"
	// patience ends a step that never comes out.
	patience = time.Minute
)

// Options say how the demo runs.
type Options struct {
	// Once ends the demo after the story. Otherwise it serves the pages until its context ends.
	Once bool
	// Listen is the pages' address. The default is a free loopback port.
	Listen string
}

// ErrAmiss is wrapped by the error for a step that did not come out as the story tells it.
var ErrAmiss = errors.New("the demo did not come out")

// Run plays the story to out. It reads no setting, and leaves no file.
func Run(ctx context.Context, out io.Writer, o Options) (err error) {
	if err := checkListen(o.Listen); err != nil {
		return err
	}
	box := &tryBox{}
	s, err := stage.Start(ctx, stage.Options{Listen: o.Listen, Pages: box.addTo})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	p := newPlay(s, out)
	if err := p.tell(ctx, story); err != nil || o.Once {
		return err
	}
	if err := p.leaveWorkToReview(ctx); err != nil {
		return err
	}
	box.open(s, p.repo)
	fmt.Fprintf(out, "\nThe demo goes on with a further release to review. Press Ctrl-C to stop it.\n\n"+
		"  Try a description   %s%s\n  Review the notes    %s/   (sign in as %s)\n  GitHub's stand-in   %s\n",
		s.URL, tryPath, s.URL, maintainer, p.repo.URL())
	<-ctx.Done()
	return nil
}

// checkListen refuses an address that the stand-in, which keeps to loopback, could not deliver to.
func checkListen(address string) error {
	if address == "" {
		return nil
	}
	host, _, err := net.SplitHostPort(address)
	if ip := net.ParseIP(host); err != nil || host != "" && host != "localhost" && !ip.IsLoopback() && !ip.IsUnspecified() {
		return fmt.Errorf("cannot listen on %q: give a loopback address and a port, such as 127.0.0.1:8080", address)
	}
	return nil
}

func newPlay(s *stage.Stage, out io.Writer) *play {
	repo := s.Hub.CreateRepo(owner + "/widget")
	repo.Grant(maintainer, standin.Admin)
	repo.Commit(maintainer, "main", "Start the module", goMod("v0.30.0"))
	repo.CreateLabel("kind/bug", "kind/feature", "kind/cleanup", "kind/deprecation", "sig/cli", "sig/storage")
	repo.Tag(maintainer, "v1.4.0", "main")
	s.Hub.Install(owner)
	return &play{stage: s, repo: repo, out: out}
}

func goMod(netVersion string) standin.Files {
	return standin.Files{"go.mod": "module example.com/widget\n\ngo 1.26\n\nrequire golang.org/x/net " + netVersion + "\n"}
}

func block(note string) string { return "```release-note\n" + note + "\n```" }
