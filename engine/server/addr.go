package server

import (
	"strconv"
	"strings"
)

// These stand in for package net's, which is too large to bring into wasm.

// JoinAddr returns host:port, with an IPv6 host in brackets.
func JoinAddr(host string, port int) string {
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	return host + ":" + strconv.Itoa(port)
}

// SplitAddr undoes JoinAddr.
func SplitAddr(addr string) (host string, port int) {
	colon := strings.LastIndexByte(addr, ':')
	port, _ = strconv.Atoi(addr[colon+1:])
	return strings.Trim(addr[:max(colon, 0)], "[]"), port
}
