package render

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"strings"
)

const columnGap = 2

// Column describes one column of a Table.
type Column struct {
	Title string
	Right bool // aligned to the right, as figures are
	Style Style
	// Min lets the column shrink to this many cells. Left zero, its cells are never cut.
	Min int
	// Max, if not zero, stops a column that can shrink from taking room that others could use.
	Max int
	// KeepEnd cuts a cell's start, and not its end.
	KeepEnd bool
	// Drop lets the column be left out when shrinking is not enough. The highest goes first.
	Drop int
}

// Table is rows of text that are made safe and fitted to a terminal.
type Table struct {
	Columns []Column
	rows    []tableRow
}

type tableRow struct {
	cells []string
	style Style
}

// Add appends a row. Missing cells are empty.
func (t *Table) Add(cells ...string) { t.AddStyled(Plain, cells...) }

// AddStyled appends a row whose style replaces that of its columns.
func (t *Table) AddStyled(style Style, cells ...string) {
	safe := make([]string, len(t.Columns))
	for i := range min(len(cells), len(safe)) {
		indent := len(cells[i]) - len(strings.TrimLeft(cells[i], " "))
		safe[i] = spaces(indent) + Line(cells[i])
	}
	t.rows = append(t.rows, tableRow{safe, style})
}

// Write prints the table, with a heading if any column has a title.
func (t *Table) Write(w io.Writer, terminal Terminal) error {
	rows := t.rows
	if heading := t.heading(); strings.Join(heading.cells, "") != "" {
		rows = append([]tableRow{heading}, rows...)
	}
	widths := t.fit(naturalWidths(rows, len(t.Columns)), terminal.Width)
	out := bufio.NewWriter(w)
	for _, row := range rows {
		_, _ = out.Write(t.appendRow(out.AvailableBuffer(), row, widths, terminal)) // Flush reports it
	}
	return out.Flush()
}

// Text is what Write prints.
func (t *Table) Text(terminal Terminal) string {
	var out strings.Builder
	_ = t.Write(&out, terminal) // a Builder never fails
	return out.String()
}

func (t *Table) heading() tableRow {
	heading := tableRow{style: Bold}
	for _, column := range t.Columns {
		heading.cells = append(heading.cells, Line(column.Title))
	}
	return heading
}

func (t *Table) appendRow(line []byte, row tableRow, widths []int, terminal Terminal) []byte {
	owed := 0 // spaces, which are written only if more text follows
	for i, column := range t.Columns {
		if widths[i] == 0 {
			continue
		}
		cut := Truncate
		if column.KeepEnd {
			cut = TruncateLeft
		}
		cell := cut(row.cells[i], widths[i])
		padding := widths[i] - Width(cell)
		if column.Right {
			owed, padding = owed+padding, 0
		}
		if cell != "" {
			line = append(append(line, spaces(owed)...), terminal.Paint(cmp.Or(row.style, column.Style), cell)...)
			owed = 0
		}
		owed += padding + columnGap
	}
	return append(line, '\n')
}

func naturalWidths(rows []tableRow, columns int) []int {
	widths := make([]int, columns)
	for _, row := range rows {
		for i, cell := range row.cells {
			widths[i] = max(widths[i], Width(cell))
		}
	}
	return widths
}

// fit drops as few columns as it must, then shares what room is left. A dropped column's width is 0.
func (t *Table) fit(natural []int, limit int) []int {
	if limit <= 0 {
		return natural
	}
	widths := slices.Clone(natural)
	for i, column := range t.Columns {
		if column.Min > 0 {
			widths[i] = min(widths[i], column.Min)
			natural[i] = min(natural[i], cmp.Or(column.Max, natural[i]))
		}
	}
	for totalWidth(widths) > limit {
		i := t.nextToDrop(widths)
		if i < 0 {
			break
		}
		widths[i] = 0
	}
	for room, grew := limit-totalWidth(widths), true; grew; {
		grew = false
		for i := range widths {
			if room > 0 && widths[i] > 0 && widths[i] < natural[i] {
				widths[i], room, grew = widths[i]+1, room-1, true
			}
		}
	}
	return widths
}

func (t *Table) nextToDrop(widths []int) int {
	next, highest := -1, 1
	for i, column := range t.Columns {
		if widths[i] > 0 && column.Drop >= highest {
			next, highest = i, column.Drop
		}
	}
	return next
}

func totalWidth(widths []int) int {
	total := -columnGap
	for _, width := range widths {
		if width > 0 {
			total += width + columnGap
		}
	}
	return total
}
