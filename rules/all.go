package rules

// All returns driftvet's own rules, in the order of the manual.
func All() []Rule {
	return []Rule{
		ownershipConflict,
		purgeEmptyAllowlist,
		neverConverges,
		stateLatest,
		broadIgnoreChanges,
		k8sCheckModeDelete,
		k8sUnsupportedDryRun,
		parseError,
	}
}
