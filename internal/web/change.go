package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"relnote/internal/draft"
	"relnote/internal/drafts"
	"relnote/internal/gh"
	"relnote/internal/page"
	"relnote/internal/store"
	"relnote/internal/web/access"
	"relnote/internal/web/review"
)

const (
	// maxFormSize holds the longest note in any script, percent-encoded.
	maxFormSize   = 256 << 10
	changeTimeout = 35 * time.Second
	// preview is the one action that commits nothing.
	preview review.Action = "preview"
)

var unsavedPage = newPage("unsaved")

var errLateChanged = errors.New("the pull request's text has changed again, or has been dealt with; read it anew")

// change answers an entry's forms. Whatever goes wrong, the answer holds the text that was typed.
func (v visit) change() error {
	number, err := v.number()
	if err != nil {
		return err
	}
	c, ok := v.readChange(number)
	if !ok {
		return nil
	}
	d, err := v.deskToChange()
	switch {
	case errors.Is(err, access.ErrSignedOut):
		return err
	case errors.Is(err, access.ErrNotFound) && v.visitor.Login == "":
		v.unsaved(http.StatusUnauthorized, c, "You are not signed in, or your sign-in has ended.", "")
	case errors.Is(err, access.ErrNotFound):
		v.unsaved(http.StatusNotFound, c, "There is no such release, or you may not read it. A new tag may have renamed it.", "")
	case err != nil:
		v.warn(err)
		v.unsaved(http.StatusServiceUnavailable, c, "GitHub or the database did not answer. Try again in a minute.", "")
	case !d.Project.Write:
		v.unsaved(http.StatusForbidden, c, "Changing a draft takes write access to the repository.", d.Path())
	case d.Sheet == nil:
		v.unsaved(http.StatusConflict, c, "The draft cannot be read: "+d.Release.Problem, d.Path())
	case c.Action == preview:
		v.reopen(http.StatusOK, d, d.Sheet.Entry(number), c, "")
	default:
		v.answer(d, c, v.commit(d, c))
	}
	return nil
}

// readChange reads the form, or refuses it.
func (v visit) readChange(number int) (review.Change, bool) {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxFormSize)
	err := v.r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		page.Message(v.w, v.r, http.StatusRequestEntityTooLarge, "Not saved", "That is far too long for a note. Go back and shorten it.")
		return review.Change{}, false
	}
	sent := v.r.PostForm
	c := review.Change{
		Action: review.Action(sent.Get("action")), Login: v.visitor.Login, Number: number,
		Version: sent.Get("version"), Text: strings.ReplaceAll(sent.Get("text"), "\r\n", "\n"), Kind: sent.Get("kind"),
	}
	if err != nil || !c.Action.Known() && c.Action != preview {
		page.Message(v.w, v.r, http.StatusBadRequest, "Not saved", "The form is malformed, or names no action that this server knows.")
		return review.Change{}, false
	}
	return c, true
}

func (v visit) deskToChange() (desk, error) {
	found, err := v.guard.Confirm(v.r.Context(), v.visitor.Token, v.r.PathValue("owner"), v.r.PathValue("name"))
	if err != nil {
		return desk{}, err
	}
	return v.desk(projectOf(found))
}

func (v visit) commit(d desk, c review.Change) (err error) {
	// A closed tab must not cut off a commit from its record in the index.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(v.r.Context()), changeTimeout)
	defer cancel()
	c.Style = d.Project.Config.Style.Preset
	if c.Action == review.AcceptLate || c.Action == review.DeclineLate {
		if c.Late, err = v.lateNote(ctx, d, c.Number); err != nil {
			return err
		}
	}
	return drafts.Edit(ctx, v.env, d.Project.Project, d.Release.Name, c.Subject(d.Release.Name), c.Apply)
}

