// Package benchmark measures quoth as a whole, on a history that it generates. Each figure is a ratio to a
// baseline taken in the same run: compressing the same files with zstd's fastest level on every core, which is
// the least that any archiver must do.
package benchmark
