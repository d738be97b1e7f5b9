package main

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/redglass/redglass/cmd/redglass/site"
)

const usualPort = "8080"

// serve serves the playground until the process is ended.
func serve(args []string) error {
	flags := flag.NewFlagSet("redglass serve", flag.ExitOnError)
	port := flags.String("port", "", "the port to listen on (default "+usualPort+", or any free one if that is taken)")
	bind := flags.String("bind", "127.0.0.1", "the address to listen on")
	dir := flags.String("dir", "", "serve a built site from this directory instead of the embedded one")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	files, err := site.Embedded()
	if *dir != "" {
		files = os.DirFS(*dir)
		_, err = fs.Stat(files, "index.html")
	}
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(*bind, cmp.Or(*port, usualPort)))
	if err != nil && *port == "" {
		listener, err = net.Listen("tcp", net.JoinHostPort(*bind, "0"))
	}
	if err != nil {
		return err
	}
	fmt.Printf("Redglass is at http://%s/\n", listener.Addr())
	server := http.Server{Handler: site.Handler(files), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}
