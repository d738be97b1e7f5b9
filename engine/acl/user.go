package acl

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/server"
)

// An account is what ACL SETUSER edits. It is edited as a copy, so a bad rule changes nothing.
type account struct {
	enabled, noPassword bool
	skipSanitize        bool
	hashes              []string
	// selectors start with the root one, which rules outside of parentheses go to.
	selectors []selector
}

type user struct {
	server.User
	account
}

func (a *ACL) newSelector() selector {
	return selector{allowed: make([]bool, len(a.server.Commands())), allChannels: a.channelsDefault == 0}
}

func (a *ACL) newAccount() account { return account{selectors: []selector{a.newSelector()}} }

// edited returns the account with the rules applied, or the rule that is wrong and why.
func (a *ACL) edited(acct account, rules []string) (_ account, badRule string, err error) {
	acct.hashes, acct.selectors = slices.Clone(acct.hashes), slices.Clone(acct.selectors)
	acct.selectors[0] = acct.selectors[0].clone()
	for _, rule := range rules {
		if err := a.apply(&acct, rule); err != nil {
			return acct, rule, err
		}
	}
	return acct, "", nil
}

// joinSelectors makes one rule of the words between an opening parenthesis and its closing one.
func joinSelectors(words []string) (rules []string, err error) {
	for i := 0; i < len(words); i++ {
		start := i
		for strings.HasPrefix(words[start], "(") && !strings.HasSuffix(words[i], ")") {
			if i++; i == len(words) {
				return nil, errors.New("Unmatched parenthesis in acl selector starting at '" + words[start] + "'.")
			}
		}
		rules = append(rules, strings.Join(words[start:i+1], " "))
	}
	return rules, nil
}

func (a *ACL) apply(acct *account, rule string) error {
	switch word := strings.ToLower(rule); {
	case rule == "":
	case word == "on" || word == "off":
		acct.enabled = word == "on"
	case word == "nopass" || word == "resetpass":
		acct.noPassword, acct.hashes = word == "nopass", nil
	case word == "sanitize-payload" || word == "skip-sanitize-payload":
		acct.skipSanitize = word == "skip-sanitize-payload"
	case word == "reset":
		*acct = a.newAccount()
	case word == "clearselectors":
		acct.selectors = acct.selectors[:1]
	case strings.ContainsAny(rule[:1], "><#!"):
		return acct.applyPasswordRule(rule[0], rule[1:])
	case rule[0] == '(':
		extra := a.newSelector()
		for _, inner := range splitWords(rule[1 : len(rule)-1]) {
			if err := extra.apply(a.server, inner); err != nil {
				return err
			}
		}
		acct.selectors = append(acct.selectors, extra)
	default:
		return acct.selectors[0].apply(a.server, rule)
	}
	return nil
}

func (acct *account) applyPasswordRule(verb byte, hash string) error {
	if verb == '>' || verb == '<' {
		hash = hashOf([]byte(hash))
	} else if len(hash) != 2*sha256.Size || strings.Trim(hash, "0123456789abcdef") != "" {
		return errors.New("The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters")
	}
	adding, at := verb == '>' || verb == '#', slices.Index(acct.hashes, hash)
	switch {
	case adding && at < 0:
		acct.hashes, acct.noPassword = append(acct.hashes, hash), false
	case !adding && at < 0:
		return errors.New("The password you are trying to remove from the user does not exist")
	case !adding:
		acct.hashes = slices.Delete(acct.hashes, at, at+1)
	}
	return nil
}

func hashOf(password []byte) string {
	sum := sha256.Sum256(password)
	return hex.EncodeToString(sum[:])
}

func (acct *account) accepts(password []byte) bool {
	given := []byte(hashOf(password))
	return acct.enabled && (acct.noPassword || slices.ContainsFunc(acct.hashes, func(hash string) bool {
		return subtle.ConstantTimeCompare(given, []byte(hash)) == 1
	}))
}

// check returns the most telling denial if no selector allows the call: the one that got furthest.
func (u *user) check(cmd *server.Command, args [][]byte) error {
	var furthest *denial
	for i := range u.selectors {
		d := u.selectors[i].check(cmd, args)
		if d == nil {
			return nil
		}
		if furthest == nil || d.cause > furthest.cause || d.cause == furthest.cause && d.position > furthest.position {
			furthest = d
		}
	}
	furthest.user = u.Name
	return furthest
}

func (u *user) readsEveryKey(cmd *server.Command, args [][]byte) bool {
	return slices.ContainsFunc(u.selectors, func(s selector) bool { return s.readsEveryKey() && s.check(cmd, args) == nil })
}

func (acct *account) flags() []string {
	flags := []string{"off"}
	if acct.enabled {
		flags[0] = "on"
	}
	if acct.noPassword {
		flags = append(flags, "nopass")
	}
	if acct.skipSanitize {
		return append(flags, "skip-sanitize-payload")
	}
	return append(flags, "sanitize-payload")
}

// describe returns the user's name and rules that would build the user again.
func (u *user) describe() string {
	words := append([]string{u.Name}, u.flags()...)
	for _, hash := range u.hashes {
		words = append(words, "#"+hash)
	}
	words = append(words, u.selectors[0].describe())
	for _, extra := range u.selectors[1:] {
		words = append(words, "("+extra.describe()+")")
	}
	return strings.Join(words, " ")
}
