package config

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	generator "github.com/invopop/jsonschema"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"relnote/notes/style"
)

const schemaFile = "relnote.schema.json"

var update = flag.Bool("update", false, "rewrite "+schemaFile)

// The generator lives in a test so that the binary does not carry it.
func generateSchema(t *testing.T) []byte {
	r := generator.Reflector{FieldNameTag: "yaml", RequiredFromJSONSchemaTags: true, DoNotReference: true, Anonymous: true}
	require.NoError(t, r.AddGoComments("relnote/config", ".", generator.WithFullComment()))
	schema := r.Reflect(Repo{})
	schema.Title = Path
	setDefaults(schema, reflect.ValueOf(Default()))
	enforce := schema.Properties.Value("style").Properties.Value("enforce").Items
	for _, rule := range style.Rules() {
		enforce.Enum = append(enforce.Enum, rule.Name)
	}
	data, err := json.MarshalIndent(schema, "", "  ")
	require.NoError(t, err)
	return append(data, '\n')
}

func setDefaults(s *generator.Schema, v reflect.Value) {
	switch {
	case v.Kind() == reflect.Struct:
		for i, key := range keysOf(v.Type()) {
			setDefaults(s.Properties.Value(key), v.Field(i))
		}
	case v.Kind() == reflect.Bool, !v.IsZero() && v.Type() != reflect.TypeFor[[]Section]():
		s.Default = v.Interface()
	}
}

func TestSchemaIsCurrent(t *testing.T) {
	want := generateSchema(t)
	if *update {
		require.NoError(t, os.WriteFile(schemaFile, want, 0o644))
	}
	got, err := os.ReadFile(schemaFile)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(got), "run: go test ./config -update")
}

func TestSchemaAgreesWithParse(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	require.NoError(t, err)
	for text, valid := range map[string]bool{
		string(everyKey(t)):                 true,
		"preset: kubernetes":                true,
		"report: loudly":                    false,
		"enforce: 1":                        false,
		"draft: {brunch: notes}":            false,
		"style: {enforce: [tone]}":          false,
		"kinds: {sections: [{title: New}]}": false,
	} {
		var document any
		require.NoError(t, yaml.NewDecoder(strings.NewReader(text)).Decode(&document))
		_, err := Parse([]byte(text))
		assert.Equal(t, valid, err == nil, "Parse: %s", text)
		assert.Equal(t, valid, schema.Validate(document) == nil, "schema: %s", text)
	}
}
