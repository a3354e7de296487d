package graph

// A Churn is one reason for which an owner never settles.
type Churn struct {
	// Says is a clause such as "/etc/motd is touched", and Help the remedy. Neither holds a secret.
	Says, Help string
	// OftenMeant marks what people do on purpose, such as a command or a restart.
	OftenMeant bool
	// When includes the owner's condition.
	When *Condition
	At   Span
}
