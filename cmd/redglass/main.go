// Redglass is a Redis server, and the playground that shows it at work.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/redglass/redglass/cmd/redglass/native"
	"github.com/redglass/redglass/engine/server"
)

const usage = `Usage:
  redglass server [redis.conf] [--name value ...]   run a Redis server, with redis-server's settings
  redglass serve [--port N]                         serve the playground
`

func main() {
	var command string
	if len(os.Args) > 1 {
		command = os.Args[1]
	}
	if command == "server" && len(os.Args) == 3 && slices.Contains([]string{"--help", "-h", "--version", "-v"}, os.Args[2]) {
		command = os.Args[2]
	}
	var err error
	switch command {
	case "server":
		err = native.Run(os.Args[2:])
	case "serve":
		err = serve(os.Args[2:])
	case "help", "--help", "-h":
		fmt.Print(usage)
	case "--version", "-v":
		fmt.Println("Redglass server v=" + server.Version)
	default:
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "redglass:", err)
		os.Exit(1)
	}
}
