package cursor

import (
	"bytes"
	"encoding/json"

	"quoth/internal/entry"
	"quoth/internal/jsonl"
	"quoth/internal/source/rows"
)

// addFields adds a row that is made of the listed fields of an object.
func addFields(batch *rows.Batch, key string, object jsonl.Value, fields []string) error {
	kept, version := map[string]any{}, entry.NameOf(key)
	for _, name := range fields {
		if value := object.Get(name); value.Exists() {
			kept[name], version = json.RawMessage(withoutSecrets(nil, value)), version.With(uint64(entry.NameOf(name, value.Text())))
		}
	}
	if !batch.Wants(key, version) {
		return nil
	}
	return batch.Add(rows.Line{Key: key, Version: version, Row: kept})
}

func scrub(raw []byte) any {
	if value := jsonl.Parse(raw); value.IsObject() {
		raw = withoutSecrets(nil, value)
	}
	return rows.Value(raw, false)
}

// withoutSecrets appends a value, less any text in it whose field is named like a key or a token.
func withoutSecrets(out []byte, value jsonl.Value) []byte {
	switch {
	case value.IsObject():
		out = append(out, '{')
		for name, member := range value.Members() {
			if !member.IsString() || !rows.IsSecret(name) {
				quoted, _ := json.Marshal(name) // a string always encodes
				out = append(withoutSecrets(append(append(out, quoted...), ':'), member), ',')
			}
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case value.IsArray():
		out = append(out, '[')
		for _, item := range value.Items() {
			out = append(withoutSecrets(out, item), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case !json.Valid(value.Raw()):
		quoted, _ := json.Marshal(value.Text())
		return append(out, quoted...)
	}
	return append(out, value.Raw()...)
}
