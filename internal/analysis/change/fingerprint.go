package change

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Fingerprints hands out short names that stay the same from one state to the next. Equal identities are numbered.
type Fingerprints map[string]int

// Next returns the name of the next thing with this identity.
func (seen Fingerprints) Next(identity string) string {
	seen[identity]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, seen[identity]))
	return hex.EncodeToString(sum[:16])
}
