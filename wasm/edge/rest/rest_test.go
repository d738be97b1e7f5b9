package rest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/edge/wire"
)

func TestJSONReadsAsTheStandardLibraryWritesIt(t *testing.T) {
	var parser Parser
	rapid.Check(t, func(t *rapid.T) {
		batch := rapid.SliceOfN(rapid.SliceOfN(rapid.String(), 1, 120), 1, 3).Draw(t, "batch")
		body, _ := json.MarshalIndent(batch, "", rapid.SampledFrom([]string{"", "\t"}).Draw(t, "indent"))
		var want []byte
		for _, command := range batch {
			want = resp.AppendCommand(want, command...)
		}
		if got, _, err := parser.Parse("/pipeline", body, 0); err != nil || string(got) != string(want) {
			t.Fatalf("%s gave %q, %v", body, got, err)
		}
	})
}

func TestOnlyJSONIsAccepted(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"[", "]", ",", `"`, `"a"`, `\`, `\u`, "d83d", "1", "-", ".", "e", "0", "true", "null", " "})
	rapid.Check(t, func(t *rapid.T) {
		body := []byte("[" + strings.Join(rapid.SliceOfN(pieces, 0, 7).Draw(t, "pieces"), "") + "]")
		if _, _, err := new(Parser).Parse("/", body, 0); err == nil && !json.Valid(body) {
			t.Fatalf("accepted %s", body)
		}
	})
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ target, body, want string }{
		{"/", "\ufeff" + `["SET", 1e+21, -0.50, true]` + "\r\n", "SET|1e+21|-0.50|true"},
		{"/?_token=secret", `["\ud83d\ude00 \ud83d \/"]`, "😀 \ufffd /"},
		{"/set/a%2Fb+c?_token=secret&EX=1%300&NX", "the body", "set|a/b+c|the body|EX|100|NX"},
		{"/", `["GET", null]`, ""},
		{"/", `["GET", ["k"]]`, ""},
		{"/", `[]`, ""},
		{"/", `["GET"] 1`, ""},
		{"/", `["GET"` + strings.Repeat(",1", MaxItems) + "]", ""},
		{"/pipeline", `[["PING"]` + strings.Repeat(`,["PING"]`, MaxItems) + "]", ""},
		{"/pipeline", `["GET"]`, ""},
		{"/get/%", "", ""},
	} {
		got, _, err := new(Parser).Parse(c.target, []byte(c.body), 0)
		if (err != nil) != (c.want == "") || err == nil && string(got) != string(resp.AppendCommand(nil, strings.Split(c.want, "|")...)) {
			t.Errorf("%s %.40s gave %.80q, %v", c.target, c.body, got, err)
		}
	}
}

func TestAppendStringIsValidJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		var got string
		if err := json.Unmarshal(AppendString(nil, []byte(text)), &got); err != nil || got != string([]rune(text)) {
			t.Fatalf("%q came back as %q, %v", text, got, err)
		}
	})
}

func TestRespond(t *testing.T) {
	controls := string(resp.AppendBulk(nil, make([]byte, 3<<20)))
	for _, c := range []struct {
		replies string
		shape   Shape
		flags   wire.Flags
		status  int64
		want    string
	}{
		{"+OK\r\n", Single, wire.Base64, 200, `{"result":"OK"}`},
		{"*4\r\n+OK\r\n:-1\r\n$-1\r\n*0\r\n", Single, wire.Base64, 200, `{"result":["T0s=",-1,null,[]]}`},
		{"-ERR \"no\"\r\n", Single, wire.Base64, 400, `{"error":"ERR \"no\""}`},
		{"-ERR no\r\n:1\r\n", Pipeline, 0, 200, `[{"error":"ERR no"},{"result":1}]`},
		{"*2\r\n+OK\r\n-ERR no\r\n", Transaction, 0, 200, `[{"result":"OK"},{"error":"ERR no"}]`},
		{"-EXECABORT no\r\n", Transaction, 0, 400, `{"error":"EXECABORT no"}`},
		{controls + ":1\r\n", Pipeline, 0, 200, `[{"error":"` + string(errorText(server.ErrReplyTooLarge)) + `"},{"result":1}]`},
	} {
		var out wire.Outbox
		new(Encoder).Respond(&out, []byte(c.replies), c.shape, c.flags)
		if got := slices.Collect(out.All())[0]; got.Number != c.status || got.Head != c.want {
			t.Errorf("%.40q gave %d %.80s", c.replies, got.Number, got.Head)
		}
	}
}
