package pubsub

import (
	"errors"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/server"
)

// everyChange is the letter A: the classes up to ModuleEvents.
const everyChange = server.ModuleEvents<<1 - 1

func (h *Hub) announce(db int, event string, key []byte) {
	suffix := strconv.Itoa(db) + "__:"
	if h.server.Events&server.KeyspaceChannel != 0 {
		h.Publish(Channels, append([]byte("__keyspace@"+suffix), key...), []byte(event))
	}
	if h.server.Events&server.KeyeventChannel != 0 {
		h.Publish(Channels, []byte("__keyevent@"+suffix+event), key)
	}
}

func eventsSetting(s *server.Server) *config.Setting {
	return config.Custom("notify-keyspace-events", func() string { return spell(s.Events) }, func(letters string) error {
		var classes server.EventClass
		for _, letter := range letters {
			if bit := strings.IndexRune(server.EventLetters, letter); bit >= 0 {
				classes |= 1 << bit
			} else if letter == 'A' {
				classes |= everyChange
			} else {
				return errors.New("Invalid event class character. Use 'Ag$lshzxeKEtmdn'.")
			}
		}
		s.Events = classes
		return nil
	})
}

func spell(classes server.EventClass) string {
	var letters []rune
	if classes&everyChange == everyChange {
		letters = append(letters, 'A')
		classes &^= everyChange | server.NewKeyEvents // Redis does not print n beside A
	}
	for bit, letter := range server.EventLetters {
		if classes&(1<<bit) != 0 {
			letters = append(letters, letter)
		}
	}
	return string(letters)
}
