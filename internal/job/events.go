package job

import (
	"maps"
	"slices"
)

// actions are the webhooks that can cause work, by event. No actions stand for all.
var actions = map[string][]string{
	"pull_request":              {"opened", "reopened", "closed", "edited", "synchronize", "labeled", "unlabeled", "ready_for_review", "converted_to_draft"},
	"issue_comment":             {"created", "edited"},
	"label":                     {"edited", "deleted"},
	"check_run":                 {"rerequested"},
	"check_suite":               {"rerequested"},
	"merge_group":               {"checks_requested"},
	"release":                   {"published"},
	"installation":              {"created", "deleted", "unsuspend", "new_permissions_accepted"},
	"installation_repositories": nil,
	"push":                      nil,
	"repository":                nil,
}

// Events lists the events that can cause work.
func Events() []string { return slices.Collect(maps.Keys(actions)) }

// IsActedOn reports whether a webhook can cause work.
func IsActedOn(event, action string) bool {
	only, known := actions[event]
	return known && (only == nil || slices.Contains(only, action))
}

// The fields that log lines about a job carry, named as go-githubapp names them.
const (
	LogDelivery     = "github_delivery_id"
	LogInstallation = "github_installation_id"
	LogRepository   = "github_repository"
	LogPull         = "github_pr_num"
)
