package rules

// All returns driftvet's own rules, in the order of the manual.
func All() []Rule {
	return []Rule{
		ownershipConflict,
		sharedOwnership,
		purgeEmptyAllowlist,
		purgeDeletesManaged,
		purgeTooBroad,
		neverConverges,
		orderDependence,
		orphanedResource,
		unintendedDestroy,
		StaleRemoval(DefaultRemovalDays),
		danglingReference,
		stateLatest,
		broadIgnoreChanges,
		autoscalerConflict,
		missingPreventDestroy,
		MissingOwnerTag(DefaultOwnerTag),
		k8sCheckModeDelete,
		k8sUnsupportedDryRun,
		checkModeOverride,
		checkModeFailure,
		collectionVersionSkew,
		driftCheckMasked,
		missingDriftCheck,
		rehearsalMismatch,
		unreviewedApply,
		unsafeStateCommand,
		parseError,
		limitReached,
		unusedIgnore,
	}
}
