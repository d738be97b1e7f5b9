package site

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

func TestHandler(t *testing.T) {
	handler := Handler(fstest.MapFS{
		"index.html":         {Data: []byte("page")},
		"assets/a-1.wasm":    {Data: []byte("plain")},
		"assets/a-1.wasm.br": {Data: []byte("brotli")},
		"assets/a-1.wasm.gz": {Data: []byte("gzipped")},
	})
	for _, c := range []struct{ path, accept, body, contentType, encoding, cache string }{
		{"/", "br", "page", "text/html", "", "no-cache"},
		{"/assets/a-1.wasm", "", "plain", "application/wasm", "", "immutable"},
		{"/assets/a-1.wasm", "gzip, deflate, br", "brotli", "application/wasm", "br", "immutable"},
		{"/assets/a-1.wasm", "br;q=0, gzip;q=0.5", "gzipped", "application/wasm", "gzip", "immutable"},
		{"/assets", "", "404 page not found\n", "text/plain", "", ""},
		{"/assets/..%2f..%2fsite.go", "", "404 page not found\n", "text/plain", "", ""},
	} {
		request, response := httptest.NewRequest(http.MethodGet, c.path, nil), httptest.NewRecorder()
		request.Header.Set("Accept-Encoding", c.accept)
		handler.ServeHTTP(response, request)
		header := response.Header()
		if response.Body.String() != c.body || header.Get("Content-Encoding") != c.encoding ||
			!strings.HasPrefix(header.Get("Content-Type"), c.contentType) || !strings.HasSuffix(header.Get("Cache-Control"), c.cache) {
			t.Errorf("%+v: got %q with %v", c, response.Body, header)
		}
	}
}
