package handlers

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// payload is the few fields that relnote reads, of all events. Decoding only
// these takes a fraction of the time that go-github's whole types do.
type payload struct {
	Action       string `json:"action"`
	Sender       user   `json:"sender"`
	Installation struct {
		ID int64 `json:"id"`
	} `json:"installation"`
	Repository struct {
		ID            int64  `json:"id"`
		NodeID        string `json:"node_id"`
		Name          string `json:"name"`
		Owner         user   `json:"owner"`
		DefaultBranch string `json:"default_branch"`
	} `json:"repository"`
	Changes struct {
		Body *struct {
			From string `json:"from"`
		} `json:"body"`
		Name *struct {
			From string `json:"from"`
		} `json:"name"`
		Base          *struct{} `json:"base"`
		DefaultBranch *struct{} `json:"default_branch"`
	} `json:"changes"`

	PullRequest pullPayload    `json:"pull_request"`
	Label       label          `json:"label"`
	Issue       issuePayload   `json:"issue"`
	Comment     commentPayload `json:"comment"`
	CheckRun    checkPayload   `json:"check_run"`
	CheckSuite  checkPayload   `json:"check_suite"`
	MergeGroup  struct {
		HeadSHA string `json:"head_sha"`
		HeadRef string `json:"head_ref"`
	} `json:"merge_group"`
	Release struct {
		ID      int64  `json:"id"`
		TagName string `json:"tag_name"`
		Body    string `json:"body"`
	} `json:"release"`

	Ref     string          `json:"ref"`
	Before  string          `json:"before"`
	After   string          `json:"after"`
	Forced  bool            `json:"forced"`
	Commits []commitPayload `json:"commits"`
}

// decode uses version 2 of encoding/json, which checks and skips the unread fields several times
// faster than version 1. A broken character in someone's text must not cost the delivery.
func (p *payload) decode(body []byte) error {
	return json.Unmarshal(body, p, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

type user struct {
	Login string `json:"login"`
}

type label struct {
	Name string `json:"name"`
}

type pullPayload struct {
	Number    int       `json:"number"`
	State     string    `json:"state"`
	Title     string    `json:"title"`
	Body      string    `json:"body"`
	Draft     bool      `json:"draft"`
	Labels    []label   `json:"labels"`
	UpdatedAt time.Time `json:"updated_at"`
	MergedAt  time.Time `json:"merged_at"`
	Base      struct {
		Ref string `json:"ref"`
	} `json:"base"`
	Head struct {
		SHA string `json:"sha"`
	} `json:"head"`
}

type issuePayload struct {
	Number      int       `json:"number"`
	State       string    `json:"state"`
	User        user      `json:"user"`
	PullRequest *struct{} `json:"pull_request"`
}

type commentPayload struct {
	ID        int64     `json:"id"`
	Body      string    `json:"body"`
	User      user      `json:"user"`
	UpdatedAt time.Time `json:"updated_at"`
}

type checkPayload struct {
	Name    string `json:"name"`
	HeadSHA string `json:"head_sha"`
}

type commitPayload struct {
	ID        string    `json:"id"`
	Timestamp time.Time `json:"timestamp"`
	Added     []string  `json:"added"`
	Modified  []string  `json:"modified"`
	Removed   []string  `json:"removed"`
}
