package graph

import (
	"slices"
	"testing"
)

func TestAddresses(t *testing.T) {
	for text, want := range map[string]Address{
		"aws_vpc.main":                {{Type: "aws_vpc", Name: "main"}},
		"data.aws_ami.é[0]":           {{Type: "data.aws_ami", Name: "é", Key: "0"}},
		`module.data[""].module.b`:    {{ModuleCall, "data", "", true}, {Type: ModuleCall, Name: "b"}},
		`module.a["x.y]\"\n"].t.r[1]`: {{ModuleCall, "a", "x.y]\"\n", true}, {"t", "r", "1", false}},
		`t.r[{{ var.m[...] }}]`:       {{"t", "r", "{{ var.m[...] }}", false}},
	} {
		if got := ParseAddress(text); !slices.Equal(got, want) || got.String() != text {
			t.Errorf("%s is read as %#v, and written as %s", text, got, got)
		}
	}
	for _, text := range []string{"", "t", "t.r.size", "t.r.t.r", "t.r[", "t.r[a]", "Install a.b"} {
		if got := ParseAddress(text); got != nil {
			t.Errorf("%q is read as %#v", text, got)
		}
	}
	keyed := ParseAddress(`module.a[0].t.r["$${k}"]`)
	if block := keyed.WithoutKeys().String(); block != "module.a.t.r" || keyed.Last().Key != "${k}" {
		t.Errorf("the block is %s, and the key %s", block, keyed.Last().Key)
	}
}
