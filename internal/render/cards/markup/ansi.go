package markup

import (
	"strconv"
	"strings"

	"quoth/internal/ansi"
)

// Terminal renders a command's output with its colours. Every other escape sequence is dropped, and a
// line that was redrawn after a carriage return shows its last state.
func Terminal(text string) []Line {
	var out lineWriter
	var pen pen
	for text != "" {
		at := strings.IndexAny(text, "\x1b\r")
		if at < 0 {
			at = len(text)
		}
		out.write(pen.class(), text[:at])
		switch text = text[at:]; {
		case text == "":
		case text[0] == '\r':
			if text = strings.TrimLeft(text, "\r"); text != "" && text[0] != '\n' {
				out.current.Reset()
			}
		default:
			sequence := text[:ansi.SequenceLength(text)]
			if strings.HasPrefix(sequence, "\x1b[") && strings.HasSuffix(sequence, "m") {
				pen.apply(sequence[2 : len(sequence)-1])
			}
			text = text[len(sequence):]
		}
	}
	return out.finish()
}

// pen is the style in force. Colours are the eight that both themes can show legibly.
type pen struct {
	foreground, background       string
	bold, dim, italic, underline bool
}

func (p *pen) class() string {
	if *p == (pen{}) {
		return ""
	}
	class := p.foreground + " " + p.background
	for i, on := range []bool{p.bold, p.dim, p.italic, p.underline} {
		if on {
			class += " " + [...]string{"bold", "dim", "italic", "underline"}[i]
		}
	}
	return strings.Join(strings.Fields(class), " ")
}

func (p *pen) apply(parameters string) {
	var codes []int
	for field := range strings.SplitSeq(strings.NewReplacer("::", ";", ":", ";").Replace(parameters), ";") {
		code, _ := strconv.Atoi(field) // an empty field means 0
		codes = append(codes, code)
	}
	for len(codes) > 0 {
		code := codes[0]
		codes = codes[1:]
		if code == 38 || code == 48 {
			var colour int
			colour, codes = extendedColour(codes)
			code += colour - 8
		}
		p.set(code)
	}
}

func (p *pen) set(code int) {
	switch {
	case code == 0:
		*p = pen{}
	case code == 1:
		p.bold = true
	case code == 2:
		p.dim = true
	case code == 22:
		p.bold, p.dim = false, false
	case code == 3, code == 23:
		p.italic = code == 3
	case code == 4, code == 24:
		p.underline = code == 4
	case code == 39:
		p.foreground = ""
	case code == 49:
		p.background = ""
	case code >= 30 && code <= 37, code >= 90 && code <= 97:
		p.foreground = "fg" + strconv.Itoa(code%10)
	case code >= 40 && code <= 47, code >= 100 && code <= 107:
		p.background = "bg" + strconv.Itoa(code%10)
	}
}

// extendedColour reads a 256-colour or RGB choice, and gives the nearest of the eight.
func extendedColour(codes []int) (colour int, rest []int) {
	const white = 7
	switch {
	case len(codes) >= 4 && codes[0] == 2:
		return nearestColour(codes[1], codes[2], codes[3]), codes[4:]
	case len(codes) < 2 || codes[0] != 5:
		return white, nil
	case codes[1] < 16:
		return codes[1] & 7, codes[2:]
	case codes[1] < 232:
		cube := codes[1] - 16
		return nearestColour(cube/36*51, cube/6%6*51, cube%6*51), codes[2:]
	}
	return 0, codes[2:]
}

func nearestColour(red, green, blue int) int {
	high, low := max(red, green, blue), min(red, green, blue)
	if high-low < 40 {
		return min(high/200, 1) * 7
	}
	colour := 0
	for bit, level := range []int{red, green, blue} {
		if level*2 > high+low {
			colour |= 1 << bit
		}
	}
	return colour
}
