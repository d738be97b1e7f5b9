// Package course checks the lessons: every stated result, both languages, and what they cover.
package course
