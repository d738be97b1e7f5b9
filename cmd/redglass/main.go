// Redglass is a Redis server, and the playground that shows it at work.
package main

import (
	"fmt"
	"os"

	"github.com/redglass/redglass/cmd/redglass/native"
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
	var err error
	switch command {
	case "server":
		err = native.Run(os.Args[2:])
	case "serve":
		err = serve(os.Args[2:])
	case "help", "--help", "-h":
		fmt.Print(usage)
	default:
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "redglass:", err)
		os.Exit(1)
	}
}
