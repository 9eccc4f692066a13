package cards

import (
	"cmp"
	"slices"
	"strings"

	"quoth/internal/ansi"
	"quoth/internal/entry"
	"quoth/internal/render"
	"quoth/internal/render/cards/markup"
)

// How many lines of a listing show before it is unfolded.
const (
	shownOfEvent  = 2
	shownOfOutput = 6
	shownOfChange = 16
)

// fitsHeading is the longest text of an event that is shown beside its label.
const fitsHeading = 110

// fill gives a card the content that suits its entry.
func (r *Renderer) fill(c *card, s *subject) {
	for _, fact := range s.detail.Facts {
		c.addFact(fact.Name, fact.Value)
	}
	switch {
	case s.detail.Media != nil:
		r.showMedia(c, s)
	case s.Kind.IsMessage():
		c.showMessage(s)
	case s.Kind == entry.ToolUse:
		c.showCall(s)
	case s.Kind == entry.ToolResult:
		c.showResult(s)
	case s.Kind == entry.Summary && (s.detail.Leaf != "" || s.Subtype == entry.CompactSummary || len(s.Text) > fitsHeading):
		r.showSummary(c, s)
	case s.Kind == entry.Unknown:
		r.showRecord(c, s)
	default:
		c.showEvent(s)
		if c.isEmpty() && c.Title == "" && s.detail.Title == "" && c.Duration == "" && !s.IsBoundary() {
			r.showRecord(c, s)
		}
	}
}

func (c *card) showMessage(s *subject) {
	switch {
	case s.Subtype == entry.Image || s.Subtype == entry.File:
		c.Note = "The log does not hold this " + s.Subtype + "."
	case strings.TrimSpace(s.Text) == "" && s.Kind == entry.Thinking:
		c.Title = "not recorded in the log"
	case strings.TrimSpace(s.Text) == "":
		c.Note = "No text"
	case s.Subtype == entry.Shell:
		c.addCommand(s.Text)
	case s.Kind == entry.Thinking, s.Kind == entry.User && s.Author == entry.ByAssistant:
		c.setAside(s.Text)
	default:
		c.setProse(s.Text)
	}
}

func (c *card) addCommand(command string) {
	c.addListing("command", shownOfOutput, markup.Code(c.clip(command, longestListing), "sh"))
}

func (c *card) showCall(s *subject) {
	d := &s.detail
	if d.Command != "" {
		c.addCommand(d.Command)
	}
	if s.ToolClass == entry.PlanTool {
		c.Class += " plan"
		c.setProse(d.Markdown)
	} else {
		c.setAside(d.Markdown)
	}
	// The result's patch is the same change with its context.
	patched := detailOf(s.answer).Patch != ""
	if !patched {
		c.addChanges(d, s.Path)
	}
	c.Todos = d.Todos
	answered := len(detailOf(s.answer).Questions) > 0
	if !answered {
		c.setQuestions(d.Questions, nil)
	}
	designed := d.Command != "" || d.Markdown != "" || patched || answered || len(c.Listings)+len(c.Todos)+len(c.Questions) > 0
	if designed {
		return
	}
	shown := []string{d.Title, s.Path}
	for _, fact := range d.Facts {
		shown = append(shown, fact.Value)
	}
	c.addInput(cmp.Or(d.Input, s.Text), shown...)
}

func (c *card) addChanges(d *entry.Detail, path string) {
	if d.Patch != "" {
		c.addListing("diff", shownOfChange, markup.Patch(c.clip(d.Patch, longestListing), path))
		return
	}
	for _, edit := range d.Edits {
		c.addListing("diff", shownOfChange, markup.Diff(c.clip(edit.Old, longestListing), c.clip(edit.New, longestListing), path))
	}
}

func (c *card) showResult(s *subject) {
	path := s.Path
	if s.call != nil {
		path = cmp.Or(path, s.call.Path)
	}
	c.addChanges(&s.detail, path)
	c.setQuestions(s.detail.Questions, detailOf(s.call).Questions)
	failed := s.Flags.Has(entry.Failed)
	switch {
	case strings.TrimSpace(s.Text) == "":
		if c.isEmpty() {
			c.Note = "No output"
		}
	case s.ToolClass == entry.ReadTool && !failed:
		c.addListing("file", shownOfOutput, markup.Listing(c.clip(ansi.Strip(s.Text), longestListing), path))
	case s.ToolClass == entry.AgentTool && !failed:
		c.setAside(s.Text)
	case s.ToolClass == entry.MCPTool && len(s.Text) < longestListing && looksLikeJSON(s.Text):
		c.addListing("file", shownOfOutput, jsonLines([]byte(s.Text)))
	case !failed && slices.Contains([]entry.ToolClass{entry.EditTool, entry.WriteTool, entry.TodoTool, entry.SkillTool}, s.ToolClass):
		c.Class += " receipt"
		c.addOutput(s.Text, 1)
	default:
		c.addOutput(s.Text, shownOfOutput)
	}
}

func (r *Renderer) showSummary(c *card, s *subject) {
	if s.Text != s.detail.Title {
		c.setAside(s.Text)
	}
	if s.detail.Leaf == "" {
		return
	}
	if r.Leaf != nil {
		c.Leaf = r.Leaf(s.Entry)
	}
	if c.Leaf == "" {
		c.Facts = append(c.Facts, entry.Fact{Name: "Leaf, not found here", Value: s.detail.Leaf})
	}
}

// showEvent is for what the client itself did or noted: system events, errors, hooks and progress.
func (c *card) showEvent(s *subject) {
	switch s.Subtype {
	case entry.CompactBoundary:
		c.What = "Conversation compacted"
	case entry.MicroBoundary:
		c.What = "Context microcompacted"
	}
	if strings.EqualFold(c.Title, c.What) {
		c.Title = ""
	}
	if s.Kind == entry.Summary {
		c.Class += " is-system"
	}
	c.setQuestions(s.detail.Questions, detailOf(s.call).Questions)
	c.Todos = s.detail.Todos
	if s.Kind != entry.Error && !s.IsBoundary() {
		c.foldFields()
	}
	text := strings.TrimSpace(s.Text)
	switch line := render.Line(text); {
	case text == "", line == c.Title, strings.EqualFold(line, c.What):
	case len(c.Questions) > 0:
		c.addOutput(text, 0)
	case c.Title == "" && len(line) <= fitsHeading && !strings.Contains(text, "\n") && s.Kind != entry.Error:
		c.Title = line
	case s.Kind == entry.Error:
		c.addOutput(text, shownOfOutput)
	default:
		c.addOutput(text, shownOfEvent)
	}
}
