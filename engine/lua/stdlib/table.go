package stdlib

import (
	"strconv"

	"github.com/redglass/redglass/engine/lua"
)

func tableLibrary() lua.Library {
	return lua.Library{
		lua.Func("concat", join),
		lua.Func("foreach", forEach),
		lua.Func("foreachi", forEachItem),
		lua.Func("getn", func(c lua.Call) int { return c.ReturnInt(lua.Len(c.Table(1))) }),
		lua.Func("insert", insert),
		lua.Func("maxn", highestKey),
		lua.Func("remove", remove),
		lua.Func("setn", func(c lua.Call) int { c.Table(1); return c.Fail("'setn' is obsolete") }),
		lua.Func("sort", sortItems),
	}
}

func join(c lua.Call) int {
	separator, t := c.TextOr(2, ""), c.Table(1)
	result := lua.Buffer{VM: c.VM}
	for i, last := c.Int32(3, 1), c.Int32(4, lua.Len(t)); i <= last; i++ {
		item := lua.Item(t, i)
		text, ok := lua.ToString(item)
		if !ok {
			c.Fail("invalid value (" + lua.TypeName(item) + ") at index " + strconv.Itoa(i) + " in table for 'concat'")
		}
		if result.Add(text); i < last {
			result.Add(separator)
		}
		c.Spend(1)
	}
	return c.Return(result.Value())
}

func forEach(c lua.Call) int {
	t, visit := c.Table(1), c.Function(2)
	for key, value := range c.Pairs(t) {
		if result := c.Invoke(visit, key, value); result != lua.Nil {
			return c.Return(result)
		}
	}
	return 0
}

func forEachItem(c lua.Call) int {
	t, visit := c.Table(1), c.Function(2)
	for i := range lua.Len(t) {
		c.Spend(2)
		if result := c.Invoke(visit, lua.Number(i+1), lua.Item(t, i+1)); result != lua.Nil {
			return c.Return(result)
		}
	}
	return 0
}

func highestKey(c lua.Call) int {
	var highest lua.Number
	for key := range c.Pairs(c.Table(1)) {
		if n, ok := key.(lua.Number); ok {
			highest = max(highest, n)
		}
	}
	return c.Return(highest)
}

func insert(c lua.Call) int {
	t := c.Table(1)
	position := lua.Len(t) + 1
	switch c.Count() {
	case 2:
	case 3:
		end := position
		position = int(int32(c.Int(2)))
		for i := end; i > position; i-- {
			c.SetItem(t, i, lua.Item(t, i-1))
			c.Spend(1)
		}
	default:
		return c.Fail("wrong number of arguments to 'insert'")
	}
	c.SetItem(t, position, c.Arg(c.Count()))
	return 0
}

func remove(c lua.Call) int {
	t := c.Table(1)
	last := lua.Len(t)
	position := c.Int32(2, last)
	if position < 1 || position > last {
		return 0
	}
	c.Push(lua.Item(t, position))
	c.Spend((last - position) / 2)
	for i := position; i < last; i++ {
		c.SetItem(t, i, lua.Item(t, i+1))
	}
	c.SetItem(t, last, lua.Nil)
	return 1
}

// A sorter is a quicksort on the median of three. Sorting is not stable, so only the same choice of pivots as Lua 5.1
// leaves equal items in the same order as Redis does.
type sorter struct {
	lua.Call
	items *lua.Table
	order lua.Value
}

func sortItems(c lua.Call) int {
	s := sorter{c, c.Table(1), c.Arg(2)}
	if s.order != lua.Nil {
		c.Function(2)
	}
	s.sort(1, lua.Len(s.items))
	return 0
}

func (s *sorter) at(i int) lua.Value { return lua.Item(s.items, i) }

func (s *sorter) before(a, b lua.Value) bool {
	s.Spend(2)
	if s.order == lua.Nil {
		return s.Less(a, b)
	}
	return lua.IsTrue(s.Invoke(s.order, a, b))
}

func (s *sorter) swap(i, j int) {
	a, b := s.at(i), s.at(j)
	s.SetItem(s.items, i, b)
	s.SetItem(s.items, j, a)
}

// arrange puts two items in order, and reports whether it had to move them.
func (s *sorter) arrange(i, j int) bool {
	reversed := s.before(s.at(j), s.at(i))
	if reversed {
		s.swap(i, j)
	}
	return reversed
}

// sort recurses only into the smaller part, which bounds its depth.
func (s *sorter) sort(low, high int) {
	for low < high {
		if s.arrange(low, high); high-low == 1 {
			return
		}
		middle := (low + high) / 2
		if !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low == 2 {
			return
		}
		if pivot := s.partition(low, middle, high); pivot-low < high-pivot {
			s.sort(low, pivot-1)
			low = pivot + 1
		} else {
			s.sort(pivot+1, high)
			high = pivot - 1
		}
	}
}

func (s *sorter) partition(low, middle, high int) int {
	const inconsistent = "invalid order function for sorting"
	pivot := s.at(middle)
	s.swap(middle, high-1)
	for left, right := low+1, high-2; ; left, right = left+1, right-1 {
		for ; s.before(s.at(left), pivot); left++ {
			if left > high {
				s.Fail(inconsistent)
			}
		}
		for ; s.before(pivot, s.at(right)); right-- {
			if right < low {
				s.Fail(inconsistent)
			}
		}
		if right < left {
			s.swap(high-1, left)
			return left
		}
		s.swap(left, right)
	}
}
