package server

// What Redis 7.2 allocates before it holds any data, and for each connection.
const (
	StartupFootprint = 866_000
	ClientFootprint  = 22_400
)

// UsedMemory returns what used_memory would be in real Redis. It is a model: the Go heap is not consulted.
func (s *Server) UsedMemory() int {
	used := StartupFootprint + ClientFootprint*len(s.clients) + s.Space.Footprint()
	for _, footprint := range s.Hooks.Footprints {
		used += footprint()
	}
	return used
}

// MemoryLimit returns the lower of maxmemory and the host's limit, or 0 if there is neither.
func (s *Server) MemoryLimit() int {
	own, host := s.Settings.MaxMemory, s.Host.MaxMemory
	if own == 0 || host == 0 {
		return max(own, host)
	}
	return min(own, host)
}

// OutOfMemory reports whether memory is over its limit.
func (s *Server) OutOfMemory() bool {
	limit := s.MemoryLimit()
	return limit > 0 && s.UsedMemory() > limit
}

// Endangers reports whether extra more bytes would be half as much again as the host allows. Redis lets a command,
// transaction or script that has begun go on without limit, which such a host would not survive.
func (s *Server) Endangers(extra int) bool {
	return s.Host.MaxMemory > 0 && s.UsedMemory()+extra > s.Host.MaxMemory+s.Host.MaxMemory/2
}
