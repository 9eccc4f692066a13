package spine_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"quoth/internal/history/historytest"
	. "quoth/internal/source/claudecode/claudetest"
)

func synced(t *testing.T, sessions ...*Session) *historytest.Scratch {
	t.Helper()
	h := historytest.New(t)
	for _, s := range sessions {
		h.Write(s.Path(), s.Bytes())
	}
	h.Update()
	return h
}

func want(t *testing.T, h *historytest.Scratch, query string, rows ...string) {
	t.Helper()
	if diff := cmp.Diff(rows, h.Rows(query)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

// places lists each entry as turn|segment|its text, or else its kind.
const places = `SELECT e.turn_number, (SELECT position FROM entity_unified s WHERE s.entity_id = e.segment_id), coalesce(e.text, e.kind)
	FROM entries e WHERE copy_of IS NULL ORDER BY conversation_id, position`

func TestConsecutivePromptsAreOneTurn(t *testing.T) {
	s := NewSession(1)
	s.Attach(Fields{"type": "date_change"})
	s.User("<command-name>/model</command-name>")
	s.User("<local-command-stdout>Set</local-command-stdout>")
	s.User("Prune")
	s.User("gently")
	s.Reply("Pruned")
	s.User([]Fields{Text("<ide_selection>x</ide_selection>"), Text("Water")})
	want(t, synced(t, s), places,
		"1||system", "1||/model", "1||tool_result", "1||Prune", "1||gently", "1||Pruned", "2||system", "2||Water")
}

func TestAPromptInMidTurnOpensATurnAndAResultStaysWithItsCall(t *testing.T) {
	s := NewSession(1)
	s.User("Prune")
	call := s.Call("Bash", Fields{"command": "prune"})
	s.Queue("enqueue", "not the quince")
	s.Result(call, "ok")
	s.Queue("remove", "")
	s.Reply("Spared it")
	want(t, synced(t, s), places, "1||Prune", "1||tool_use", "2||not the quince", "1||tool_result", "2||system", "2||Spared it")
}

func TestAQueuedPromptOpensItsTurnWhereItIsDelivered(t *testing.T) {
	s := NewSession(1)
	s.User("Prune")
	s.Queue("enqueue", "Water")
	s.Reply("Pruned")
	s.Queue("dequeue", "")
	s.User("Water")
	want(t, synced(t, s), places, "1||Prune", "1||Pruned", "1||system", "2||Water")
}

func TestAReplyToAToolCallOpensNoTurn(t *testing.T) {
	s := NewSession(1)
	s.User("Prune")
	call := s.Call("Bash", Fields{"command": "fell"})
	s.User([]Fields{Output(call, "The user doesn't want to proceed with this tool use. To go on, the user said:\nonly prune", true)})
	s.Reply("Pruned")
	h := synced(t, s)
	want(t, h, "SELECT turn_number, label FROM entries ORDER BY position",
		"1|User", "1|Assistant", "1|System [User decision]", "1|User", "1|Assistant")
	want(t, h, "SELECT tool, status FROM tool_calls", "Bash|refused")
}

func TestACompactionInMidTurnOpensASegmentAndNoTurn(t *testing.T) {
	s := NewSession(1)
	s.User("Prune")
	s.Reply("Starting")
	s.Compact("So far")
	s.Reply("Finished")
	s.User("Water")
	s.Record("system", Fields{"subtype": "microcompact_boundary"})
	s.Reply("Watered")
	h := synced(t, s)
	want(t, h, places, "1|1|Prune", "1|1|Starting", "1|2|system", "1|2|So far", "1|2|Finished", "2|2|Water", "2|3|system", "2|3|Watered")
	want(t, h, `SELECT t.text, s.boundary FROM entity_unified t JOIN entity_unified s ON s.entity_id = t.parent_id
		WHERE t.level = 6 ORDER BY t.position`, "Prune|start", "Water|compact")
	want(t, h, "SELECT turns, segments FROM conversations", "2|3")
}

func TestARewindKeepsBothBranchesAndMarksThem(t *testing.T) {
	s := NewSession(1)
	s.User("Plant")
	point := s.Reply("Which?")
	s.Attach(Fields{"type": "date_change"})
	s.User("Apples")
	s.Reply("Planted apples")
	s.Parent = point
	s.User("Pears")
	s.Reply("Planted pears")
	h := synced(t, s)
	want(t, h, "SELECT turn_number, abandoned, text FROM entries WHERE text IS NOT NULL ORDER BY position",
		"1|0|Plant", "1|0|Which?", "2|1|Apples", "2|1|Planted apples", "3|0|Pears", "3|0|Planted pears")
	for _, e := range h.All() {
		if got := e.JSON().Edit; got != (e.Text == "Pears") {
			t.Errorf("%q: edit is %v", e.Text, got)
		}
	}
}

func TestABranchThatIsReturnedToIsLiveAgain(t *testing.T) {
	s := NewSession(1)
	s.User("Plant")
	fork := s.Reply("Which?")
	s.User("Apples")
	apples := s.Reply("How many?")
	s.User("Ten")
	s.Reply("Planted ten")
	s.Parent = apples
	s.User("Five")
	five := s.Reply("Planted five")
	s.Parent = fork
	s.User("Pears")
	pears := s.Reply("Planted pears")
	for _, step := range []struct{ from, prompt, live string }{
		{five, "Water", "Plant Apples Five Water"},
		{pears, "Prune", "Plant Pears Prune"},
		{apples, "Two", "Plant Apples Two"},
	} {
		s.Parent = step.from
		s.User(step.prompt)
		s.Reply("Done")
		want(t, synced(t, s), `SELECT group_concat(text, ' ' ORDER BY position) FILTER (WHERE kind = 'user'),
			sum(kind = 'user') = sum(kind = 'assistant') FROM entries WHERE NOT abandoned`, step.live+"|1")
	}
}

func TestToolTrafficAndBrokenChainsAreNoRewinds(t *testing.T) {
	s := NewSession(1)
	first := s.User("Count")
	call := s.Call("Read", Fields{})
	point := s.Parent
	s.Result(call, "1")
	s.Parent = point
	s.Reply("One")
	s.Parent = "never-written"
	s.User("Again")
	s.Reply("Two")
	s.User("Once more", Fields{"uuid": first})
	s.Reply("Three")
	want(t, synced(t, s), "SELECT sum(abandoned), count(DISTINCT entry_id), count(*), max(turn_number) FROM entries", "0|8|8|3")
}

func TestASubAgentIsAThreadUnderItsCall(t *testing.T) {
	s := NewSession(1)
	s.User("Survey")
	call := s.Call("Agent", Fields{"prompt": "Count trees", "subagent_type": "Explore"})
	s.Result(call, "Launched", Fields{"toolUseResult": Fields{"agentId": "a1"}})
	s.User("Meanwhile, water")
	s.Reply("Watered")
	outer, inner, orphan := s.Agent("a1"), s.Agent("a2"), s.Agent("a3")
	outer.User("Count the trees, please")
	outer.Call("Agent", Fields{"prompt": "Count pears", "subagent_type": "counter"})
	inner.User("Count pears")
	inner.Compact("Counted some")
	inner.Reply("Nine")
	outer.Reply("Forty")
	orphan.Reply("Warmed up")
	s.User("Thanks")
	h := synced(t, s, outer, inner, orphan)
	want(t, h, "SELECT turn_number, thread, label, text FROM entries WHERE kind IN ('user', 'assistant') ORDER BY position",
		"1|main|User|Survey", "1|a1|Claude [as user]|Count the trees, please", "1|a2|Claude [as user]|Count pears",
		"1|a2|Agent [counter]|Nine", "1|a1|Agent [Explore]|Forty", "2|main|User|Meanwhile, water", "2|main|Assistant|Watered",
		"2|a3|Agent [sub-agent]|Warmed up", "3|main|User|Thanks")
	want(t, h, "SELECT count(*), max(segments) FROM conversations", "1|0")
}

func TestAConversationWithNoPromptHasOneTurn(t *testing.T) {
	agent := NewSession(1).Agent("a1")
	agent.User("Count trees")
	agent.Reply("Forty")
	want(t, synced(t, agent), "SELECT turns, human_prompts, title FROM conversations", "1|0|Count trees")
}

func TestAForkInheritsAndEqualWordsAloneDoNot(t *testing.T) {
	parent := NewSession(9)
	parent.User("yes")
	parent.Reply("Planted")
	fork := parent.Fork(1)
	fork.User("yes")
	fork.Reply("Grafted")
	h := synced(t, parent, fork)
	want(t, h, "SELECT substr(session_id, 8, 1), text, substr(copy_of, 19, 1) FROM entries ORDER BY 1, position",
		"1|yes|9", "1|Planted|9", "1|yes|", "1|Grafted|", "9|yes|", "9|Planted|")
	want(t, h, "SELECT substr(session_id, 8, 1), sum(output_tokens) FROM api_calls GROUP BY 1", "1|10", "9|10")
}

func TestAnExplicitForkLinkOutranksTime(t *testing.T) {
	parent := NewSession(9)
	parent.User("Plant")
	fork := NewSession(1)
	fork.Clock = parent.Clock
	fork.User("Plant", Fields{"forkedFrom": Fields{"sessionId": parent.ID, "messageUuid": parent.Parent}})
	fork.Reply("Grafted")
	parent.Reply("Planted")
	want(t, synced(t, parent, fork), "SELECT substr(session_id, 8, 1) FROM entries WHERE text = 'Plant' AND copy_of IS NULL", "9")
}

func TestClearIsQueuedInOneSessionAndDeliveredInTheNext(t *testing.T) {
	old, next := NewSession(1), NewSession(2)
	next.Clock = old.Clock
	old.User("Prune")
	old.Queue("enqueue", "/clear")
	old.Queue("dequeue", "")
	next.User("<command-name>/clear</command-name><command-args></command-args>")
	want(t, synced(t, old, next), "SELECT substr(session_id, 8, 1) FROM entries WHERE text = '/clear' AND copy_of IS NULL", "2")
}

func TestARunningTotalAddsOnlyTheCallsThatLeftNoRecord(t *testing.T) {
	parent := NewSession(1)
	parent.Queue("dequeue", "")
	parent.User("Plant")
	parent.Assistant(Text("one call"), Text("on two lines"))
	parent.CostState(10 + 7)
	fork := parent.Fork(2)
	fork.User("Graft")
	fork.Reply("Grafted")
	fork.CostState(17 + 10 + 5)
	want(t, synced(t, parent, fork), "SELECT substr(session_id, 8, 1), aggregate, output_tokens FROM api_calls ORDER BY 1, 2",
		"1|0|10", "1|1|7", "2|0|10", "2|1|5")
}
