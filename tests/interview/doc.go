// Package interview checks the interview trainer's files: every stated result, every challenge, and both languages.
package interview
