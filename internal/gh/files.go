package gh

import (
	"context"
	"crypto/sha1"
	"fmt"
	"path"
	"slices"
)

// Blob is a file as GraphQL gives it: perhaps cut short, and without text if it looks binary.
type Blob struct {
	OID         string
	Text        *string
	IsTruncated bool
}

type fileEntry struct{ Object Blob }

// configText needs no second request: a file that GitHub cuts is far over the configuration's own limit.
func (b Blob) configText() string {
	if b.Text == nil {
		return "\x00" // not text, which is what the parser will say
	}
	return *b.Text
}

// BlobID is the id that git gives a file with this content.
func BlobID(content []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// content returns the file's exact bytes, or nil for a file that is absent.
func (r *Repo) content(ctx context.Context, b *Blob) ([]byte, error) {
	if b == nil || b.OID == "" {
		return nil, nil
	}
	// The id also shows when GraphQL has dropped a byte-order mark or changed the encoding.
	if b.Text != nil && !b.IsTruncated && BlobID([]byte(*b.Text)) == b.OID {
		return append([]byte{}, *b.Text...), nil
	}
	return read(ctx, r.Client, func() ([]byte, error) {
		content, _, err := r.rest.Git.GetBlobRaw(ctx, r.Owner, r.Name, b.OID)
		if err != nil {
			return nil, fmt.Errorf("reading blob %s: %w", b.OID, err)
		}
		if BlobID(content) != b.OID {
			return nil, fmt.Errorf("GitHub sent blob %s incomplete", b.OID)
		}
		return append([]byte{}, content...), nil
	})
}

// Files returns the whole content for each expression, a blob id or "revision:path"; nil where absent.
func (r *Repo) Files(ctx context.Context, expressions []string) ([][]byte, error) {
	const filesARequest = 20
	var contents [][]byte
	for batch := range slices.Chunk(expressions, filesARequest) {
		reply, err := query[inRepository[aliased[*Blob]]](ctx, r.Client, "files", struct {
			repoInput
			Expressions []string `json:"-"`
		}{r.input(), batch})
		if err != nil {
			return nil, err
		}
		for i := range batch {
			content, err := r.content(ctx, reply.Repository.at(i))
			if err != nil {
				return nil, err
			}
			contents = append(contents, content)
		}
	}
	return contents, nil
}

// Folder names a folder on a branch, and how many levels of it to list.
type Folder struct {
	Branch, Dir string
	Depth       int
}

// Levels lets the document count down the depth.
func (f Folder) Levels() []struct{} { return make([]struct{}, f.Depth) }

// Listing is a Folder at its branch's head, which is "" if the branch does not exist.
type Listing struct {
	Head  string
	Blobs map[string]string // blob ids by path from the root
}

type tree struct {
	Entries []struct {
		Name, OID, Type string
		Object          tree
	}
}

func (t tree) collect(dir string, blobs map[string]string) {
	for _, entry := range t.Entries {
		if entry.Type == "blob" {
			blobs[path.Join(dir, entry.Name)] = entry.OID
		}
		entry.Object.collect(path.Join(dir, entry.Name), blobs)
	}
}

type folderReply struct {
	Target struct {
		OID  string
		Tree tree
		File struct{ Object tree }
	}
}

func (f folderReply) listing(dir string) Listing {
	listing := Listing{Head: f.Target.OID, Blobs: map[string]string{}}
	f.Target.Tree.collect(dir, listing.Blobs)
	f.Target.File.Object.collect(dir, listing.Blobs)
	return listing
}
