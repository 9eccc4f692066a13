package sqlite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// BusyTimeout is how long a write waits for another process's transaction.
const BusyTimeout = 30 * time.Second

const (
	maxIdleConnections = 4
	maxMemory          = 2 << 30 // reserved for each connection, and used only as needed
)

// DB is a database file and a pool of connections to it. It is safe for concurrent use.
type DB struct {
	Path  string
	setup func(*Conn) error

	writing sync.Mutex // queues this process's writers, which is quicker than SQLite's polling
	mu      sync.Mutex
	idle    []*Conn
}

// Open opens a database, creating it private to its owner. Setup runs on each new connection.
func Open(path string, setup func(*Conn) error) (*DB, error) {
	// Closing a file drops the process's POSIX locks on it, so one that exists is left alone.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	return &DB{Path: path, setup: setup}, nil
}

// Connect opens a connection outside any pool. The name is a path, or a file: URI if flags allow one.
func Connect(name string, flags sqlite3.OpenFlag) (*Conn, error) {
	var raw *sqlite3.Conn
	var err error
	if flags == 0 {
		raw, err = sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), maxMemory), name)
	} else {
		raw, err = sqlite3.OpenFlags(name, flags)
	}
	if err != nil {
		return nil, err
	}
	conn := &Conn{Raw: raw, statements: map[string]*sqlite3.Stmt{}}
	if err := raw.BusyTimeout(BusyTimeout); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// Use lends out a connection with no transaction.
func (db *DB) Use(use func(*Conn) error) error {
	conn, err := db.take()
	if err != nil {
		return db.explain(err)
	}
	defer db.give(conn)
	return db.explain(use(conn))
}

// Read runs queries on one snapshot. They are interrupted when the context ends.
func (db *DB) Read(ctx context.Context, read func(*Conn) error) error {
	return db.Use(func(conn *Conn) error {
		err := conn.transact("BEGIN", func(conn *Conn) error {
			defer conn.Raw.SetInterrupt(conn.Raw.SetInterrupt(ctx))
			return read(conn)
		})
		if errors.Is(err, sqlite3.INTERRUPT) && ctx.Err() != nil {
			return ctx.Err()
		}
		return err
	})
}

// Write runs a transaction, which is undone if write fails.
func (db *DB) Write(write func(*Conn) error) error {
	db.writing.Lock()
	defer db.writing.Unlock()
	return db.Use(func(conn *Conn) error { return conn.transact("BEGIN IMMEDIATE", write) })
}

func (c *Conn) transact(begin string, do func(*Conn) error) error {
	if err := c.Exec(begin); err != nil {
		return err
	}
	defer func() {
		if !c.Raw.GetAutocommit() {
			_ = c.Exec("ROLLBACK")
		}
	}()
	if err := do(c); err != nil {
		return err
	}
	return c.Exec("COMMIT")
}

// Scrub rewrites the file and empties its log, so that nothing deleted is left in either.
func (db *DB) Scrub() error {
	db.writing.Lock()
	defer db.writing.Unlock()
	return db.Use(func(conn *Conn) error {
		if err := conn.Script("VACUUM"); err != nil {
			return err
		}
		_, _, err := conn.Raw.WALCheckpoint("main", sqlite3.CHECKPOINT_TRUNCATE)
		return err
	})
}

// Close closes the connections that are not in use.
func (db *DB) Close() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	var err error
	for _, conn := range db.idle {
		err = errors.Join(err, conn.Close())
	}
	db.idle = nil
	return db.explain(err)
}

func (db *DB) take() (*Conn, error) {
	db.mu.Lock()
	if last := len(db.idle) - 1; last >= 0 {
		conn := db.idle[last]
		db.idle = db.idle[:last]
		db.mu.Unlock()
		return conn, nil
	}
	db.mu.Unlock()
	conn, err := Connect(db.Path, 0)
	if err != nil {
		return nil, err
	}
	if err := db.setup(conn); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (db *DB) give(conn *Conn) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if len(db.idle) >= maxIdleConnections {
		_ = conn.Close()
		return
	}
	db.idle = append(db.idle, conn)
}

// Error is a failure of a database file, as opposed to one of a query or of its caller.
type Error struct {
	Path  string
	Cause string
	err   error
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s (%v)", e.Path, e.Cause, e.err) }
func (e *Error) Unwrap() error { return e.err }

// explain names the file and the cause of the failures that a person can do something about.
func (db *DB) explain(err error) error {
	var explained *Error
	if err == nil || errors.As(err, &explained) {
		return err
	}
	switch {
	case errors.Is(err, sqlite3.FULL):
		return &Error{db.Path, "the disk is full; free some space and try again", err}
	case errors.Is(err, sqlite3.READONLY), errors.Is(err, sqlite3.CANTOPEN):
		return &Error{db.Path, "cannot be opened for writing; check the folder's permissions, or choose another with --data", err}
	case errors.Is(err, sqlite3.BUSY):
		return &Error{db.Path, "another program is holding it; try again when that is done", err}
	case errors.Is(err, sqlite3.IOERR):
		return &Error{db.Path, "the disk failed or is full", err}
	case IsDamage(err):
		return &Error{db.Path, "the file is damaged", err}
	}
	return err
}

// IsDamage reports whether an error says that a file is not a sound database.
func IsDamage(err error) bool {
	return errors.Is(err, sqlite3.CORRUPT) || errors.Is(err, sqlite3.NOTADB)
}
