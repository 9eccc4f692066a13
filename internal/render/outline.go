package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"quoth/internal/entry"
)

// View says what to show of a conversation, and how.
type View struct {
	Terminal Terminal
	Zone     *time.Location
	Verbose  bool // every entry, and not only the chat
	IDs      bool // each entry's id, to cite it by
	Fold     int  // the most lines to show of one output or diff; 0 shows all
}

// Shows reports whether the view needs the entry's text and detail. Other entries are only counted.
func (v View) Shows(e *entry.Entry) bool {
	return e.InChat() || v.Verbose && !e.Flags.Has(entry.Repeat)
}

// fold cuts a long block, and says what it left out.
func (v View) fold(b block) (text, notice string) {
	if v.Fold <= 0 || b.form != output && b.form != patch {
		return b.text, ""
	}
	lines := strings.Split(b.text, "\n")
	if len(lines) <= v.Fold+1 {
		return b.text, ""
	}
	return strings.Join(lines[:v.Fold], "\n"), ellipsis + " " + Plural(len(lines)-v.Fold, "more line")
}

// Writer is a Printer or a Markdown.
type Writer interface {
	Title(title string, about ...string) error
	Print(e *entry.Entry) error
	Finish() error
}

// outline follows a conversation's structure as its entries go by.
type outline struct {
	turn, segment int
	depths        map[string]int  // by thread
	spawnDepth    int             // of a thread that starts now, if the last thing done was to call a sub-agent
	edits         map[string]bool // calls that showed their change, by the source's id
	activity      activity
}

// step is what an entry begins, and how deep in sub-agents it lies.
type step struct {
	segment, turn string // headings
	depth         int
	diffShown     bool // by the call that the entry answers
}

func (o *outline) advance(e *entry.Entry) step {
	s := step{depth: o.depth(e), diffShown: o.diffShown(e)}
	if e.Flags.Has(entry.Repeat) {
		return s
	}
	if e.Thread == entry.MainThread && e.SegmentNumber > max(o.segment, 1) {
		o.segment = e.SegmentNumber
		s.segment = fmt.Sprintf("Segment %d · context compacted", o.segment)
	}
	if e.TurnNumber > o.turn && !e.IsCopy() {
		o.turn = e.TurnNumber
		s.turn = fmt.Sprintf("Turn %d", o.turn)
	}
	return s
}

func (o *outline) depth(e *entry.Entry) int {
	const deepest = 8
	depth, known := o.depths[e.Thread]
	if !known && e.Thread != entry.MainThread && e.Thread != "" {
		if o.depths == nil {
			o.depths = map[string]int{}
		}
		depth = min(max(o.spawnDepth, 1), deepest)
		o.depths[e.Thread] = depth
	}
	if e.Kind == entry.ToolUse && e.ToolClass == entry.AgentTool {
		o.spawnDepth = depth + 1
	} else if e.Kind == entry.ToolUse || e.Kind.IsMessage() {
		o.spawnDepth = 0
	}
	return depth
}

func (o *outline) diffShown(e *entry.Entry) bool {
	d := detailOf(e)
	if e.Kind == entry.ToolUse && e.ToolClass == entry.EditTool && len(d.Edits) > 0 && d.CallID != "" {
		if o.edits == nil {
			o.edits = map[string]bool{}
		}
		o.edits[d.CallID] = true
	}
	return o.edits[d.CallID]
}

// activity counts the work that the chat view leaves out between two messages.
type activity struct {
	tools          []toolCount
	failed, errors int
}

type toolCount struct {
	name  string
	calls int
}

func (a *activity) note(e *entry.Entry) {
	switch {
	case e.Thread != entry.MainThread || e.Flags.Has(entry.Repeat|entry.Local):
	case e.Kind == entry.ToolUse:
		at := slices.IndexFunc(a.tools, func(tool toolCount) bool { return tool.name == e.Tool })
		if at < 0 {
			at, a.tools = len(a.tools), append(a.tools, toolCount{name: e.Tool})
		}
		a.tools[at].calls++
	case e.Kind == entry.ToolResult && e.Flags.Has(entry.Failed):
		a.failed++
	case e.Kind == entry.Error:
		a.errors++
	}
}

// take describes what was noted, as in "Read ×3, Bash · 1 failed", and starts afresh.
func (a *activity) take() string {
	var tools []string
	for _, tool := range a.tools {
		name := Line(tool.name)
		if tool.calls > 1 {
			name += " ×" + Count(tool.calls)
		}
		tools = append(tools, name)
	}
	parts := []string{strings.Join(tools, ", ")}
	if a.failed > 0 {
		parts = append(parts, Count(a.failed)+" failed")
	}
	if a.errors > 0 {
		parts = append(parts, Plural(a.errors, "error"))
	}
	*a = activity{}
	return joinPresent(parts, " · ")
}
