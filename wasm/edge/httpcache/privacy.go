package httpcache

import (
	"crypto/subtle"
	"net/url"
	"slices"
	"strings"

	"github.com/redglass/redglass/wasm/edge/wire"
)

// endToEnd drops the headers that concern one hop only.
func endToEnd(headers wire.Fields) wire.Fields {
	names := []string{
		"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection", "te", "trailer",
		"transfer-encoding", "upgrade", "expect", "host",
	}
	for _, name := range headers.Items("connection") {
		names = append(names, strings.ToLower(name))
	}
	return headers.Without(names...)
}

// couldPoison reports whether origins are known to let a header change the page without saying so in Vary.
// One visitor could then choose what everybody else is served.
func couldPoison(name string) bool {
	for _, prefix := range [...]string{"x-forwarded", "x-original", "x-rewrite", "x-http-method", "x-method", "x-middleware"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return name == "forwarded" || name == "x-host" || name == "x-http-host-override" || name == "x-url-scheme"
}

// namesVisitor reports whether a header tells where the visitor is, which a shared response must not depend on.
func namesVisitor(name string) bool {
	return strings.HasPrefix(name, "cf-") || name == "x-real-ip" || name == "true-client-ip"
}

// isCredential errs on the side of yes: such a request only goes past the cache.
func isCredential(field wire.Field) bool {
	name := strings.ReplaceAll(field.Name, "_", "-")
	for _, word := range [...]string{"auth", "token", "api-key", "apikey", "session", "secret", "jwt", "cf-access"} {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}

func (c *Cache) isToken(text string) bool {
	return slices.ContainsFunc(c.options.Tokens, func(token string) bool {
		return subtle.ConstantTimeCompare([]byte(text), []byte(token)) == 1
	})
}

// holdsToken looks at a header's words, and at the values of its cookies or parameters.
func (c *Cache) holdsToken(value string) bool {
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" \t,;&?", r) }) {
		if c.isToken(word) || c.isTokenParameter(word) {
			return true
		}
	}
	return false
}

func (c *Cache) isTokenParameter(pair string) bool {
	_, value, _ := strings.Cut(pair, "=")
	decoded, _ := url.QueryUnescape(value) // what does not decode is no token
	return c.isToken(value) || c.isToken(decoded)
}

// forOrigin returns what the origin may see of a request's headers.
func (c *Cache) forOrigin(headers wire.Fields) wire.Fields {
	return slices.DeleteFunc(endToEnd(headers), func(field wire.Field) bool {
		return couldPoison(strings.ReplaceAll(field.Name, "_", "-")) || c.holdsToken(field.Value)
	})
}

// cleanTarget takes our tokens out of a path and query. It refuses a path that an origin might resolve to one above
// its own base, which the URL parser has let through because the dots or slashes are disguised.
func (c *Cache) cleanTarget(target string) (clean string, ok bool) {
	path, query, hasQuery := strings.Cut(target, "?")
	undisguise := strings.NewReplacer("%25", "%")
	plain := strings.ToLower(path)
	if strings.Contains(plain, "%") {
		plain = strings.NewReplacer("%2e", ".", "%2f", "/", "%5c", "/", "%3b", ";").Replace(undisguise.Replace(plain))
	}
	for segment := range strings.SplitSeq(strings.ReplaceAll(plain, `\`, "/"), "/") {
		if name, _, _ := strings.Cut(segment, ";"); name == ".." {
			return "", false
		}
	}
	if hasQuery {
		if pairs := slices.DeleteFunc(strings.Split(query, "&"), c.isTokenParameter); len(pairs) > 0 {
			path += "?" + strings.Join(pairs, "&")
		}
	}
	return path, strings.HasPrefix(path, "/")
}

// forVisitor returns what a visitor may see of a response's headers. A redirect within the origin stays in the cache.
func (c *Cache) forVisitor(headers wire.Fields) wire.Fields {
	headers = headers.Without("cache-tag", "surrogate-key")
	for i, field := range headers {
		if field.Name != "location" {
			continue
		}
		for _, base := range [...]string{c.options.Origin, c.basePath} {
			// A visitor would take two slashes, or a slash and a backslash, for the start of a host.
			if path, ok := strings.CutPrefix(field.Value, base+"/"); ok && !strings.ContainsAny(path[:min(len(path), 1)], "/\\\t") {
				headers[i].Value = c.options.Prefix + "/" + path
			}
		}
	}
	return headers
}
