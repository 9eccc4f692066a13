package render

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// CSV writes rows that a spreadsheet opens as text and numbers, never as formulas.
type CSV struct{ out *csv.Writer }

// NewCSV returns a writer that must be flushed.
func NewCSV(w io.Writer) *CSV { return &CSV{csv.NewWriter(w)} }

// Row writes one row.
func (c *CSV) Row(cells ...string) error {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = spreadsheetCell(cell)
	}
	return c.out.Write(safe)
}

// Flush writes what is buffered, and reports any earlier error.
func (c *CSV) Flush() error {
	c.out.Flush()
	return c.out.Error()
}

// spreadsheetCell puts an apostrophe before whatever could be read as a formula. Numbers stay numbers.
func spreadsheetCell(cell string) string {
	cell = Safe(cell)
	start := strings.TrimSpace(cell)
	if start == "" || isNumber(cell) {
		return cell
	}
	if strings.IndexAny(start, "=+-@＝＋－＠") == 0 || cell[0] == '\t' || cell[0] == '\n' {
		return "'" + cell
	}
	return cell
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil && strings.Trim(cell, "0123456789+-.eE") == ""
}
