package lazy

import "testing"

func TestBadPatternFailsTheTestsOfItsPackage(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a pattern that is never used would fail only for a user")
		}
	}()
	Regexp("(")
}
