package acl_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/server"
)

type files map[string]string

func (f files) ReadFile(path string) ([]byte, error) {
	if text, ok := f[path]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (f files) WriteFile(path string, text []byte) error { f[path] = string(text); return nil }

func boot(t *testing.T, disk files) *engine.Node {
	settings, _ := config.Parse([]byte(disk["redis.conf"]))
	node, err := engine.New(engine.Options{Settings: settings, Host: server.Host{ConfigFile: "redis.conf", Files: disk}})
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func want(t *testing.T, s *engine.Session, command, prefix string) {
	t.Helper()
	if got := string(s.Do(strings.Fields(command)...).Text); !strings.HasPrefix(got, prefix) {
		t.Errorf("%s: %q, want %q", command, got, prefix)
	}
}

func TestUsersSurviveARestartThroughEitherFile(t *testing.T) {
	for conf, save := range map[string]string{"": "CONFIG REWRITE", "aclfile users.acl": "ACL SAVE"} {
		disk := files{"redis.conf": conf, "users.acl": "\ufeff\r\n"}
		admin := boot(t, disk).Session()
		want(t, admin, "ACL SETUSER ana on >secret %R~a:* +@read -keys (~b:* +set)", "OK")
		admin.Do("ACL", "SETUSER", "张\u3000三", "(~a\u00a0b +get)")
		want(t, admin, save, "OK")

		s := boot(t, disk).Session()
		if got := s.Do("ACL", "DRYRUN", "张\u3000三", "GET", "a\u00a0b"); string(got.Text) != "OK" {
			t.Errorf("a user with spaces that are not ASCII: %s", got.Text)
		}
		want(t, s, "AUTH ana wrong", "WRONGPASS")
		want(t, s, "AUTH ana secret", "OK")
		want(t, s, "STRLEN a:1", "0")
		want(t, s, "SET b:1 v", "OK")
		want(t, s, "SET a:1 v", "NOPERM No permissions to access a key")
		want(t, s, "KEYS *", "NOPERM User ana has no permissions to run the 'keys' command")
	}
}

func TestABadFileOrRuleChangesNothing(t *testing.T) {
	disk := files{"redis.conf": "aclfile users.acl", "users.acl": "user ana on nopass +ping\n"}
	s := boot(t, disk).Session()
	disk["users.acl"] = "user bo on\nuser ana off +nosuch\n"
	want(t, s, "ACL LOAD", "ERR users.acl:2: Unknown command")
	want(t, s, "ACL SETUSER ana off -ping bogus", "ERR Error in ACL SETUSER modifier 'bogus'")
	want(t, s, "ACL DRYRUN ana PING", "OK")
	want(t, s, "AUTH ana x", "OK")
}

func TestStrangersNeedAPasswordAndSecretsNeedEntropy(t *testing.T) {
	node := boot(t, files{})
	admin := node.Session()
	if !node.Accept("192.0.2.1:5000", "").IsClosed() {
		t.Error("protected mode let a stranger in")
	}
	want(t, admin, "CONFIG SET requirepass secret", "OK")
	if node.Accept("192.0.2.1:5000", "").IsClosed() {
		t.Error("a stranger cannot even log in")
	}
	want(t, node.Session(), "GET k", "NOAUTH")
	want(t, admin, "ACL GENPASS", "ERR this node can be replayed")
	want(t, admin, "DEBUG SLEEP 0", "ERR DEBUG command not allowed")
}
