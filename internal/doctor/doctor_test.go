package doctor_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/database"
	"relnote/internal/doctor"
	"relnote/internal/setup"
	"relnote/internal/standin"
)

// patient is a healthy set-up, made through the set-up page, that a test then breaks.
type patient struct {
	*testing.T
	hub        *standin.Hub
	repo       *standin.Repo
	settings   config.Settings
	only       []string
	hookStatus atomic.Int32
	// api stands before the stand-in, for answers that it does not give.
	api *http.ServeMux
}

func newPatient(t *testing.T) *patient {
	hub, err := standin.Start()
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	p := &patient{T: t, hub: hub, api: http.NewServeMux()}

	p.hookStatus.Store(http.StatusOK)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(p.hookStatus.Load())) }))
	t.Cleanup(server.Close)
	hub.SetHookURL(server.URL + setup.HookPath)
	p.repo = hub.CreateRepo("example/widget")
	hub.Install("example")
	require.NoError(t, hub.Settle(t.Context()))

	target, err := url.Parse(hub.URL)
	require.NoError(t, err)
	p.api.Handle("/", httputil.NewSingleHostReverseProxy(target))
	front := httptest.NewServer(p.api)
	t.Cleanup(front.Close)
	p.settings.GitHub.WebURL, p.settings.GitHub.V3APIURL = hub.URL, front.URL+"/api/v3/"

	p.settings.Database = filepath.Join(t.TempDir(), "relnote.db")
	db, err := database.Open(t.Context(), p.settings.Database)
	require.NoError(t, err)
	defer db.Close()
	app := hub.App()
	require.NoError(t, setup.Save(t.Context(), db, setup.Credentials{
		AppID: app.ID, PrivateKey: app.PrivateKey, WebhookSecret: app.WebhookSecret,
		ClientID: app.ClientID, ClientSecret: app.ClientSecret, PublicURL: server.URL,
	}))
	return p
}

