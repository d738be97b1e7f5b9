package scripting

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"errors"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const errNoScript = resp.Error("NOSCRIPT No matching script. Please use EVAL.")

const shaLength = 2 * sha1.Size

type script struct {
	sha string
	// code is the source after any shebang.
	code  string
	flags flags
	// function is nil once the cache has dropped it.
	function *lua.Function
}

// A cache keeps every script's source until SCRIPT FLUSH, as Redis does. Compiled code is many times larger and is not
// part of used_memory, so only so much of that is kept.
type cache struct {
	bySHA, bySource map[string]*script
	footprint       int
	compiled        []*script
	compiledBytes   int
}

func (c *cache) add(source string, s *script) {
	if c.bySHA == nil {
		c.bySHA, c.bySource = map[string]*script{}, map[string]*script{}
	}
	c.bySHA[s.sha], c.bySource[source] = s, s
	const overhead = 104 // Redis's table entry, the digest and two headers
	c.footprint += overhead + jemalloc.Size(len(source)+4)
}

func (c *cache) keepCompiled(s *script) {
	const limit, bytesPerScript, bytesPerSourceByte = 8 << 20, 2048, 16
	if c.compiledBytes > limit {
		for _, old := range c.compiled {
			old.function = nil
		}
		c.compiled, c.compiledBytes = nil, 0
	}
	c.compiled = append(c.compiled, s)
	c.compiledBytes += bytesPerScript + bytesPerSourceByte*len(s.code)
}

// find takes a digest in either case.
func (c *cache) find(sha []byte) *script {
	if s := c.bySHA[string(sha)]; s != nil || len(sha) != shaLength {
		return s
	}
	return c.bySHA[string(bytes.ToLower(sha))]
}

func digest(text []byte) string {
	sum := sha1.Sum(text)
	return hex.EncodeToString(sum[:])
}

// load returns the script with that source, from the cache if it is there.
func (e *Engine) load(source []byte) (*script, error) {
	if s := e.cache.bySource[string(source)]; s != nil {
		return s, nil
	}
	declared, code, err := e.scriptHeader(source)
	if err != nil {
		return nil, err
	}
	text := string(source)
	s := &script{sha: digest(source), code: text[len(text)-len(code):], flags: declared}
	if err := e.compile(s); err != nil {
		return nil, err
	}
	e.cache.add(text, s)
	return s, nil
}

func (e *Engine) compile(s *script) (err error) {
	if e.run.call != nil {
		return errNotFromScript
	}
	stopped := e.execute(nil, func(c lua.Call) { s.function, err = c.Compile(s.code, "@user_script", e.scriptGlobals) })
	switch {
	case stopped != nil:
		return resp.Error(errorText(stopped))
	case err != nil:
		return errors.New("Error compiling script (new function): " + err.Error())
	}
	e.cache.keepCompiled(s)
	return nil
}

func (e *Engine) evalFlags(args [][]byte) flags {
	if !bytes.HasPrefix(args[1], []byte(shebang)) {
		return undeclared
	}
	if s := e.cache.bySource[string(args[1])]; s != nil {
		return s.flags
	}
	if declared, _, err := e.scriptHeader(args[1]); err == nil {
		return declared
	}
	return undeclared
}

func (e *Engine) evalSHAFlags(args [][]byte) flags {
	if s := e.cache.find(args[1]); s != nil {
		return s.flags
	}
	return undeclared
}

func (e *Engine) eval(c *server.Call) error {
	e.showToMonitors(c)
	keys, err := keyCount(c, server.ErrNotInteger)
	if err != nil {
		return err
	}
	s, err := e.load(c.Args[1])
	if err != nil {
		return err
	}
	return e.runScript(c, s, keys)
}

func (e *Engine) evalSHA(c *server.Call) error {
	e.showToMonitors(c)
	if len(c.Args[1]) != shaLength {
		return errNoScript
	}
	keys, err := keyCount(c, server.ErrNotInteger)
	if err != nil {
		return err
	}
	s := e.cache.find(c.Args[1])
	if s == nil {
		return errNoScript
	}
	return e.runScript(c, s, keys)
}

func (e *Engine) runScript(c *server.Call, s *script, keys int) error {
	if s.function == nil {
		if err := e.compile(s); err != nil {
			return err
		}
	}
	return e.perform(run{call: c, name: s.sha, function: s.function, flags: s.flags, keys: keys, kind: scriptKind})
}

func (e *Engine) scriptLoad(c *server.Call) error {
	s, err := e.load(c.Args[2])
	if err == nil {
		c.Reply.BulkString(s.sha)
	}
	return err
}

func (e *Engine) scriptExists(c *server.Call) error {
	c.Reply.Array(len(c.Args) - 2)
	for _, sha := range c.Args[2:] {
		_ = c.ReplyFlag(e.cache.find(sha) != nil)
	}
	return nil
}

func hasFlushMode(c *server.Call) bool {
	return len(c.Args) == 2 || len(c.Args) == 3 && (c.Is(2, "sync") || c.Is(2, "async"))
}

func (e *Engine) scriptFlush(c *server.Call) error {
	if !hasFlushMode(c) {
		return errors.New("SCRIPT FLUSH only support SYNC|ASYNC option")
	}
	if e.cache = (cache{}); len(e.libraries.list) == 0 && e.run.call == nil {
		e.vm = nil // which forgets the settings of cjson
	}
	return c.ReplyOK()
}

func scriptDebug(c *server.Call) error {
	switch {
	case c.Client.Transaction != nil:
		return errors.New("SCRIPT DEBUG must be called outside a pipeline")
	case c.Is(2, "no"):
		return c.ReplyOK()
	case c.Is(2, "yes") || c.Is(2, "sync"):
		return errors.New("this server has no Lua debugger")
	}
	return errors.New("Use SCRIPT DEBUG YES/SYNC/NO")
}
