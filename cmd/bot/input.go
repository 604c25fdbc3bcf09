package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"relnote/config"
)

var errInputTooLong = errors.New("the input is too long")

// openText opens a file, or standard input for "-", as UTF-8. Reading fails where it is in a legacy encoding.
func openText(name string, stdin io.Reader) (io.ReadCloser, error) {
	file := io.NopCloser(stdin)
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
	}
	return struct {
		io.Reader
		io.Closer
	}{transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)), file}, nil
}

// readDecoded reads what openText opens. Past maxBytes it stops.
func readDecoded(name string, stdin io.Reader, maxBytes int) ([]byte, error) {
	text, err := openText(name, stdin)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	data, err := io.ReadAll(io.LimitReader(text, int64(maxBytes)+1))
	if err == nil && len(data) > maxBytes {
		return nil, fmt.Errorf("%s: %w: over %d bytes", name, errInputTooLong, maxBytes)
	}
	return data, err
}

func readRepoConfig(name string) (config.Repo, error) {
	if name == "" {
		return config.Default(), nil
	}
	file, err := os.Open(name)
	if err != nil {
		return config.Repo{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, config.MaxSize+1))
	if err != nil {
		return config.Repo{}, err
	}
	repo, err := config.Parse(data)
	if err != nil {
		return config.Repo{}, fmt.Errorf("%s: %w", name, err)
	}
	return repo, nil
}