func (p *patient) answer(path string, status int, body string) {
	p.api.HandleFunc("/api/v3/"+path, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func (p *patient) configure(text string) {
	p.repo.Commit("maintainer", "main", "Configure relnote", standin.Files{config.Path: text})
}

func (p *patient) failDelivery(status int32) {
	p.hookStatus.Store(status)
	p.repo.Tag("maintainer", "v1.0.0", "main")
	require.NoError(p, p.hub.Settle(p.Context()))
	p.hookStatus.Store(http.StatusOK)
}

func (p *patient) examine() (findings []doctor.Finding) {
	require.NoError(p, p.hub.Settle(p.Context()))
	doctor.Run(p.Context(), p.settings, p.only, func(f doctor.Finding) { findings = append(findings, f) })
	return findings
}

func (p *patient) complaints() []doctor.Finding {
	return slices.DeleteFunc(p.examine(), func(f doctor.Finding) bool { return f.Status == doctor.OK })
}

func TestEverythingIsChecked(t *testing.T) {
	var subjects []string
	for _, f := range newPatient(t).examine() {
		assert.Equal(t, doctor.OK, f.Status, f)
		subjects = append(subjects, f.Subject)
	}
	assert.Equal(t, []string{"database", "key", "permissions", "events", "webhook", "deliveries", "pages", "example", "example/widget"}, subjects)
}

func TestEachFaultIsFoundOnceWithItsMend(t *testing.T) {
	const widget = "repos/example/widget/"
	for want, breakIt := range map[string]func(*patient){
		"FAULT key .*does not accept.*clock": func(p *patient) { p.hub.EditApp(func(a *standin.App) { a.ID++ }) },
		"FAULT key could not be checked":     func(p *patient) { p.answer("app", http.StatusBadGateway, "") },
		`FAULT permissions .*Checks \(write\), Merge queues \(read\).*/organizations/example/settings/apps/relnote/permissions`: func(p *patient) {
			p.hub.EditApp(func(a *standin.App) { a.Permissions["checks"], a.Permissions["merge_queues"] = "read", "" })
		},
		"FAULT events .*lacks merge_group .*Subscribe": func(p *patient) {
			p.hub.EditApp(func(a *standin.App) {
				a.Events = slices.DeleteFunc(a.Events, func(e string) bool { return e == "merge_group" })
			})
		},
		`FAULT example .*not accepted Issues \(read\).*accept`: func(p *patient) {
			p.hub.EditInstallation("example", func(in *standin.Installation) { delete(in.Permissions, "issues") })
		},
		"FAULT example .*suspended":                func(p *patient) { p.hub.Suspend("example", true) },
		"FAULT installations .*/installations/new": func(p *patient) { p.hub.Uninstall("example") },
		"FAULT example/other .*not installed":      func(p *patient) { p.only = []string{"Example/Widget", "example/other"} },

		"FAULT webhook .*no webhook URL": func(p *patient) { p.answer("app/hook/config", http.StatusNotFound, "{}") },
		"FAULT webhook .*to http://[0-9.:]+/hook Tick.*/api/github/hook": func(p *patient) {
			p.hub.SetHookURL(strings.Replace(p.hub.URL, "//", "//user:s3cret@", 1) + "/hook?key=s3cret")
		},
		"FAULT webhook .*https://relnote.example.com/api/github/hook": func(p *patient) { p.settings.PublicURL = "https://relnote.example.com" },
		"FAULT webhook .*does not sign":                               func(p *patient) { p.hub.EditApp(func(a *standin.App) { a.WebhookSecret = "" }) },
		"FAULT webhook .*JSON":                                        func(p *patient) { p.hub.EditApp(func(a *standin.App) { a.HookContentType = "form" }) },
		"FAULT deliveries 1 of .*push.*WEBHOOK_SECRET":                func(p *patient) { p.failDelivery(http.StatusUnauthorized) },
		"FAULT deliveries .*did not reach":                            func(p *patient) { p.failDelivery(http.StatusBadGateway) },
		"FAULT pages .*another App":                                   func(p *patient) { p.settings.GitHub.OAuth.ClientID = "Iv1.other" },

		"FAULT example/widget .*blocks commits to relnote/drafts: creation.*pull_request.*bypass": func(p *patient) { p.repo.Protect("*") },
		"FAULT example/widget .*blocks commits to notes": func(p *patient) {
			p.configure("draft: {branch: notes}")
			p.repo.Protect("notes")
		},
		"FAULT example/widget .*blocks commits to shared": func(p *patient) {
			p.hub.CreateRepo("example/.github").Commit("maintainer", "main", "Configure", standin.Files{config.Path: "draft: {branch: shared}"})
			p.repo.Protect("shared")
		},
		"FAULT example/widget .*line 2: report.*Correct": func(p *patient) { p.configure("\nreport: loudly") },
		"warning example/widget .*branch protection":     func(p *patient) { p.answer(widget+"branches/", http.StatusOK, `{"protected": true}`) },
	} {
		t.Run(want, func(t *testing.T) {
			p := newPatient(t)
			breakIt(p)
			complaints := p.complaints()
			require.Len(t, complaints, 1)
			assert.Regexp(t, "(?s)"+want, fmt.Sprint(complaints[0]))
			assert.NotEmpty(t, complaints[0].Mend)
			assert.NotContains(t, fmt.Sprint(complaints), "s3cret")
		})
	}
}

func TestNoFalseAlarms(t *testing.T) {
	const widget = "repos/example/widget/"
	for name, change := range map[string]func(*patient){
		"a ruleset on the code alone": func(p *patient) { p.repo.Protect("main") },
		"a ruleset that the App bypasses": func(p *patient) {
			p.repo.Protect("*")
			p.answer(widget+"rulesets/", http.StatusOK, `{"current_user_can_bypass": "always"}`)
		},
		"rules that allow its commits": func(p *patient) {
			p.answer(widget+"branches/", http.StatusOK, `{"protected": true}`)
			p.answer(widget+"rules/", http.StatusOK, `[{"type": "creation"}, {"type": "non_fast_forward"}, {"type": "yet_to_come"}]`)
		},
		"a plan without rulesets": func(p *patient) { p.answer(widget+"rules/", http.StatusForbidden, "{}") },
		"a repository that is turned off": func(p *patient) {
			p.configure("enabled: false")
			p.repo.Protect("*")
		},
		"more access than needed": func(p *patient) { p.hub.EditApp(func(a *standin.App) { a.Permissions["issues"] = "write" }) },
		"a delivery that arrived when repeated": func(p *patient) {
			p.failDelivery(http.StatusBadGateway)
			p.hub.Redeliver(p.hub.Deliveries()[len(p.hub.Deliveries())-1])
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPatient(t)
			change(p)
			assert.Empty(t, p.complaints())
		})
	}
}

func TestTheDatabase(t *testing.T) {
	p := newPatient(t)
	p.settings.Database = filepath.Join(t.TempDir(), "other.db")
	assert.Regexp(t, "warning database .*does not exist.*FAULT credentials", fmt.Sprint(p.examine()))
	assert.NoFileExists(t, p.settings.Database)

	require.NoError(t, os.WriteFile(p.settings.Database, []byte("Not a database, though long enough to look like one."), 0o600))
	assert.Contains(t, fmt.Sprint(p.examine()), "FAULT database")

	hangsUp, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer hangsUp.Close()
	go func() {
		for conn, err := hangsUp.Accept(); err == nil; conn, err = hangsUp.Accept() {
			conn.Close()
		}
	}()
	p.settings.Database = "postgres://relnote:s3cret@" + hangsUp.Addr().String() + "/relnote"
	assert.Contains(t, fmt.Sprint(p.examine()), "FAULT database")
	assert.NotContains(t, fmt.Sprint(p.examine()), "s3cret")
}
