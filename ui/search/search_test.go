package search

import (
	"strings"
	"testing"
)

func TestAnExcerptKeepsWordsWhole(t *testing.T) {
	for _, filler := range []string{"cursor ", "游标", "a bucket "} {
		got := excerpt(strings.Repeat(filler, 99)+"rehash "+strings.Repeat(filler, 99), []string{"rehash"})
		if !strings.Contains(got, "rehash") || len(got) > 250 {
			t.Errorf("got %q", got)
		}
		for word := range strings.FieldsSeq(strings.Trim(got, "…")) {
			if isSpelling(word[0]) && !strings.Contains(" rehash "+filler, " "+word+" ") {
				t.Errorf("%q is cut in %q", word, got)
			}
		}
	}
}

func TestAKeywordFindsItsEntry(t *testing.T) {
	var index Index
	index.Add(Entry{Body: [2]string{"Tables grow."}, Keywords: []string{"HSET"}})
	if found := index.Find("hset"); len(found) != 1 || excerpt(found[0].Body[0], Terms("hset")) != "Tables grow." {
		t.Errorf("got %v", found)
	}
}
