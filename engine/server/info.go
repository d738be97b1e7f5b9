package server

import (
	"fmt"
	"math/bits"
	"strconv"
)

// Info is the text of one section of INFO.
type Info []byte

// Field adds a line. A bool is written as 1 or 0, and a float with two decimals.
func (info *Info) Field(name string, value any) {
	line := append(append(*info, name...), ':')
	switch v := value.(type) {
	case string:
		line = append(line, v...)
	case int:
		line = strconv.AppendInt(line, int64(v), 10)
	case int64:
		line = strconv.AppendInt(line, v, 10)
	case float64:
		line = strconv.AppendFloat(line, v, 'f', 2, 64)
	case bool:
		if line = append(line, '0'); v {
			line[len(line)-1] = '1'
		}
	default:
		line = fmt.Append(line, v)
	}
	line = append(line, '\r', '\n')
	*info = line
}

// Size adds a number of bytes, and the same again for people to read.
func (info *Info) Size(name string, bytes int) {
	info.Field(name, bytes)
	info.Field(name+"_human", HumanSize(bytes))
}

// HumanSize spells a number of bytes as INFO does: 512B, 1.50K, 2.00M.
func HumanSize(bytes int) string {
	if bytes < 1<<10 {
		return strconv.Itoa(bytes) + "B"
	}
	power := (bits.Len(uint(bytes)) - 1) / 10
	return strconv.FormatFloat(float64(bytes)/float64(int(1)<<(10*power)), 'f', 2, 64) + "BKMGTPE"[power:power+1]
}

type infoSource struct {
	section string
	write   func(*Info)
}

// AddInfo adds fields to a section of INFO, such as "stats", after those added before.
func (s *Server) AddInfo(section string, write func(*Info)) {
	s.info = append(s.info, infoSource{section, write})
}

// Info returns the fields of a section, and whether the node has that section.
func (s *Server) Info(section string) (info Info, ok bool) {
	for _, source := range s.info {
		if source.section == section {
			source.write(&info)
			ok = true
		}
	}
	return info, ok
}
