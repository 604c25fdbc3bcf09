package setup

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"relnote/config"
	"relnote/internal/database"
)

// Credentials are what GitHub hands over, once, when it registers the App. Never log them.
type Credentials struct {
	AppID         int64  `json:"app_id"`
	PrivateKey    string `json:"private_key"`
	WebhookSecret string `json:"webhook_secret"`
	ClientID      string `json:"client_id"`
	ClientSecret  string `json:"client_secret"`
	Slug          string `json:"slug"`
	PublicURL     string `json:"public_url"`
}

// Apply fills in what the environment left unset. If that names another App, it adds nothing.
func (c Credentials) Apply(s config.Settings) config.Settings {
	app, oauth := &s.GitHub.App, &s.GitHub.OAuth
	if app.IntegrationID == 0 {
		app.IntegrationID, app.PrivateKey, app.WebhookSecret = c.AppID, c.PrivateKey, c.WebhookSecret
	}
	if app.IntegrationID != c.AppID {
		return s
	}
	if oauth.ClientID == "" {
		oauth.ClientID, oauth.ClientSecret = c.ClientID, c.ClientSecret
	}
	s.PublicURL = cmp.Or(s.PublicURL, c.PublicURL)
	return s
}

// envFile spells the credentials as settings. The quotes suit a shell, systemd and Compose alike.
func (c Credentials) envFile() string {
	var file strings.Builder
	for _, setting := range [][2]string{
		{config.EnvAppID, fmt.Sprint(c.AppID)},
		{config.EnvPrivateKey, strings.ReplaceAll(c.PrivateKey, "\n", `\n`)},
		{config.EnvWebhookSecret, c.WebhookSecret},
		{config.EnvClientID, c.ClientID},
		{config.EnvClientSecret, c.ClientSecret},
		{"RELNOTE_PUBLIC_URL", c.PublicURL},
	} {
		fmt.Fprintf(&file, "%s='%s'\n", setting[0], setting[1])
	}
	return file.String()
}

// Save stores the credentials. Repeating it is harmless, but it never replaces
// another App's, which a second replica's set-up link could otherwise do.
func Save(ctx context.Context, db *database.DB, c Credentials) error {
	value, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return db.Write(ctx, func(tx database.Tx) error {
		stored, err := tx.Exec(`INSERT INTO credentials (id, app_id, value) VALUES (1, $1, $2)
			ON CONFLICT (id) DO UPDATE SET value = excluded.value WHERE credentials.app_id = excluded.app_id`,
			c.AppID, string(value))
		if err == nil && stored == 0 {
			return errors.New("the database already holds the credentials of another App")
		}
		return err
	})
}

// Load returns the stored credentials, and whether there are any.
func Load(ctx context.Context, db *database.DB) (Credentials, bool, error) {
	var c Credentials
	var value []byte
	err := db.QueryRow(ctx, `SELECT value FROM credentials`).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return c, false, nil
	}
	if err == nil {
		err = json.Unmarshal(value, &c)
	}
	if err == nil && c.WebhookSecret == "" {
		err = errors.New("the webhook secret is empty")
	}
	if err != nil {
		return Credentials{}, false, fmt.Errorf("reading the stored credentials: %w", err)
	}
	return c, true, nil
}
