package replication

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// A handshake speaks for a replica from dialling until the stream begins: it introduces the node, one request at a time,
// asks to go on from its offset, and takes the snapshot if the answer is no.
type handshake struct {
	link      *Link
	conn      *server.Conn
	requests  [][]string // the first one awaits its reply
	input     []byte
	lastHeard int64

	// What FULLRESYNC announced, and then how the snapshot ends: after size bytes, or with the marker.
	id        string
	offset    int64
	receiving bool
	size      int
	marker    []byte
}

func beginHandshake(link *Link) *handshake {
	r, set := link.state, &link.state.Settings
	h := &handshake{link: link, lastHeard: r.server.Now()}
	add := func(request ...string) { h.requests = append(h.requests, request) }
	add("PING")
	if set.Password != "" {
		add("AUTH", cmp.Or(set.User, "default"), set.Password)
	}
	add("REPLCONF", "listening-port", strconv.Itoa(cmp.Or(set.AnnouncePort, r.server.Settings.Port)))
	if set.AnnounceIP != "" {
		add("REPLCONF", "ip-address", set.AnnounceIP)
	}
	add("REPLCONF", "capa", "eof", "capa", "psync2")
	add("PSYNC")
	h.conn = r.server.Dial(server.JoinAddr(link.Host, link.Port), h)
	h.ask()
	return h
}

func (h *handshake) ask() {
	request, r := h.requests[0], h.link.state
	if request[0] == "PSYNC" {
		request = []string{"PSYNC", "?", "-1"}
		if r.hasHistory {
			request = []string{"PSYNC", r.ID, strconv.FormatInt(r.server.Offset+1, 10)}
		}
		if r.failover.phase == switching {
			request = append(request, "FAILOVER")
		}
	}
	h.conn.Out().Strings(request...)
}

// Receive implements [server.Peer].
func (h *handshake) Receive(data []byte) {
	h.input, h.lastHeard = append(h.input, data...), h.link.state.server.Now()
	if err := h.proceed(); err != nil {
		h.link.state.server.Log("Cannot follow " + h.conn.Addr + ": " + err.Error())
		h.conn.Abort()
	}
}

// Closed implements [server.Peer].
func (h *handshake) Closed() {
	h.link.handshake = nil
	h.link.enter(Disconnected)
	if r := h.link.state; r.failover.phase == switching && r.Master == h.link {
		r.abortFailover()
	}
}

func (h *handshake) proceed() error {
	for h.link.handshake == h && !h.receiving {
		line, rest, whole := bytes.Cut(h.input, []byte("\n"))
		if !whole {
			return errorIf(len(line) > resp.MaxLineBytes, resp.ErrMalformed)
		}
		h.input = rest
		if len(line) == 0 {
			continue // the master's sign of life while it makes the snapshot
		}
		if err := h.answered(strings.TrimSuffix(string(line), "\r")); err != nil {
			return err
		}
	}
	if h.receiving {
		return h.loadIfWhole()
	}
	return nil
}

func (h *handshake) answered(reply string) error {
	if len(h.requests) == 0 {
		return h.beginTransfer(reply)
	}
	asked, refused := h.requests[0][0], strings.HasPrefix(reply, "-")
	h.requests = h.requests[1:]
	switch {
	case asked == "PSYNC":
		return h.syncAnswered(reply)
	case refused && (asked == "AUTH" || asked == "PING" && !strings.HasPrefix(reply, "-NOAUTH") && !strings.HasPrefix(reply, "-NOPERM")):
		return errors.New(reply)
	}
	h.ask()
	return nil
}

func (h *handshake) syncAnswered(reply string) (err error) {
	r := h.link.state
	switch words := strings.Split(reply, " "); {
	case words[0] == "+CONTINUE":
		if len(words) > 1 && words[1] != r.ID {
			r.branchHistory(words[1])
		}
		r.endFailover()
		h.link.stream(h.conn, h.input)
		return nil
	case words[0] == "+FULLRESYNC" && len(words) == 3 && len(words[1]) == idLen:
		h.id = words[1]
		h.offset, err = strconv.ParseInt(words[2], 10, 64)
		r.endFailover()
		h.link.enter(Transferring)
		return err
	}
	return errors.New(reply)
}

func (h *handshake) beginTransfer(header string) (err error) {
	h.receiving = true
	if marker, found := strings.CutPrefix(header, "$EOF:"); found && len(marker) == idLen {
		h.marker = []byte(marker)
		return nil
	}
	if h.size, err = strconv.Atoi(strings.TrimPrefix(header, "$")); err != nil || h.size < 0 {
		return errors.New(header)
	}
	return nil
}

func (h *handshake) loadIfWhole() error {
	var rdb, rest []byte
	switch {
	case h.marker != nil && bytes.HasSuffix(h.input, h.marker):
		rdb = h.input[:len(h.input)-len(h.marker)]
	case h.marker == nil && len(h.input) >= h.size:
		rdb, rest = h.input[:h.size], h.input[h.size:]
	default:
		return nil
	}
	r := h.link.state
	r.dropReplicas()
	streamDB, err := r.load(rdb)
	if err != nil {
		return err
	}
	r.beginHistory()
	r.ID, r.server.Offset, r.Backlog, r.hasHistory = h.id, h.offset, nil, true
	r.streamDB = streamDB
	h.link.stream(h.conn, rest)
	return nil
}

// load puts a snapshot in place of the data, or leaves the data alone if the snapshot is bad.
func (r *State) load(rdb []byte) (streamDB int, err error) {
	load := r.store.BeginLoad(rdb)
	for done := false; !done; {
		if done, err = load.Step(); err != nil {
			return 0, err
		}
	}
	if err = load.Replace(); err == nil {
		r.store.RestartLog()
	}
	return r.streamDBIn(load.Aux), err
}
