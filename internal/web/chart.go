package web

import "math"

// chart is a row of stacked columns, drawn as SVG one unit to a column and 100 high.
type chart struct {
	Label       string // says in words what it shows
	Top, Middle string // the scale
	First, Last string // the ends of the horizontal axis
	Columns     []column
}

type column struct {
	Title  string
	Link   string
	Marked bool // a compaction happened here
	Parts  []part
}

type part struct {
	Series int // picks the colour
	Value  float64
	// scale sets these.
	Y, Height float64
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

// Width leaves room to the right of a few columns, so that they are not absurdly wide.
func (c *chart) Width() int { return max(len(c.Columns), 8) }
