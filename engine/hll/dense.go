package hll

const registerMask = 1<<RegisterBits - 1

// dense registers are packed from the low bit of each byte up, so that three bytes hold a group of four.
type dense []byte

func (d dense) group(i int) uint32 {
	b := d[3*i:][:3]
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16
}

func (d dense) setGroup(i int, group uint32) {
	b := d[3*i:][:3]
	b[0], b[1], b[2] = byte(group), byte(group>>8), byte(group>>16)
}

func (d dense) get(register int) uint8 {
	return uint8(d.group(register/4)>>(register%4*RegisterBits)) & registerMask
}

func (d dense) set(register int, rank uint8) {
	shift := register % 4 * RegisterBits
	d.setGroup(register/4, d.group(register/4)&^(registerMask<<shift)|uint32(rank)<<shift)
}

func (d dense) pack(registers *Registers) {
	for i := range RegisterCount / 4 {
		r := registers[4*i:][:4]
		d.setGroup(i, uint32(r[0])|uint32(r[1])<<RegisterBits|uint32(r[2])<<(2*RegisterBits)|uint32(r[3])<<(3*RegisterBits))
	}
}

func (d dense) unpack(i int) (r0, r1, r2, r3 uint8) {
	group := d.group(i)
	return uint8(group) & registerMask, uint8(group>>RegisterBits) & registerMask,
		uint8(group>>(2*RegisterBits)) & registerMask, uint8(group>>(3*RegisterBits)) & registerMask
}
