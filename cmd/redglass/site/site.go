// Package site serves the built playground over HTTP.
package site

import (
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
)

// encodings are the compressed forms that the build may have put beside a file, best first.
var encodings = []struct{ name, suffix string }{{"br", ".br"}, {"gzip", ".gz"}}

// Handler serves files. Those under assets/ have their hash in their name, so browsers may keep them for good.
func Handler(files fs.FS) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{name...}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		if name == "" {
			name = "index.html"
		}
		stored, encoding := bestForm(files, name, r.Header.Get("Accept-Encoding"))
		content, err := fs.ReadFile(files, stored)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		header := w.Header()
		header.Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
		header.Set("Content-Length", strconv.Itoa(len(content)))
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Vary", "Accept-Encoding")
		header.Set("Cache-Control", "no-cache")
		if strings.HasPrefix(name, "assets/") {
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		if encoding != "" {
			header.Set("Content-Encoding", encoding)
		}
		_, _ = w.Write(content) // nothing can be done for a browser that has left
	})
	return mux
}

func bestForm(files fs.FS, name, acceptEncoding string) (stored, encoding string) {
	for _, e := range encodings {
		if _, err := fs.Stat(files, name+e.suffix); err == nil && accepts(acceptEncoding, e.name) {
			return name + e.suffix, e.name
		}
	}
	return name, ""
}

func accepts(header, encoding string) bool {
	for item := range strings.SplitSeq(header, ",") {
		if name, params, err := mime.ParseMediaType(item); err == nil && name == encoding {
			quality, err := strconv.ParseFloat(params["q"], 64)
			return err != nil || quality > 0
		}
	}
	return false
}
