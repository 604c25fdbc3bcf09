package command

import (
	"slices"
	"strings"

	"relnote/notes"
)

func (d *decision) changeLabels(c notes.Command) {
	// Templates leave a bare "/kind" in the body to be filled in.
	if len(c.Args) == 0 && !d.inBody && d.permitted(c, "") {
		d.refuse(c, "", func() string { return "The command needs a name after it. " + d.choices(c, "") })
	}
	for _, arg := range c.Args {
		label, known := d.Rules.LabelFor(c, arg)
		if known && c.Subject() != notes.CommandKind && !d.available.Has(label) {
			known = false
			d.seek(d.Rules.Prefix(c)) // the label, or else the nearest
		}
		switch {
		case known && d.overtaken(label, !c.Removes()):
			d.labels.Set(label, d.before.Spellings(label))
		case !d.permitted(c, arg):
		case !known:
			d.refuse(c, arg, func() string { return d.unknown(c, arg) })
		case c.Removes():
			d.remove(c, arg, label)
		default:
			d.add(label)
		}
	}
}

func (d *decision) markNone(c notes.Command) {
	if d.labels.Has(notes.LabelNone) || d.overtaken(notes.LabelNone, true) || !d.permitted(c, "") {
		return
	}
	if reason := d.noneRefusal(d.labels); reason != "" {
		d.refuse(c, "", func() string { return reason })
		return
	}
	d.add(notes.LabelNone)
}

// add prefers the pull request's own spelling of the label, then the exact name, then an alias.
func (d *decision) add(label string) {
	if d.before.Has(label) {
		d.labels.Set(label, d.before.Spellings(label))
		return
	}
	spellings := d.available.Spellings(label)
	exact := slices.IndexFunc(spellings, func(name string) bool { return strings.EqualFold(name, label) })
	if exact < 0 {
		d.seek(label)
	}
	if len(spellings) > 0 {
		label = spellings[max(0, exact)]
	} else {
		for alias := range d.Rules.Aliases {
			if d.Rules.LabelKey(alias) == d.Rules.LabelKey(label) {
				d.seek(alias)
			}
		}
	}
	d.labels.Add(label)
}

func (d *decision) seek(text string) {
	if at, found := slices.BinarySearch(d.plan.Sought, text); !found {
		d.plan.Sought = slices.Insert(d.plan.Sought, at, text)
	}
}

func (d *decision) remove(c notes.Command, arg, label string) {
	d.labels.Remove(label)
	if !d.inBody {
		d.plan.Retracted = append(d.plan.Retracted, d.asked.Spellings(label)...)
		d.asked.Remove(label)
	}
	if kind, isKind := d.Rules.KindOf(label); isKind && slices.Contains(d.blockKinds, kind) {
		d.refuse(c, arg, func() string {
			return "That kind comes from the release-note block's type. Edit the block's first line in the description."
		})
	}
}

// overtaken reports whether the timeline has the last word on a label, and not the command at hand.
func (d *decision) overtaken(label string, adds bool) bool {
	carriedOut := false
	for _, event := range d.events[d.Rules.LabelKey(label)] {
		switch {
		case d.inBody:
			if !event.Added || !adds && !event.At.Before(d.BodyEditedAt) {
				return true
			}
		case event.At.After(d.said.At):
			if !event.ByApp || event.Added == adds {
				return true
			}
		case event.At.Equal(d.said.At):
			// Times are in seconds. A person came later for certain only if the command had taken effect.
			if !event.ByApp && carriedOut {
				return true
			}
			carriedOut = carriedOut || event.ByApp && event.Added == adds
		}
	}
	return false
}
