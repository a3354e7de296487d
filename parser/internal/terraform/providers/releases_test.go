package providers

import (
	"strings"
	"testing"
)

func TestNewestAllowedRelease(t *testing.T) {
	for constraints, want := range map[string]bool{
		"": true, ">= 5.0": true, "~> 7": true, "~> 7.1": true, "7.4.0": true, "<= 7.4": true, "> 8, < 9": true, "!= 7.4.0": true, "nonsense": true,
		"7.3.0": false, "= 6.41.0": false, "~> 6": false, "~> 6.41": false, "~> 7.3.0": false, ">= 5, < 7.4": false, ">= 5;< 7": false,
	} {
		if got := reaches(strings.Split(constraints, ";"), "7.4.0"); got != want {
			t.Errorf("%q reaches 7.4.0: got %v, want %v", constraints, got, want)
		}
	}
}
