package claudetest

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
)

// File is a file of a home folder.
type File struct {
	Path    string
	Content []byte
}

// File is the transcript as a file.
func (s *Session) File() File { return File{s.Path(), s.Bytes()} }

// Generator writes histories at random, the same for each seed.
type Generator struct {
	// OutputWords is about how many words a tool prints.
	OutputWords int
	// Damage lets logs have torn, glued and garbled lines.
	Damage bool

	random *rand.Rand
	words  *rand.Zipf
	files  []File
	agents int
}

// NewGenerator returns a generator.
func NewGenerator(seed uint64) *Generator {
	random := rand.New(rand.NewPCG(seed, 1))
	return &Generator{OutputWords: 6, random: random, words: rand.NewZipf(random, 1.3, 4, 200_000)}
}

// Word is the nth commonest word of generated text.
func Word(n uint64) string {
	var word []byte
	for n += 100; n > 0; n /= 80 {
		word = append(word, "bdfghklmnprstvwz"[n%80/5], "aeiou"[n%5])
	}
	return string(word)
}

// Prose is some words.
func (g *Generator) Prose(words int) string {
	var text strings.Builder
	for i := range 1 + g.random.IntN(2*words) {
		if i%12 == 11 {
			text.WriteByte('\n')
		} else if i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(Word(g.words.Uint64()))
	}
	return text.String()
}

func (g *Generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

// History writes a session of some turns, with its sub-agents and side files, and perhaps a fork, which takes
// the next number.
func (g *Generator) History(number, turns int) []File {
	g.files = nil
	s := NewSession(number)
	g.Turns(s, turns/2)
	if g.oneIn(3) {
		fork := s.Fork(number + 1)
		g.Turns(fork, g.random.IntN(turns/2+1))
		g.files = append(g.files, fork.File())
	}
	g.Turns(s, turns-turns/2)
	return append(g.files, s.File())
}

// Turns adds turns of every sort to a session.
func (g *Generator) Turns(s *Session, turns int) {
	var points []string // where earlier prompts carried on from
	var later []func()  // what background work has yet to write
	for range turns {
		if len(points) > 0 && g.oneIn(8) {
			left := s.Parent
			s.Parent = points[g.random.IntN(len(points))]
			points = append(points, left) // so that it can be returned to
			if g.oneIn(2) {
				s.Attach(Fields{"type": "date_change"})
			}
		}
		points = append(points, s.Parent)
		g.prompt(s)
		for g.random.IntN(3) > 0 {
			later = append(later, g.step(s)...)
		}
		if len(later) > 0 && g.oneIn(2) {
			later[0]()
			later = later[1:]
		}
		if !g.oneIn(10) {
			s.Assistant(Fields{"type": "thinking", "thinking": g.Prose(20)}, Text(g.Prose(25)))
		}
		g.afterTurn(s)
	}
	for _, finish := range later {
		finish()
	}
}

func (g *Generator) prompt(s *Session) {
	words := g.Prose(8)
	if g.oneIn(4) {
		words = "yes"
	}
	switch g.random.IntN(8) {
	case 0:
		s.Queue("enqueue", words)
		s.Queue("dequeue", "")
		s.User(words)
	case 1:
		s.User([]Fields{Text("<ide_opened_file>prune.go</ide_opened_file>"), Text(words)})
	case 2:
		s.User("<command-name>/review</command-name><command-args>" + words + "</command-args>")
		s.User("Review with care.", Fields{"isMeta": true})
	default:
		s.User(words)
	}
}

func (g *Generator) step(s *Session) (later []func()) {
	switch g.random.IntN(14) {
	case 0:
		return g.subAgent(s)
	case 1: // typed in mid-turn
		call, words := s.Call("Bash", Fields{"command": g.Prose(3)}), g.Prose(4)
		s.Queue("enqueue", words)
		s.Result(call, g.Prose(g.OutputWords))
		s.Queue("remove", "")
		if g.oneIn(2) {
			s.Attach(Fields{"type": "queued_command", "commandMode": "prompt", "prompt": words})
		}
	case 2: // in parallel
		first, second := s.Call("Grep", Fields{"pattern": g.Prose(1)}), s.Call("Glob", Fields{"pattern": "*"})
		s.Result(second, g.Prose(g.OutputWords))
		s.Result(first, g.Prose(g.OutputWords))
	case 3:
		if g.oneIn(3) {
			s.Compact(g.Prose(30))
		}
	case 4:
		call := s.Call("Bash", Fields{"command": "cat harvest.log"})
		g.files = append(g.files, File{path.Join(s.Folder(), "tool-results", call+".txt"), []byte(g.Prose(2 * g.OutputWords))})
		s.Result(call, "<persisted-output>\nFull output saved to: /x/tool-results/"+call+".txt\n</persisted-output>")
	default:
		call, output := s.Call("Read", Fields{"file_path": "/work/orchard/" + g.Prose(1)}), g.Prose(g.OutputWords)
		s.Record("progress", Fields{"toolUseID": call, "data": Fields{"type": "hook_progress", "hookName": "PreToolUse"}})
		s.Result(call, output, Fields{"toolUseResult": Fields{"file": Fields{"content": output}}})
	}
	return nil
}

func (g *Generator) subAgent(s *Session) (later []func()) {
	g.agents++
	agent, brief := s.Agent(fmt.Sprintf("a%07x", g.agents)), g.Prose(10)
	var call string
	if !g.oneIn(4) { // else it is an orphan
		call = s.Call("Agent", Fields{"prompt": brief, "subagent_type": "Explore"})
	}
	agent.User(brief)
	finish := func() {
		agent.Result(agent.Call("Read", Fields{"file_path": "/work/orchard/map"}), g.Prose(g.OutputWords))
		agent.Reply(g.Prose(15))
		g.files = append(g.files, agent.File())
		if call != "" {
			s.Result(call, g.Prose(15), Fields{"toolUseResult": Fields{"agentId": agent.agent}})
		}
	}
	if g.oneIn(2) {
		return []func(){finish}
	}
	finish()
	return nil
}

func (g *Generator) afterTurn(s *Session) {
	s.Note(Fields{"type": "permission-mode", "permissionMode": "default"})
	if g.oneIn(3) {
		s.Record("system", Fields{"subtype": "turn_duration", "durationMs": 900})
	}
	if g.oneIn(10) {
		s.Note(Fields{"type": "ai-title", "aiTitle": g.Prose(2)})
	}
	if g.oneIn(8) {
		s.CostState(10*len(s.Lines) + 7)
	}
	if g.oneIn(20) { // old history is written again
		s.Lines = append(s.Lines, s.Lines[g.random.IntN(len(s.Lines))])
	}
	if last := len(s.Lines) - 1; g.Damage && g.oneIn(5) {
		line := s.Lines[last]
		s.Lines[last] = [][]byte{line[:len(line)/2], line[:len(line)-1], []byte("\x00\x00\x00"), []byte("not json\n")}[g.random.IntN(4)]
	}
}
