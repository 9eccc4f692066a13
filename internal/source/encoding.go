package source

import (
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding is a wrapping that must come off before a file can be read. The archive keeps it on, and the
// offsets of records count the bytes inside it.
type Encoding string

// The encodings.
const (
	Plain   Encoding = ""
	Gzip    Encoding = "gzip"
	Zstd    Encoding = "zstd"
	UTF16LE Encoding = "utf-16le"
	UTF16BE Encoding = "utf-16be"
)

// SniffEncoding tells the encoding from a file's first bytes.
func SniffEncoding(head []byte) Encoding {
	starts := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	switch {
	case starts("\x1f\x8b"):
		return Gzip
	case starts("\x28\xb5\x2f\xfd"):
		return Zstd
	case starts("\xff\xfe"), starts("{\x00\"\x00"):
		return UTF16LE
	case starts("\xfe\xff"), starts("\x00{\x00\""):
		return UTF16BE
	}
	return Plain
}

// Decode takes the encoding off.
func (e Encoding) Decode(raw io.Reader) (io.ReadCloser, error) {
	switch e {
	case Gzip:
		reader, err := gzip.NewReader(raw)
		if err != nil {
			return nil, fmt.Errorf("unpack gzip: %w", err)
		}
		return reader, nil
	case Zstd:
		reader, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return nil, fmt.Errorf("unpack zstd: %w", err)
		}
		return reader.IOReadCloser(), nil
	case UTF16LE:
		return fromUTF16(raw, unicode.LittleEndian), nil
	case UTF16BE:
		return fromUTF16(raw, unicode.BigEndian), nil
	default:
		return io.NopCloser(raw), nil
	}
}

// DecodeHead decodes as much as it can of a file's first bytes, up to HeadSize.
func (e Encoding) DecodeHead(raw []byte) []byte {
	if e == Plain {
		return raw[:min(len(raw), HeadSize)]
	}
	reader, err := e.Decode(bytes.NewReader(raw))
	if err != nil {
		return nil
	}
	defer reader.Close()
	head, _ := io.ReadAll(io.LimitReader(reader, HeadSize)) // a head ends mid-stream
	return head
}

func fromUTF16(raw io.Reader, order unicode.Endianness) io.ReadCloser {
	return io.NopCloser(transform.NewReader(raw, unicode.UTF16(order, unicode.UseBOM).NewDecoder()))
}
