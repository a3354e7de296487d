// Package secret recognises credentials by what marks them: the key that they stand under, or their place in a URL.
package secret

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/parallel"
)

var (
	wordPattern = lazy.Regexp(`[A-Z]+[a-z]*|[a-z]+`)
	// credentialPattern matches the lower-case words of a key, joined by "_".
	credentialPattern = lazy.Regexp(`password|passwd|passphrase|secret|token|credential|authorization|connection_?string|` +
		`(^|_)(pass|pw|pwd|psk|pat|pin|otp|sas|jwt|dsn|auth|creds?|salt|bearer|cookie|signature|sig|[a-z]+pw|(db|root|admin|user|key|store|bind|ssh|pg)pass)(_|$)|` +
		`(api|access|priv|private|auth|license|licence|encryption|encrypt|master|shared|signing|app|application|account|` +
		`primary|secondary|client|session|subscription|integration|routing|deploy|unseal|hmac|ssh|ssl|tls)_?keys?(_|$)`)
)

// describing words end the key of something that is about a credential and is none, such as token_file.
var describing = strings.Fields(`file filename path dir directory folder dest src name names arn id ids url uri endpoint host
	port user username owner group mode state version type length size count ttl timeout days age max min expiry expires
	enabled enable disabled required lock policy method algorithm format authentication provider manager ref`)

// IsKey reports whether the name of an argument, a variable or a map key marks its value as a credential.
func IsKey(name string) bool { return keys.Get(name, func() bool { return isKey(name) }) }

var keys parallel.Memo[string, bool]

func isKey(name string) bool {
	words := wordPattern().FindAllString(name, -1)
	joined := strings.ToLower(strings.Join(words, "_"))
	last := joined[strings.LastIndexByte(joined, '_')+1:]
	isKeyID := strings.HasSuffix(joined, "access_key_id") || strings.HasSuffix(joined, "secret_id")
	return credentialPattern().MatchString(joined) && (isKeyID || !slices.Contains(describing, last))
}

var passwordPattern = lazy.Regexp(`(?i)(password|passwd|passphrase|(^|_)pass|token|client_secret|secret_key|api_?key)$`)

// IsPassword is a stricter IsKey, for a variable that a name is made from: tls_key or db_secret may well be a name.
func IsPassword(name string) bool { return IsKey(name) && passwordPattern().MatchString(name) }

// IsShort reports whether a text can be a short setting.
func IsShort(text string) bool {
	const maxShort = 200
	return len(text) <= maxShort && !strings.Contains(strings.TrimSpace(text), "\n")
}

var (
	// A password may hold an unescaped "@", "/" or blank, and so may a template's braces.
	userInfoPattern = lazy.Regexp(`://((?:\{\{.*?\}\}|[^\s/:"'])*(?::(?:\{\{.*?\}\}|[^\s/"'\d]|\d+[^\s/"'\d])(?:\{\{.*?\}\}|[^\s"'])*|:\d*)?|[^/@]*)@`)
	queryPattern    = lazy.Regexp(`[?&;]([\w.-]+)=((?:\{\{.*?\}\}|[^\s&;#"'])+)`)
	// A chat service's webhook carries its key in the path.
	webhookPattern = lazy.Regexp(`://(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|api\.telegram\.org|[\w.-]*webhook\.office\.com)/([^\s"']+)`)
)

// InURLs returns the byte ranges of the credentials in the URLs of a text, sorted by their start.
func InURLs(text string) (ranges [][2]int) {
	if !strings.Contains(text, "://") {
		return nil
	}
	for _, at := range userInfoPattern().FindAllStringSubmatchIndex(text, -1) {
		// Every repository that is reached over SSH has the user git.
		if info := text[at[2]:at[3]]; info != "git" && info != "" {
			ranges = append(ranges, [2]int{at[2], at[3]})
		}
	}
	for _, at := range queryPattern().FindAllStringSubmatchIndex(text, -1) {
		if key := text[at[2]:at[3]]; IsKey(key) || key == "key" || key == "code" {
			ranges = append(ranges, [2]int{at[4], at[5]})
		}
	}
	for _, at := range webhookPattern().FindAllStringSubmatchIndex(text, -1) {
		ranges = append(ranges, [2]int{at[2], at[3]})
	}
	slices.SortFunc(ranges, func(a, b [2]int) int { return a[0] - b[0] })
	return ranges
}
