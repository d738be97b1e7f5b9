package syntax

import "testing"

func TestParse(t *testing.T) {
	terms := Parse("key [EX seconds|KEEPTTL] <LEFT|RIGHT> field value [field value ...]")
	if len(terms) != 6 || terms[0].Source != "key" || terms[0].Choices != nil {
		t.Fatalf("%+v", terms)
	}
	if expiry := terms[1]; !expiry.Optional || len(expiry.Choices) != 2 || expiry.Choices[0][1].Source != "seconds" {
		t.Errorf("%+v", expiry)
	}
	if side := terms[2]; side.Optional || side.Source != "<LEFT|RIGHT>" || len(side.Choices) != 2 {
		t.Errorf("%+v", side)
	}
	if pairs := terms[5]; !pairs.Repeats || len(pairs.Choices[0]) != 2 {
		t.Errorf("%+v", pairs)
	}
}
