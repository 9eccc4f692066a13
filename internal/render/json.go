package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// JSON writes a value on one line. It escapes what encoding/json would let through to a terminal.
func JSON(w io.Writer, value any) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(escapeDeceptive(line.Bytes()))
	return err
}

func escapeDeceptive(encoded []byte) []byte {
	if !bytes.ContainsFunc(encoded, isDeceptive) {
		return encoded
	}
	var out bytes.Buffer
	for _, r := range string(encoded) {
		if isDeceptive(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.Bytes()
}
