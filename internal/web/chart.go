package web

import (
	"math"
	"strconv"

	"quoth/internal/render"
)

// chart is a row of stacked columns, drawn as SVG one unit to a column and 100 high.
type chart struct {
	Label       string // says in words what it shows
	Top, Middle string // the scale
	First, Last string // the ends of the horizontal axis
	Columns     []column
}

type column struct {
	Title string
	Link  string
	Marks []float64 // how far across it, from 0 to 1, each compaction struck
	Parts []part
}

type part struct {
	Series int // picks the colour
	Value  float64
	// scale sets these.
	Y, Height float64
}

func (c *chart) add(col column, parts ...part) {
	col.Parts = parts
	c.Columns = append(c.Columns, col)
}

func tokensLabel(value float64) string { return render.Compact(int64(value)) }

func dollarsLabel(value float64) string {
	label := "$" + strconv.FormatFloat(value, 'f', -1, 32)
	if label[len(label)-2] == '.' {
		label += "0"
	}
	return label
}

// scale fits the columns under a round number, and labels it.
func (c *chart) scale(format func(float64) string) {
	highest := 0.0
	for _, col := range c.Columns {
		sum := 0.0
		for _, p := range col.Parts {
			sum += p.Value
		}
		highest = max(highest, sum)
	}
	if highest <= 0 {
		c.Columns = nil
		return
	}
	top := roundUp(highest)
	c.Top, c.Middle = format(top), format(top/2)
	for _, col := range c.Columns {
		y := 100.0
		for i := range col.Parts {
			p := &col.Parts[i]
			p.Height = 100 * p.Value / top
			y -= p.Height
			p.Y = y
		}
	}
}

func roundUp(value float64) float64 {
	magnitude := math.Pow(10, math.Floor(math.Log10(value)))
	for _, step := range []float64{1, 1.2, 1.6, 2, 3, 4, 5, 6, 8} {
		if value <= step*magnitude {
			return step * magnitude
		}
	}
	return 10 * magnitude
}

// Bar is the width of a column's bar, which is slimmer when there are only a few.
func (c *chart) Bar() float64 { return min(0.8, float64(len(c.Columns))/10) }

// Inset is the space on each side of a bar.
func (c *chart) Inset() float64 { return (1 - c.Bar()) / 2 }
