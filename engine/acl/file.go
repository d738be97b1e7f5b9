package acl

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

const errNoFile = resp.Error("ERR This Redis instance is not configured to use an ACL file. You may want to specify users " +
	"via the ACL SETUSER command and then issue a CONFIG REWRITE (assuming you have a Redis configuration file set) " +
	"in order to store users in the Redis configuration.")

func (a *ACL) declare(line string) error {
	a.declared = append(a.declared, "user "+line)
	return nil
}

func (a *ACL) lines() (lines []string) {
	for _, name := range a.names() {
		lines = append(lines, "user "+a.users[name].describe())
	}
	return lines
}

func (a *ACL) configLines() (args [][]string) {
	if a.file == "" {
		for _, line := range a.lines() {
			args = append(args, splitWords(line)[1:])
		}
	}
	return args
}

func (a *ACL) parseUsers(source string, lines []string) (map[string]account, error) {
	accounts := map[string]account{}
	for i, line := range lines {
		words := splitWords(line)
		if len(words) == 0 {
			continue
		}
		if len(words) < 2 || words[0] != "user" {
			return nil, fmt.Errorf("%s:%d should start with user keyword followed by the username.", source, i+1)
		}
		if _, seen := accounts[words[1]]; seen {
			return nil, fmt.Errorf("Duplicate user '%s' found on line %d.", words[1], i+1)
		}
		rules, err := joinSelectors(words[2:])
		if err == nil {
			accounts[words[1]], _, err = a.edited(a.newAccount(), rules)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w.", source, i+1, err)
		}
	}
	return accounts, nil
}

// loadFile replaces all users, or changes nothing if the file has a fault.
func (a *ACL) loadFile() error {
	if a.file == "" || a.server.Host.Files == nil {
		return errNoFile
	}
	text, err := a.server.Host.Files.ReadFile(a.file)
	if err != nil {
		return errors.New("Error loading ACLs, opening file '" + a.file + "': " + err.Error())
	}
	accounts, err := a.parseUsers(a.file, strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n"))
	if err != nil {
		return err
	}
	for _, name := range a.names() {
		if name != defaultName {
			a.remove(name)
		}
	}
	if _, declared := accounts[defaultName]; !declared {
		accounts[defaultName] = a.defaultAccount()
	}
	for _, name := range slices.Sorted(maps.Keys(accounts)) {
		a.set(name, accounts[name])
	}
	return nil
}

func (a *ACL) saveFile() error {
	if a.file == "" || a.server.Host.Files == nil {
		return errNoFile
	}
	return a.server.Host.Files.WriteFile(a.file, []byte(strings.Join(a.lines(), "\n")+"\n"))
}
