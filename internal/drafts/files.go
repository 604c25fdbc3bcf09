package drafts

import (
	"context"
	"fmt"
	"strings"

	"relnote/internal/draft"
	"relnote/internal/gh"
	"relnote/internal/store"
)

// fileCache reads files whose names never change their meaning: blob ids, and "commit:path".
type fileCache struct {
	items  store.Items
	github *gh.Repo
}

func fileItem(name string) string { return "file/" + name }

// The first byte of a cached file tells an absent file from an empty one.
const (
	absent  = '-'
	present = '+'
)

func (c fileCache) put(ctx context.Context, name string, content []byte) error {
	if content == nil {
		return c.items.PutBytes(ctx, fileItem(name), []byte{absent})
	}
	return c.items.PutBytes(ctx, fileItem(name), append([]byte{present}, content...))
}

// get returns the files by name, asking GitHub once for all that are not cached.
func (c fileCache) get(ctx context.Context, names []string) (map[string][]byte, error) {
	files := map[string][]byte{"": nil}
	var missing []string
	for _, name := range names {
		if _, seen := files[name]; seen {
			continue
		}
		data, found, err := c.items.Bytes(ctx, fileItem(name))
		if err != nil {
			return nil, err
		}
		files[name] = nil
		if !found {
			missing = append(missing, name)
		} else if data[0] == present {
			files[name] = data[1:]
		}
	}
	contents, err := c.github.Files(ctx, missing)
	for i, content := range contents {
		files[missing[i]] = content
		if content == nil && isBlobID(missing[i]) {
			return nil, fmt.Errorf("GitHub does not show blob %s", missing[i])
		}
		if err := c.put(ctx, missing[i], content); err != nil {
			return nil, err
		}
	}
	return files, err
}

func isBlobID(name string) bool { return !strings.Contains(name, ":") }

// drafts returns the content of drafts.
func (c fileCache) drafts(ctx context.Context, blobs map[string]store.Blobs) (map[string]draft.Files, error) {
	var ids []string
	for _, b := range blobs {
		ids = append(ids, b.Markdown, b.JSON)
	}
	contents, err := c.get(ctx, ids)
	files := map[string]draft.Files{}
	for name, b := range blobs {
		files[name] = draft.Files{Markdown: contents[b.Markdown], JSON: contents[b.JSON]}
	}
	return files, err
}

func (c fileCache) draft(ctx context.Context, blobs store.Blobs) (draft.Files, error) {
	files, err := c.drafts(ctx, map[string]store.Blobs{"": blobs})
	return files[""], err
}

// stage adds to a commit what turns the files that are on the branch into the wanted ones,
// and caches them: a large file that relnote wrote is never read back.
func (c fileCache) stage(ctx context.Context, commit *gh.Commit, at location, name string, onBranch store.Blobs, wanted draft.Files) (after store.Blobs, err error) {
	stageOne := func(path, current string, content []byte) (id string) {
		if content != nil {
			id = gh.BlobID(content)
		}
		switch {
		case id == current || err != nil:
		case id == "":
			commit.Delete = append(commit.Delete, path)
		default:
			commit.Write = append(commit.Write, gh.FileContent{Path: path, Content: content})
			err = c.put(ctx, id, content)
		}
		return id
	}
	after.Markdown = stageOne(at.markdown(name), onBranch.Markdown, wanted.Markdown)
	after.JSON = stageOne(at.json(name), onBranch.JSON, wanted.JSON)
	return after, err
}
