// Serves miniredis for the benchmarks. It is a module of its own, so that Redglass does not depend on it.
package main

import (
	"log"
	"os"
	"slices"

	"github.com/alicebob/miniredis/v2"
)

func main() {
	port := os.Args[slices.Index(os.Args, "--port")+1]
	if err := miniredis.NewMiniRedis().StartAddr("127.0.0.1:" + port); err != nil {
		log.Fatal(err)
	}
	select {}
}
