package scripting

import (
	"errors"
	"strings"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
)

const (
	errNotFromScript = resp.Error("ERR This Redis command is not allowed from script")
	noSlot           = -1
	// stepsPerCommand is what the cheapest command costs, in instructions.
	stepsPerCommand = 16
)

// callCommand is redis.pcall, which returns an error as a table. With raise it is redis.call.
func (e *Engine) callCommand(c lua.Call, raise bool) int {
	var result lua.Value
	args, err := e.commandArgs(c)
	if err != nil {
		result = errorTable(c, server.ErrorText(err))
	} else {
		result, err = e.dispatch(c, args)
	}
	if err != nil && raise {
		return c.Throw(result)
	}
	return c.Return(result)
}

// commandArgs returns the arguments as bytes, which are good until the next command.
func (e *Engine) commandArgs(c lua.Call) ([][]byte, error) {
	if c.Count() == 0 {
		return nil, errors.New("Please specify at least one argument for this redis lib call")
	}
	args, all := e.args[:0], lua.Buffer{VM: c.VM, Bytes: e.argBytes[:0]}
	for i := range c.Count() {
		start := len(all.Bytes)
		switch arg := c.Arg(i + 1).(type) {
		case lua.String:
			all.Add(string(arg))
		case lua.Number:
			all.Grow(number.MaxFloatLen)
			all.Bytes = number.AppendFloat(all.Bytes, float64(arg))
		default:
			return nil, errors.New("Lua redis lib command arguments must be strings or integers")
		}
		args = append(args, all.Bytes[start:len(all.Bytes):len(all.Bytes)])
	}
	e.args, e.argBytes = args, all.Bytes
	c.Spend(stepsPerCommand + len(args) + len(all.Bytes)/16)
	return args, nil
}

func (e *Engine) dispatch(c lua.Call, args [][]byte) (lua.Value, error) {
	s := e.server
	cmd, err := s.Resolve(args)
	if err = e.permit(cmd, args, err); err != nil {
		if cmd != nil {
			cmd.Stats.Rejected++
		}
		text := server.ErrorText(err)
		s.Stats.CountError(text)
		return countedError(c, text), err
	}
	e.client.LastCommand = cmd
	e.run.wrote = e.run.wrote || cmd.Flags&server.Write != 0
	err = e.run.call.Execute(e.client, cmd, args)
	output := e.client.TakeOutput()
	if e.run.wrote && s.Endangers(0) {
		c.Stop(string(server.ErrOutOfMemory))
	}
	reader := replyReader{c, output, e.client.RESP3(), e.ok}
	return reader.value(), err
}

// permit says why the script may not run a command, given what resolving it said.
func (e *Engine) permit(cmd *server.Command, args [][]byte, unresolved error) error {
	s, r := e.server, &e.run
	switch {
	case cmd == nil:
		return errors.New("Unknown Redis command called from script")
	case unresolved != nil:
		return errors.New("Wrong number of args calling Redis command from script")
	case cmd.Flags&server.NoScript != 0 && !e.settings.allowAnyCommand:
		return errNotFromScript
	case r.call.Client.IsObeyed():
		return nil
	case s.Refuse.Stale != nil && cmd.Flags&server.Stale == 0:
		return errors.New("Can not execute the command on a stale replica")
	}
	if err := e.client.Permit(cmd, args); err != nil {
		return errors.New("ACL failure in script: " + strings.TrimPrefix(server.ErrorText(err), "NOPERM "))
	}
	if err := e.permitWrite(cmd.Flags); err != nil {
		return err
	}
	if e.inCluster() {
		return e.permitKeys(cmd, args)
	}
	return nil
}

// permitWrite refuses only a script's first write. After that, stopping would leave its work half done.
func (e *Engine) permitWrite(has server.Flags) error {
	refuse, r := &e.server.Refuse, &e.run
	switch writes := has&server.Write != 0; {
	case r.flags&noWrites != 0 && has&(server.Write|server.MayReplicate) != 0:
		return errors.New("Write commands are not allowed from read-only scripts.")
	case r.wrote:
	case writes && refuse.ReadOnly != nil:
		return refuse.ReadOnly
	case writes && refuse.Disk != nil:
		return refuse.Disk
	case writes && refuse.TooFewReplicas != nil:
		return refuse.TooFewReplicas
	case has&server.DenyOOM != 0 && r.outOfMemory && r.flags&allowOOM == 0:
		return server.ErrOutOfMemory
	}
	return nil
}

func (e *Engine) permitKeys(cmd *server.Command, args [][]byte) error {
	if err := e.server.Route(e.client, cmd, args); err != nil {
		return misrouted(server.ErrorText(err))
	}
	if e.keyRefs = cmd.KeyRefs(e.keyRefs[:0], args); len(e.keyRefs) == 0 || e.run.flags&allowCrossSlot != 0 {
		return nil
	}
	used := slot.Of(args[e.keyRefs[0].Index])
	if e.run.slot != noSlot && e.run.slot != used {
		return errors.New("Script attempted to access keys that do not hash to the same slot")
	}
	e.run.slot = used
	return nil
}

// misrouted rewords a cluster's refusal, since a script cannot be redirected.
func misrouted(refusal string) error {
	switch {
	case strings.Contains(refusal, "only accepts read commands"):
		return errors.New("Script attempted to execute a write command while the cluster is down and readonly")
	case strings.HasPrefix(refusal, "CLUSTERDOWN The cluster is down"):
		return errors.New("Script attempted to execute a command while the cluster is down")
	}
	return errors.New("Script attempted to access a non local key in a cluster node")
}
