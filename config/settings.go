package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/palantir/go-githubapp/githubapp"
	"github.com/rs/zerolog"
)

// gitHubWritesPerMinute is GitHub's documented limit on requests that create content.
const gitHubWritesPerMinute = 80

// Settings are the server's environment variables. They hold secrets: never log them.
type Settings struct {
	// GitHub has its URLs as LoadURLs gives them. App.IntegrationID is 0 while there are no credentials.
	GitHub githubapp.Config
	Listen string
	// PublicURL has no path and no final slash. It may be empty.
	PublicURL string
	// Database is a SQLite file's path or a postgres:// URL.
	Database      string
	DraftDelay    time.Duration
	SweepInterval time.Duration
	// WritesPerMinute is 0 if writes are not paced.
	WritesPerMinute int
	LogLevel        zerolog.Level
}

// LoadSettings reads the environment, and creates nothing. An empty variable
// counts as unset. The error names each wrong variable and repeats no value.
func LoadSettings(getenv func(string) string) (Settings, error) {
	env := environment{getenv: getenv}
	s := Settings{
		GitHub:          env.gitHubURLs(),
		Listen:          env.listen("RELNOTE_LISTEN"),
		PublicURL:       env.publicURL("RELNOTE_PUBLIC_URL"),
		Database:        env.database("RELNOTE_DATABASE"),
		DraftDelay:      env.duration("RELNOTE_DRAFT_DELAY", "2s", 0),
		SweepInterval:   env.duration("RELNOTE_SWEEP_INTERVAL", "15m", time.Millisecond),
		WritesPerMinute: env.count("RELNOTE_WRITES_PER_MINUTE", gitHubWritesPerMinute),
		LogLevel:        env.logLevel("RELNOTE_LOG_LEVEL"),
	}
	env.app(&s.GitHub)
	env.oauth(&s.GitHub)
	if err := errors.Join(env.errs...); err != nil {
		return Settings{}, err
	}
	return s, nil
}

// environment gathers the errors of all variables, so that one start shows them all.
type environment struct {
	getenv func(string) string
	errs   []error
}

func (e *environment) get(name string) string { return strings.TrimSpace(e.getenv(name)) }

func (e *environment) fail(format string, args ...any) {
	e.errs = append(e.errs, fmt.Errorf(format, args...))
}

// refuse leaves the value out, since a secret may have been pasted into any variable.
func (e *environment) refuse(name, accepts string) { e.fail("%s must be %s", name, accepts) }

func (e *environment) listen(name string) string {
	address := cmp.Or(e.get(name), "127.0.0.1:8080")
	if _, port, err := net.SplitHostPort(address); err != nil || !isPort(port) {
		e.refuse(name, "a host and port, such as 127.0.0.1:8080, or :8080 for every interface")
	}
	return address
}

func (e *environment) publicURL(name string) string {
	if e.get(name) == "" {
		return ""
	}
	address, err := PublicURL(e.get(name))
	if err != nil {
		e.refuse(name, err.Error())
	}
	return address
}

func (e *environment) duration(name, usual string, least time.Duration) time.Duration {
	d, err := time.ParseDuration(cmp.Or(e.get(name), usual))
	if err != nil || d < least {
		e.refuse(name, fmt.Sprintf("a duration with its unit, such as %s, and at least %s", usual, least))
	}
	return d
}

func (e *environment) count(name string, usual int) int {
	n, err := strconv.Atoi(cmp.Or(e.get(name), strconv.Itoa(usual)))
	if err != nil || n < 0 {
		e.refuse(name, fmt.Sprintf("a whole number such as %d, or 0 for no limit", usual))
	}
	return n
}

func (e *environment) logLevel(name string) zerolog.Level {
	level, err := zerolog.ParseLevel(cmp.Or(e.get(name), "info"))
	if err != nil || level < zerolog.TraceLevel || level > zerolog.ErrorLevel {
		e.refuse(name, "one of trace, debug, info, warn, error")
	}
	return level
}

func (e *environment) database(name string) string {
	const accepts = "a SQLite file's path, or a URL such as postgres://user:password@host/relnote"
	location, given := e.secret(name)
	switch scheme, _, isURL := strings.Cut(location, "://"); {
	case !given:
		folder := e.dataFolder()
		if folder == "" {
			e.fail("%s must be set, as there is no home folder: %s", name, accepts)
		}
		return filepath.Join(folder, "relnote", "relnote.db")
	case isURL && scheme != "postgres" && scheme != "postgresql",
		// These would quietly become a file's name, password and all.
		!isURL && (strings.Contains(location, "host=") || strings.Contains(location, "password=") || strings.HasPrefix(location, "postgres:")):
		e.refuse(name, accepts)
	case strings.HasPrefix(location, "~"): // only a shell expands it
		e.refuse(name, "a path written out in full, without ~")
	}
	return location
}

// dataFolder is the user's folder for programs' data, which package os does not offer.
func (e *environment) dataFolder() string {
	switch home, xdg := e.get("HOME"), e.get("XDG_DATA_HOME"); {
	case filepath.IsAbs(xdg):
		return xdg
	case runtime.GOOS == "windows":
		return e.get("LOCALAPPDATA")
	case home == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support")
	default:
		return filepath.Join(home, ".local", "share")
	}
}
