package archive

// Rest gives up the memory that makes the next read quick. The archive stays usable.
func (a *Archive) Rest() error {
	a.cache.clear()
	return a.db.Close()
}
