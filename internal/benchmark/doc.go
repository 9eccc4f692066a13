// Package benchmark measures the quoth command as a whole, on a history that it generates. Each time is a ratio
// to a baseline taken in the same run: `zstd -1` over the same files on every core, which is the least that any
// archiver must do.
package benchmark