func (v visit) lateNote(ctx context.Context, d desk, number int) (draft.Note, error) {
	i := slices.IndexFunc(d.Release.Attention, func(a store.Attention) bool {
		return a.Number == number && a.Late != nil && lateDigest(a) == v.r.PostForm.Get("late")
	})
	merged, err := v.env.Store.MergedPull(ctx, d.Project.ID, number)
	if err != nil {
		return draft.Note{}, err
	}
	if i < 0 || merged == nil {
		return draft.Note{}, errLateChanged
	}
	return draft.Note{Record: *d.Release.Attention[i].Late, MergedAt: merged.MergedAt, Forced: merged.Forced}, nil
}

// answer tells the reviewer how a commit went.
func (v visit) answer(d desk, c review.Change, err error) {
	conflict, isConflict := errors.AsType[*review.ConflictError](err)
	_, isInvalid := errors.AsType[*review.InvalidError](err)
	_, isLimited := gh.RateLimit(err, time.Now())
	switch entry := d.Sheet.Entry(c.Number); {
	case err == nil:
		zerolog.Ctx(v.r.Context()).Info().Str("repository", d.Project.FullName()).Msg(c.Subject(d.Release.Name))
		http.Redirect(v.w, v.r, v.placeAfter(d, c.Number), http.StatusSeeOther)
	case isConflict && conflict.Current.Version == "", errors.Is(err, draft.ErrNoEntry):
		v.reopen(http.StatusConflict, d, nil, c, "")
	case isConflict:
		// Now that they see the newer entry, saving again replaces it.
		c.Version = conflict.Current.Version
		v.reopen(http.StatusConflict, d, review.NewEntry(conflict.Current, d.Project.Config.Style.Preset), c,
			"Someone else changed this entry after you opened it. Read it as it stands now, then try again if you still want to.")
	case errors.Is(err, errLateChanged):
		v.unsaved(http.StatusConflict, c, sentence(err.Error()), d.Path())
	case isInvalid:
		v.reopen(http.StatusUnprocessableEntity, d, entry, c, sentence(err.Error()))
	case gh.IsRefusal(err) && !isLimited:
		v.reopen(http.StatusBadGateway, d, entry, c, fmt.Sprintf(
			"GitHub refuses the commit. If a ruleset covers the branch %s, add the App to its bypass list. %s", d.Project.Config.Draft.Branch, sentence(err.Error())))
	default:
		v.warn(err)
		v.reopen(http.StatusServiceUnavailable, d, entry, c, sentence(err.Error())+" Trying again is safe.")
	}
}

// placeAfter returns the address at which the review goes on.
func (v visit) placeAfter(before desk, changed int) string {
	after, err := v.desk(before.Project)
	if err != nil || after.Sheet == nil {
		return before.Path() + before.Filter.Query()
	}
	filter, number := review.Place(before.Sheet, after.Sheet, before.Filter, changed)
	if number == 0 {
		return before.Path() + filter.Query()
	}
	return fmt.Sprintf("%s%s#pr-%d", before.Path(), filter.Query(), number)
}

// reopen shows an entry's page with what was typed.
func (v visit) reopen(status int, d desk, entry *review.Entry, c review.Change, problem string) {
	if entry == nil {
		if problem == "" {
			status, problem = http.StatusConflict, "The entry is not in this draft. A tag or a release branch may have moved it to another."
		}
		v.unsaved(status, c, problem, d.Path())
		return
	}
	e := v.editor(d, entry)
	if e.Problem = problem; v.r.PostForm.Has("text") {
		e.Typed = form{c.Text, c.Kind, c.Version}
	}
	entryPage.Render(v.w, v.r, status, e)
}

// unsaved shows only what the visitor sent, and lets them send it again.
func (v visit) unsaved(status int, c review.Change, problem, back string) {
	unsavedPage.Render(v.w, v.r, status, struct {
		frame
		Typed         form
		Problem, Back string
	}{v.frame(), form{c.Text, c.Kind, c.Version}, problem, back})
}
