package quicklist

const (
	smallestSizeLimit = 4 << 10
	largestFill       = -5
	// countedSizeLimit still bounds a node whose Fill is a count.
	countedSizeLimit = 8 << 10
)

// A Fill is the setting list-max-listpack-size: a number of elements, or -1 to -5 for 4 to 64 KiB.
type Fill int

// SizeLimit returns the most bytes that a node is filled to.
func (f Fill) SizeLimit() int {
	if f >= 0 {
		return countedSizeLimit
	}
	return smallestSizeLimit << (-max(f, largestFill) - 1)
}

// Allows reports whether a listpack of size bytes and count entries is within f.
func (f Fill) Allows(size, count int) bool {
	return size <= f.SizeLimit() && f.Covers(size, count)
}

// Covers is Allows by the one measure that f names: for a count, any size will do.
func (f Fill) Covers(size, count int) bool {
	if f < 0 {
		return size <= f.SizeLimit()
	}
	return count <= max(int(f), 1)
}
