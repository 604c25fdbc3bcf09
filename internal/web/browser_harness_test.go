package web_test

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"
)

// lacking skips a test whose tool is absent, except in CI.
func lacking(t *testing.T, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}

func startChromium(t *testing.T) *rod.Browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		lacking(t, "chromium is not on PATH")
	}
	launch := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0)
	launch.Set("disable-gpu").Set("disable-quic").Set("disable-background-networking").Set("disable-component-update").Set("disable-sync")
	address, err := launch.Launch()
	require.NoError(t, err)
	t.Cleanup(launch.Cleanup)
	browser := rod.New().ControlURL(address).NoDefaultDevice()
	if err := browser.Connect(); err != nil {
		launch.Kill()
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if browser.Close() != nil {
			launch.Kill()
		}
	})
	return browser
}

// tab is a page with cookies of its own. Its Must methods fail the test.
type tab struct{ *rod.Page }

func newTab(t *testing.T, browser *rod.Browser) tab {
	profile := browser.WithPanic(func(err any) { t.Fatal(err) }).MustIncognito()
	t.Cleanup(profile.MustClose)
	return tab{profile.MustPage().Timeout(2 * time.Minute)}.sized(1200, 900)
}

func (b tab) sized(width, height int) tab {
	b.MustSetViewport(width, height, 1, false)
	return b
}

func (b tab) open(address string) tab {
	return b.loading(func() { b.MustNavigate(address) })
}

// loading does something that leads to another page, and waits for that.
func (b tab) loading(act func()) tab {
	wait := b.WaitEvent(&proto.PageLoadEventFired{})
	act()
	wait()
	return b
}

// click follows the first link or button whose text matches a pattern.
func (b tab) click(pattern string) tab {
	return b.loading(func() { b.MustElementR("a, button", pattern).MustClick() })
}

func (b tab) fill(selector, text string) tab {
	b.MustElement(selector).MustSelectAllText().MustInput(text)
	return b
}

func (b tab) text(selector string) string { return b.MustElement(selector).MustText() }

func (b tab) signIn(w *world, login string) tab {
	return b.open(w.URL).click("^Sign in$").click("^" + login + "$")
}

func (b tab) prefer(t *testing.T, scheme string) {
	features := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}}
	require.NoError(t, proto.EmulationSetEmulatedMedia{Features: features}.Call(b))
}
