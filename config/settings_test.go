package config

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type variables map[string]string

func (v variables) get(name string) string { return v[name] }

var testKey = sync.OnceValue(func() string {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	return strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
})

func appWith(changes variables) (Settings, error) {
	env := variables{EnvAppID: "7", EnvPrivateKey: testKey(), EnvWebhookSecret: "s3cret", "RELNOTE_DATABASE": "relnote.db"}
	maps.Copy(env, changes)
	return LoadSettings(env.get)
}

func fileOf(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestDefaultSettingsCreateNothing(t *testing.T) {
	data := t.TempDir()
	got, err := LoadSettings(variables{"XDG_DATA_HOME": data}.get)
	require.NoError(t, err)

	want := Settings{
		Listen: "127.0.0.1:8080", Database: filepath.Join(data, "relnote", "relnote.db"),
		DraftDelay: 2 * time.Second, SweepInterval: 15 * time.Minute, WritesPerMinute: 80, LogLevel: zerolog.InfoLevel,
	}
	want.GitHub.WebURL, want.GitHub.V3APIURL, want.GitHub.V4APIURL = "https://github.com", "https://api.github.com/", "https://api.github.com/graphql"
	assert.Equal(t, want, got)
	assert.NoDirExists(t, filepath.Join(data, "relnote"))
}

func TestSettingsAreRead(t *testing.T) {
	s, err := appWith(variables{
		"RELNOTE_LISTEN": ":9000\r", "RELNOTE_PUBLIC_URL": "HTTPS://Notes.example.com/", "RELNOTE_DRAFT_DELAY": "0",
		"RELNOTE_SWEEP_INTERVAL": "1h", "RELNOTE_WRITES_PER_MINUTE": "0", "RELNOTE_LOG_LEVEL": "DEBUG",
		"RELNOTE_DATABASE": "postgresql://db/relnote", EnvClientID: "Iv1.a", EnvClientSecret: "b",
	})
	require.NoError(t, err)
	assert.Equal(t, Settings{
		GitHub: s.GitHub, Listen: ":9000", PublicURL: "https://notes.example.com", Database: "postgresql://db/relnote",
		SweepInterval: time.Hour, LogLevel: zerolog.DebugLevel,
	}, s)
	assert.EqualValues(t, 7, s.GitHub.App.IntegrationID)
	assert.Equal(t, "b", s.GitHub.OAuth.ClientSecret)
}

func TestSecretsAsPeopleStoreThem(t *testing.T) {
	want, err := appWith(nil)
	require.NoError(t, err)
	for name, changes := range map[string]variables{
		"key on one line":  {EnvPrivateKey: strings.ReplaceAll(testKey(), "\n", `\n`)},
		"key in a file":    {EnvPrivateKey: "", EnvPrivateKey + "_FILE": fileOf(t, testKey()+"\n")},
		"BOM and CRLF":     {EnvWebhookSecret: "", EnvWebhookSecret + "_FILE": fileOf(t, "\ufeffs3cret\r\n")},
		"UTF-16":           {EnvWebhookSecret: "", EnvWebhookSecret + "_FILE": fileOf(t, "\xff\xfes\x003\x00c\x00r\x00e\x00t\x00")},
		"database in file": {"RELNOTE_DATABASE": "", "RELNOTE_DATABASE_FILE": fileOf(t, "relnote.db\n")},
	} {
		got, err := appWith(changes)
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestAWrongSettingIsNamedAndNotRepeated(t *testing.T) {
	for _, c := range []struct {
		changes variables
		want    string
	}{
		{variables{EnvAppID: "s3cret"}, EnvAppID + " must be the number"},
		{variables{EnvAppID: "0"}, EnvAppID + " must be the number"},
		{variables{EnvAppID: ""}, EnvAppID + " must be the number"},
		{variables{EnvWebhookSecret: " "}, EnvWebhookSecret + " must be"},
		{variables{EnvPrivateKey: ""}, EnvPrivateKey + " must be"},
		{variables{EnvPrivateKey: "s3cret"}, "PEM"},
		{variables{EnvWebhookSecret + "_FILE": fileOf(t, "x")}, "both set"},
		{variables{EnvWebhookSecret: "", EnvWebhookSecret + "_FILE": fileOf(t, "\n")}, "it is empty"},
		{variables{EnvPrivateKey: "", EnvPrivateKey + "_FILE": "s3cret"}, EnvPrivateKey + "_FILE must be the path"},
		{variables{EnvPrivateKey: "", EnvPrivateKey + "_FILE": fileOf(t, strings.Repeat("a", MaxSize+1))}, "larger than"},
		{variables{EnvClientSecret: "s3cret"}, EnvClientID + " must be"},
		{variables{EnvClientID: "Iv1.a"}, EnvClientSecret + " must be"},
		{variables{"GITHUB_WEB_URL": "https://user:s3cret@git.example.com"}, "GITHUB_WEB_URL must be"},
		{variables{"GITHUB_V3_API_URL": "git.example.com"}, "GITHUB_V3_API_URL must be"},
		{variables{"RELNOTE_LISTEN": "8080"}, "RELNOTE_LISTEN must be"},
		{variables{"RELNOTE_LISTEN": ":99999"}, "RELNOTE_LISTEN must be"},
		{variables{"RELNOTE_PUBLIC_URL": "https://example.com/relnote"}, "without a path"},
		{variables{"RELNOTE_DATABASE": "mysql://user:s3cret@db/relnote"}, "RELNOTE_DATABASE must be"},
		{variables{"RELNOTE_DATABASE": "host=db password=s3cret"}, "RELNOTE_DATABASE must be"},
		{variables{"RELNOTE_DATABASE": "~/relnote.db"}, "without ~"},
		{variables{"RELNOTE_DATABASE": ""}, "RELNOTE_DATABASE must be set"},
		{variables{"RELNOTE_DRAFT_DELAY": "2"}, "RELNOTE_DRAFT_DELAY must be a duration"},
		{variables{"RELNOTE_SWEEP_INTERVAL": "0s"}, "RELNOTE_SWEEP_INTERVAL must be"},
		{variables{"RELNOTE_WRITES_PER_MINUTE": "-1"}, "RELNOTE_WRITES_PER_MINUTE must be"},
		{variables{"RELNOTE_LOG_LEVEL": "loud"}, "RELNOTE_LOG_LEVEL must be one of"},
	} {
		_, err := appWith(c.changes)
		require.ErrorContains(t, err, c.want)
		assert.NotContains(t, err.Error(), "s3cret")
		assert.NotContains(t, err.Error(), "\n", "one fault, one line")
	}
}

func TestUnsetURLsFollowTheOthers(t *testing.T) {
	server := [3]string{"https://git.example.com", "https://git.example.com/api/v3/", "https://git.example.com/api/graphql"}
	cloud := [3]string{"https://example.ghe.com", "https://api.example.ghe.com/", "https://api.example.ghe.com/graphql"}
	public := [3]string{"https://github.com", "https://api.github.com/", "https://api.github.com/graphql"}
	for _, want := range [][3]string{server, cloud, public} {
		for i, name := range []string{"GITHUB_WEB_URL", "GITHUB_V3_API_URL", "GITHUB_V4_API_URL"} {
			c, err := LoadURLs(variables{name: want[i]}.get)
			require.NoError(t, err)
			assert.Equal(t, want, [3]string{c.WebURL, c.V3APIURL, c.V4APIURL}, name)
		}
	}
}
