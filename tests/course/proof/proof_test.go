package proof

import (
	"testing"
	"time"

	"github.com/redglass/redglass/ui/experiment"
)

// A stalling rig oversleeps, as one on a busy machine does.
type stalling struct{ *Redis }

func (s stalling) Wait(limit time.Duration, done func() bool) {
	s.Redis.Wait(limit, done)
	time.Sleep(2 * slack)
}

func TestAStallIsForgivenAndAWrongReplyIsNot(t *testing.T) {
	for want, holds := range map[string]bool{"v": true, "w": false} {
		run, _ := experiment.Parse("SET k v PX 400\nGET k => "+want, 1)
		played := 0
		err := playInTime(t, run, func(r *Redis) experiment.Rig {
			if played++; played == 1 {
				return stalling{r}
			}
			return r
		})
		if (err == nil) != holds || played < 2 {
			t.Errorf("expecting %s, after %d tries: %v", want, played, err)
		}
	}
}
