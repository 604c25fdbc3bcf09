package notes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// A versionPin is the version that a manifest asks for.
type versionPin struct {
	label string
	// repo and ref locate the code, if it is on github.com.
	repo, ref string
	// local marks a module that is replaced by a folder, and so has no version.
	local bool
}

// linkTo returns the page that shows the step from one pin to another, either of which may be absent.
func (from versionPin) linkTo(to versionPin) string {
	shown := cmp.Or(to, from)
	switch {
	case shown.repo == "":
		return ""
	case from.repo == to.repo:
		return "https://" + to.repo + "/compare/" + from.ref + "..." + to.ref
	default:
		return "https://" + shown.repo + "/tree/" + shown.ref
	}
}

// A pinReader returns a manifest's pins by name.
type pinReader func(file string, data []byte) (map[string]versionPin, error)

func manifestReader(file string) (pinReader, error) {
	switch path.Base(file) {
	case "go.mod":
		return readGoPins, nil
	case "package.json":
		return readNPMPins, nil
	}
	return nil, fmt.Errorf("%s: a manifest must be named go.mod or package.json", file)
}

func readGoPins(file string, data []byte) (map[string]versionPin, error) {
	parsed, err := modfile.Parse(file, data, nil)
	if err != nil {
		return nil, err
	}
	replacements := map[module.Version]module.Version{}
	for _, r := range parsed.Replace {
		replacements[r.Old] = r.New
	}
	pins := map[string]versionPin{}
	for _, r := range parsed.Require {
		used := cmp.Or(replacements[r.Mod], replacements[module.Version{Path: r.Mod.Path}], r.Mod)
		pin := goModulePin(used)
		if used.Path != r.Mod.Path {
			pin.label = used.Path + " " + pin.label
		}
		pins[r.Mod.Path] = pin
	}
	return pins, nil
}

func goModulePin(m module.Version) versionPin {
	pin := versionPin{label: m.Version, ref: strings.TrimSuffix(m.Version, "+incompatible"), local: m.Version == ""}
	withoutMajor, _, _ := module.SplitPathVersion(m.Path)
	if parts := strings.SplitN(withoutMajor, "/", 4); len(parts) >= 3 && parts[0] == "github.com" {
		pin.repo = path.Join(parts[:3]...)
		pin.ref = path.Join(append(parts[3:], pin.ref)...) // a subfolder's tags start with its path
	}
	if commit, err := module.PseudoVersionRev(m.Version); err == nil && module.IsPseudoVersion(m.Version) {
		pin.label = commit[:min(7, len(commit))]
		pin.ref = pin.label
	}
	return pin
}

// readNPMPins leaves out devDependencies, which a release's users never get.
func readNPMPins(_ string, data []byte) (map[string]versionPin, error) {
	var manifest struct{ Dependencies, OptionalDependencies, PeerDependencies map[string]string }
	if err := json.Unmarshal(data, &manifest); err != nil {
		return nil, err
	}
	pins := map[string]versionPin{}
	for _, group := range []map[string]string{manifest.PeerDependencies, manifest.Dependencies, manifest.OptionalDependencies} {
		for name, version := range group {
			pins[name] = versionPin{label: cmp.Or(version, "*")}
		}
	}
	return pins, nil
}

func readExternalPins(_ string, data []byte) (map[string]versionPin, error) {
	var manifest struct {
		Dependencies []struct{ Name, Version string }
	}
	if err := yaml.Unmarshal(data, &manifest); err != nil {
		return nil, err
	}
	pins := map[string]versionPin{}
	for i, dep := range manifest.Dependencies {
		if dep.Name == "" || dep.Version == "" {
			return nil, fmt.Errorf("dependency %d needs a name and a version", i+1)
		}
		pins[dep.Name] = versionPin{label: dep.Version}
	}
	return pins, nil
}
