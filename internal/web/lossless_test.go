package web

import (
	"bytes"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"quoth/examples"
	"quoth/internal/entry"
	"quoth/internal/history"
	"quoth/internal/index"
)

const corpusVariable = "QUOTH_TEST_CORPUS"

func TestVerboseReachesEveryRecordOfTheExamples(t *testing.T) {
	checkEveryRecordIsReached(newTestServer(t, examples.WriteHome, rareRecords().write))
}

func TestVerboseReachesEveryRecordOfACorpus(t *testing.T) {
	corpus := os.Getenv(corpusVariable)
	if corpus == "" {
		t.Skip("set " + corpusVariable + " to a folder laid out like .claude, to run this on real logs")
	}
	checkEveryRecordIsReached(newTestServer(t, func(home string) error {
		return os.CopyFS(filepath.Join(home, ".claude"), os.DirFS(corpus))
	}))
}

// checkEveryRecordIsReached compares the cards that a reader can get to with the lines of the files themselves.
func checkEveryRecordIsReached(s *site) {
	conversations, err := s.History.Index.Conversations(s.t.Context(), index.ConversationQuery{})
	must(s.t, err)
	shown := map[string]int{}
	for _, c := range conversations {
		s.readThrough(c.ID, shown)
	}
	reached := map[entry.Location]bool{}
	must(s.t, s.History.Each(s.t.Context(), index.EntryQuery{Copies: index.AllCopies}, history.Listed, func(e *entry.Entry) error {
		if shown[e.ID] != 1 {
			s.t.Errorf("%s has %d cards", e.ID, shown[e.ID])
		}
		reached[entry.Location{Path: e.Source.Path, Offset: e.Source.Offset}] = true
		return nil
	}))
	home, err := filepath.EvalSymlinks(s.home)
	must(s.t, err)
	records := 0
	must(s.t, filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" {
			return err
		}
		content, err := os.ReadFile(path)
		at := entry.Location{Path: path}
		for line := range bytes.Lines(content) {
			if len(bytes.TrimSpace(line)) > 0 {
				if records++; !reached[at] {
					s.t.Errorf("no card for the record at byte %d of %s", at.Offset, path)
				}
			}
			at.Offset += int64(len(line))
		}
		return err
	}))
	if s.t.Logf("%d records in %d cards", records, len(shown)); records == 0 {
		s.t.Error("found no records")
	}
}

// readThrough does what a page does: it asks for each next window, and opens every fold to its end.
func (s *site) readThrough(conversation string, shown map[string]int) {
	blockID := regexp.MustCompile(`data-block="([^"]+)"`)
	seen := map[string]bool{}
	for after, grew := "", true; grew; {
		window := s.get(address(conversationPath(conversation)+"/window", nil, "view", "verbose", "after", after))
		grew = false
		for _, block := range strings.Split(window, `<div class="block `)[1:] {
			if after = html.UnescapeString(blockID.FindStringSubmatch(block)[1]); !seen[after] {
				seen[after], grew = true, true
				s.countCards(block, shown)
			}
		}
	}
}

var cardsAndFolds = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<article [^>]*data-id="([^"]+)"|(?:class="fold" data-load|data-continue)="([^"]+)"`)
})

func (s *site) countCards(part string, shown map[string]int) {
	for _, match := range cardsAndFolds().FindAllStringSubmatch(part, -1) {
		if match[1] != "" {
			shown[html.UnescapeString(match[1])]++
		} else {
			s.countCards(s.get(html.UnescapeString(match[2])), shown)
		}
	}
}
