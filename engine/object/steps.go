package object

// A Conversion is a change of encoding.
type Conversion struct {
	Value    Collection
	From, To string
	// Setting names the limit that was crossed, such as "hash-max-listpack-entries".
	// It is empty when the cause is the content, as when a member that is no integer joins an intset.
	Setting string
	// Limit is the setting's value, and Reached is the count or size that crossed it.
	Limit, Reached int
}

// Converting is the step just before a value changes its encoding.
type Converting Conversion

// Converted is the step just after a value changed its encoding.
type Converted Conversion

// convert runs rebuild between the two steps of a conversion. The rebuilding itself is not traced.
func (env *Env) convert(c Conversion, rebuild func()) {
	if !env.Trace.On() {
		rebuild()
		return
	}
	env.Trace.Emit(Converting(c))
	observer := env.Trace.Attach(nil)
	rebuild()
	env.Trace.Attach(observer)
	env.Trace.Emit(Converted(c))
}
