package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	longestLine = 4 << 20
	// lastAnswersWait is how long calls may go on once the input has ended.
	lastAnswersWait = 30 * time.Second
)

// lines is the stdio transport. The SDK's own ends the session at a line that is no message, and drops the
// answers that are under way when the input ends.
type lines struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	closed   chan struct{}
	close    sync.Once

	mu         sync.Mutex
	out        io.Writer
	unanswered map[jsonrpc.ID]bool
}

func newLines(in io.Reader, out io.Writer) *lines {
	return &lines{
		in: bufio.NewReaderSize(in, longestLine), out: out,
		messages: make(chan jsonrpc.Message), closed: make(chan struct{}), unanswered: map[jsonrpc.ID]bool{},
	}
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	go l.receive()
	return l, nil
}

func (l *lines) receive() {
	defer close(l.messages)
	for err := error(nil); err == nil; {
		var line []byte
		line, err = l.in.ReadSlice('\n')
		for err == bufio.ErrBufferFull { //nolint:errorlint // it is never wrapped
			line = []byte("too long")
			_, err = l.in.ReadSlice('\n')
		}
		if message := l.decode(bytes.Clone(bytes.TrimSpace(line))); message != nil {
			select {
			case l.messages <- message:
			case <-l.closed:
				return
			}
		}
	}
	for deadline := time.Now().Add(lastAnswersWait); l.isAnswering() && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
}

// decode answers a line that is no message itself.
func (l *lines) decode(line []byte) jsonrpc.Message {
	if len(line) == 0 {
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		code := jsonrpc.CodeParseError
		if json.Valid(line) {
			code = jsonrpc.CodeInvalidRequest
		}
		fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"each line must be one JSON-RPC message, of at most 4 MiB"}}`+"\n", code)
		return nil
	}
	// A subscription is answered only when it ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		l.unanswered[request.ID] = true
	}
	return message
}

func (l *lines) isAnswering() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.unanswered) > 0
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, open := <-l.messages:
		if open {
			return message, nil
		}
	case <-l.closed:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return nil, io.EOF
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok {
		delete(l.unanswered, response.ID)
	}
	_, err = l.out.Write(append(line, '\n'))
	return err
}

func (l *lines) Close() error {
	l.close.Do(func() { close(l.closed) })
	return nil
}

func (l *lines) SessionID() string { return "" }
