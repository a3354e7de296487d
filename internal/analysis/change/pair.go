package change

// Pair matches things of now with things of then, one to one, and returns the partner of each that has one. The keys are
// tried in turn, so the strictest comes first. A key that returns false leaves that thing to the later keys.
func Pair[T comparable](then, now []T, keys ...func(T) (any, bool)) map[T]T {
	partners, taken := map[T]T{}, map[T]bool{}
	for _, keyOf := range keys {
		if len(partners) == min(len(then), len(now)) {
			break
		}
		waiting := map[any][]T{}
		for _, old := range then {
			if taken[old] {
				continue
			}
			if key, ok := keyOf(old); ok {
				waiting[key] = append(waiting[key], old)
			}
		}
		for _, thing := range now {
			if _, isPaired := partners[thing]; isPaired {
				continue
			}
			if key, ok := keyOf(thing); ok && len(waiting[key]) > 0 {
				partners[thing], taken[waiting[key][0]] = waiting[key][0], true
				waiting[key] = waiting[key][1:]
			}
		}
	}
	return partners
}
