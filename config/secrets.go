package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/golang-jwt/jwt/v4"
	"github.com/palantir/go-githubapp/githubapp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The variables that hold an App's credentials.
const (
	EnvAppID         = "GITHUB_APP_INTEGRATION_ID"
	EnvPrivateKey    = "GITHUB_APP_PRIVATE_KEY"
	EnvWebhookSecret = "GITHUB_APP_WEBHOOK_SECRET"
	EnvClientID      = "GITHUB_OAUTH_CLIENT_ID"
	EnvClientSecret  = "GITHUB_OAUTH_CLIENT_SECRET"
)

// app reads the App's id, key and webhook secret: all three or none.
// With an empty secret, anyone could forge a delivery.
func (e *environment) app(c *githubapp.Config) {
	id := e.get(EnvAppID)
	key, hasKey := e.secret(EnvPrivateKey)
	secret, hasSecret := e.secret(EnvWebhookSecret)
	if id == "" && !hasKey && !hasSecret {
		return
	}
	c.App.WebhookSecret = secret
	// Env files cannot always hold line breaks.
	c.App.PrivateKey = strings.ReplaceAll(key, `\n`, "\n")

	var err error
	if c.App.IntegrationID, err = strconv.ParseInt(id, 10, 64); err != nil || c.App.IntegrationID <= 0 {
		e.refuse(EnvAppID, `the number shown as "App ID" in the App's settings`)
	}
	if _, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(c.App.PrivateKey)); err != nil && (key != "" || !hasKey) {
		e.refuse(EnvPrivateKey, "the App's RSA private key in PEM form, or "+EnvPrivateKey+"_FILE the path of its .pem file")
	}
	if !hasSecret {
		e.refuse(EnvWebhookSecret, "the App's webhook secret, or "+EnvWebhookSecret+"_FILE the path of a file that holds it")
	}
}

func (e *environment) oauth(c *githubapp.Config) {
	id := e.get(EnvClientID)
	secret, hasSecret := e.secret(EnvClientSecret)
	switch {
	case id == "" && hasSecret:
		e.refuse(EnvClientID, `the App's "Client ID", since `+EnvClientSecret+" is set")
	case id != "" && !hasSecret:
		e.refuse(EnvClientSecret, "one of the App's client secrets, since "+EnvClientID+" is set")
	}
	c.OAuth.ClientID, c.OAuth.ClientSecret = id, secret
}

// secret reads a variable, or the file that its _FILE twin names.
// If one is given but the value is empty, an error has been recorded.
func (e *environment) secret(name string) (value string, given bool) {
	value, file := e.get(name), e.get(name+"_FILE")
	if file == "" {
		return value, value != ""
	}
	if value != "" {
		e.fail("%s and %[1]s_FILE are both set; keep one", name)
		return "", true
	}
	value, err := readSecret(file)
	if err != nil {
		// The "path" may be the secret itself, set in the wrong twin.
		if withPath, ok := errors.AsType[*fs.PathError](err); ok {
			err = withPath.Err
		}
		e.fail("%s_FILE must be the path of a readable file that holds the value: %w", name, err)
	}
	return value, true
}

func readSecret(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), MaxSize+1))
	value := strings.TrimSpace(string(data))
	switch {
	case err != nil:
		return "", err
	case len(data) > MaxSize:
		return "", fmt.Errorf("it is larger than %d KiB", MaxSize>>10)
	case value == "":
		return "", errors.New("it is empty")
	}
	return value, nil
}
