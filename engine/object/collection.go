package object

// A Collection is a value of any type but string.
//
// Each type T has a constructor FromT that wraps it in an Object, and a method Object.T that unwraps it.
type Collection interface {
	Len() int
	Encoding() string
	// Footprint returns, in constant time, the bytes that Redis would allocate.
	Footprint() int
	// Check returns an error if one of the value's invariants is broken.
	Check() error
}

// Collection returns the value of an object that is not a string.
func (o *Object) Collection() Collection {
	switch o.Type() {
	case TypeList:
		return o.List()
	case TypeSet:
		return o.Set()
	case TypeZSet:
		return o.ZSet()
	case TypeHash:
		return o.Hash()
	case TypeStream:
		return o.Stream()
	case TypeBloom:
		return o.Bloom()
	default:
		panic("object: a " + o.Type().String() + " is not a collection")
	}
}

// Pieces returns about how many allocations make up the value, which is what freeing it costs Redis.
func (o *Object) Pieces() (pieces int) {
	switch t := o.Type(); {
	case t == TypeList && o.List().quick != nil:
		return o.List().quick.NodeCount()
	case t == TypeSet && o.Set().table != nil, t == TypeZSet && o.ZSet().large != nil, t == TypeHash && o.Hash().isTable():
		return o.Collection().Len()
	case t == TypeStream:
		for g := range o.Stream().Groups() {
			pieces += 1 + g.Pending().Len()
		}
		return pieces + o.Stream().Tree().Nodes()
	}
	return 1
}

// Clone returns a copy of the value that has the same encoding and shares nothing with it.
func (o *Object) Clone() Object {
	switch o.Type() {
	case TypeList:
		return FromList(o.List().Clone())
	case TypeSet:
		return FromSet(o.Set().Clone())
	case TypeZSet:
		return FromZSet(o.ZSet().Clone())
	case TypeHash:
		return FromHash(o.Hash().Clone())
	case TypeStream:
		return FromStream(o.Stream().Clone())
	case TypeBloom:
		return FromBloom(o.Bloom().Clone())
	default:
		return o.cloneString()
	}
}
