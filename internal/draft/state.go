package draft

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"relnote/notes"
)

const (
	stateKey      = "relnote"
	formatVersion = 1
	// noPullRequest numbers the record that carries the fileState while there is no other.
	noPullRequest = 0
)

// state is the value of a record's stateKey.
type state struct {
	Version  int       `json:"v"`
	MergedAt time.Time `json:"merged_at,omitzero"`
	// Forced is the time of the last /release-note-edit that was applied.
	Forced time.Time `json:"forced,omitzero"`
	// Revised is the time of the revision after the merge that the text is from.
	Revised time.Time `json:"revised,omitzero"`
	// Heading names the section in which the entry last stood.
	Heading string `json:"heading,omitempty"`
	// Text is a digest of the record's text, and Credit of the credit that the bot last wrote.
	Text   string `json:"text,omitempty"`
	Credit string `json:"credit,omitempty"`

	Edited    bool `json:"edited,omitempty"`
	Moved     bool `json:"moved,omitempty"`
	Adopted   bool `json:"adopted,omitempty"`
	Hidden    bool `json:"hidden,omitempty"`
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Retracted marks an entry that is withdrawn because the note is gone, and not for a revert.
	Retracted bool `json:"retracted,omitempty"`
	// Restored marks a withdrawn entry that a person put back.
	Restored bool `json:"restored,omitempty"`
	// Listed marks an entry that was adopted together with a do_not_publish. Both stay.
	Listed     bool   `json:"listed,omitempty"`
	Kind       string `json:"kind,omitempty"`
	ReviewedBy string `json:"reviewed_by,omitempty"`
	// Declined is a digest of a late note that a reviewer has turned down.
	Declined string `json:"declined,omitempty"`

	// Links are the pull request's URLs in hand-edited entries, where the record has another.
	Links []string `json:"links,omitempty"`
	// Parked keeps people's work on an entry, then its copies, while they are off the page.
	Parked []parked `json:"parked,omitempty"`
	// File is set in the first record only.
	File *fileState `json:"file,omitempty"`
}

// parked is an entry off the page. An empty part is the bot's to write.
type parked struct {
	Place  place  `json:"place,omitzero"`
	Start  string `json:"start,omitempty"`
	Credit string `json:"credit,omitempty"`
}

func (s state) stands() bool { return !s.Hidden && (!s.Withdrawn || s.Restored) }

// unpublished is the record's do_not_publish, which keeps Kubernetes' tools in step with the page.
func (s state) unpublished() bool { return !s.stands() || s.Listed }

func (n *note) handEdited() bool {
	return n.Edited || n.Moved || n.Hidden || n.Restored || n.Kind != "" || len(n.Parked) > 0 ||
		len(n.standing) > 1 || len(n.standing) == 1 && n.creditEdited()
}

func (n *note) creditEdited() bool { return creditDigest(n.standing[0].entry.credit) != n.Credit }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// readNotes reads the JSON. A record that the bot has never written has a zero state.
func readNotes(data []byte) (map[int]*note, *fileState, error) {
	byNumber := map[int]*note{}
	if data == nil {
		return byNumber, nil, nil
	}
	records, err := notes.ReadRecords(data)
	if err != nil {
		return nil, nil, brokenJSON(data, err)
	}
	var file *fileState
	for _, rec := range records {
		n := &note{record: rec}
		if raw, ok := rec.Extra[stateKey]; ok {
			err := json.Unmarshal(raw, &n.state)
			if reason := stateFault(n.Version, err); reason != "" {
				line := lineAt(data, bytes.Index(data, fmt.Appendf(nil, `"%d"`, rec.PRNumber)))
				return nil, nil, &BrokenError{JSONFile, line, fmt.Sprintf("the %s key of #%d %s", stateKey, rec.PRNumber, reason)}
			}
			if delete(rec.Extra, stateKey); len(rec.Extra) == 0 {
				n.record.Extra = nil
			}
		}
		if file == nil {
			file = n.File
		}
		n.File = nil
		if rec.PRNumber != noPullRequest {
			byNumber[rec.PRNumber] = n
		}
	}
	return byNumber, file, nil
}

func stateFault(version int, err error) string {
	switch {
	case version > formatVersion:
		return fmt.Sprintf("has format version %d, and this relnote knows only %d; upgrade relnote", version, formatVersion)
	case err != nil || version < 1:
		return "is damaged; restore it from the file's history, or delete the key"
	}
	return ""
}

func (d *Draft) json() []byte {
	sorted := d.sortedNotes()
	if len(sorted) == 0 && d.file != (fileState{}) {
		sorted = []*note{{state: state{Withdrawn: true}}}
	}
	records := make([]notes.Record, len(sorted))
	for i, n := range sorted {
		s := n.state
		s.Version, s.Text, s.Links = formatVersion, digest(n.record.Text), n.formerLinks()
		if i == 0 {
			s.File = new(d.file)
			s.File.Sections = d.page.kindsDigest()
		}
		encoded, _ := json.Marshal(s) // plain data
		records[i] = n.record
		records[i].DoNotPublish = s.unpublished()
		records[i].Extra = map[string]json.RawMessage{stateKey: encoded}
		maps.Copy(records[i].Extra, n.record.Extra)
	}
	return notes.WriteRecords(records, d.project.Rules)
}

func (n *note) formerLinks() []string {
	var links []string
	for _, b := range n.standing {
		if link := b.entry.link; link != n.record.PRURL && !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	return links
}
