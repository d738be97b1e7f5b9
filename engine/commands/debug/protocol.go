package debug

import (
	"errors"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// sampleReply sends fixed values, which client libraries test their parsers against.
func sampleReply(c *server.Call) error {
	switch w := c.Reply; strings.ToLower(string(c.Args[2])) {
	case "string":
		w.BulkString("Hello World")
	case "integer":
		w.Int(12345)
	case "double":
		w.Double(3.141)
	case "bignum":
		w.BigNumber([]byte("1234567999999999999999999999999999999"))
	case "null":
		w.Null()
	case "true", "false":
		w.Bool(c.Is(2, "true"))
	case "verbatim":
		w.Verbatim("txt", []byte("This is a verbatim\nstring"))
	case "array":
		w.Array(3)
		countToTwo(w)
	case "set":
		w.Set(3)
		countToTwo(w)
	case "map":
		w.Map(3)
		for i := range 3 {
			w.Int(i)
			w.Bool(i == 1)
		}
	case "attrib":
		if w.RESP3 {
			w.Attribute(1)
			w.Field("key-popularity").Array(2)
			w.Field("key:123").Int(90)
		}
		w.BulkString("Some real reply following the attribute")
	case "push":
		if !w.RESP3 {
			return errors.New("RESP2 is not supported by this command")
		}
		w.BulkString("Some real reply following the push reply")
		push := c.Client.Push()
		push.Push(2)
		push.Field("server-cpu-usage").Int(42)
	default:
		return errors.New("Wrong protocol type name. Please use one of the following: " +
			"string|integer|double|bignum|null|array|set|map|attrib|push|verbatim|true|false")
	}
	return nil
}

func countToTwo(w *resp.Writer) {
	for i := range 3 {
		w.Int(i)
	}
}
