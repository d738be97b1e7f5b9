package playground

import (
	"strconv"
	"strings"
)

// samples are what a first visit finds: one key for each common use, under Redis's default settings.
func samples() string {
	var scores strings.Builder
	names := strings.Fields("ana bo chen dev eli fay gus hui ivo jun kai lea mei")
	for i := range 130 { // enough to be a skiplist
		scores.WriteString(" " + strconv.Itoa(10+i*7) + " " + names[i%len(names)])
		if round := i / len(names); round > 0 {
			scores.WriteString(strconv.Itoa(round + 1))
		}
	}
	return `
		HSET sample:user name Alice city Oslo age 30
		RPUSH sample:queue resize encode upload
		SADD sample:ids 3 14 159 2653
		SET sample:hits 1024
		SET sample:greeting "hello, glass"
		ZADD sample:board` + scores.String()
}

// opening is the command that a first visit sees played.
const opening = "ZADD sample:board 55 you"
