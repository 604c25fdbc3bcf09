package drafts

import (
	"path"
	"strings"

	"relnote/config"
	"relnote/internal/gh"
	"relnote/internal/release"
	"relnote/internal/store"
)

const placeholder = "{release}"

// location is where a repository keeps its drafts.
type location struct {
	Branch string `json:"branch"`
	Path   string `json:"path"`
}

func locationOf(c config.Repo) location { return location{c.Draft.Branch, c.Draft.Path} }

func (l location) markdown(name string) string { return strings.Replace(l.Path, placeholder, name, 1) }

func (l location) json(name string) string {
	return strings.TrimSuffix(l.markdown(name), ".md") + ".json"
}

// folder is the deepest folder that holds all drafts.
func (l location) folder() *gh.Folder {
	before, after, _ := strings.Cut(l.Path, placeholder)
	dir, _ := path.Split(before)
	return &gh.Folder{Branch: l.Branch, Dir: strings.TrimSuffix(dir, "/"), Depth: strings.Count(after, "/") + 1}
}

// drafts picks the drafts from a listing of the folder, by release name.
func (l location) drafts(listing gh.Listing) map[string]store.Blobs {
	before, after, _ := strings.Cut(strings.TrimSuffix(l.Path, ".md"), placeholder)
	drafts := map[string]store.Blobs{}
	for file := range listing.Blobs {
		name := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSuffix(file, path.Ext(file)), before), after)
		if blobs := (store.Blobs{Markdown: listing.Blobs[l.markdown(name)], JSON: listing.Blobs[l.json(name)]}); release.IsName(name) && blobs != (store.Blobs{}) {
			drafts[name] = blobs
		}
	}
	return drafts
}

func defaultLocation() location { return locationOf(config.Default()) }
