package setup_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/database"
	"relnote/internal/database/dbtest"
	"relnote/internal/setup"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

var stored = setup.Credentials{
	AppID: 5_000_000_000, PrivateKey: "key\n", WebhookSecret: "hook", ClientID: "id", ClientSecret: "secret", Slug: "relnote", PublicURL: publicURL,
}

func TestTheFirstAppStays(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		db, err := database.Open(t.Context(), location)
		require.NoError(t, err)
		defer db.Close()
		_, found, err := setup.Load(t.Context(), db)
		require.NoError(t, err)
		assert.False(t, found)

		require.NoError(t, setup.Save(t.Context(), db, stored))
		require.NoError(t, setup.Save(t.Context(), db, stored))
		require.ErrorContains(t, setup.Save(t.Context(), db, setup.Credentials{AppID: 2}), "another App")

		got, found, err := setup.Load(t.Context(), db)
		require.NoError(t, err)
		assert.True(t, found)
		assert.Equal(t, stored, got)
	})
}

func TestTheEnvironmentWins(t *testing.T) {
	var env config.Settings
	assert.Equal(t, "hook", stored.Apply(env).GitHub.App.WebhookSecret)
	assert.Equal(t, publicURL, stored.Apply(env).PublicURL)

	env.GitHub.App.IntegrationID, env.GitHub.App.PrivateKey, env.GitHub.App.WebhookSecret = stored.AppID, "new key", "new hook"
	env.PublicURL = "https://other.example.com"
	rotated := stored.Apply(env)
	assert.Equal(t, env.GitHub.App, rotated.GitHub.App)
	assert.Equal(t, env.PublicURL, rotated.PublicURL)
	assert.Equal(t, "secret", rotated.GitHub.OAuth.ClientSecret)

	env.GitHub.App.IntegrationID = 2
	assert.Equal(t, env, stored.Apply(env), "two Apps' credentials are never mixed")
}
