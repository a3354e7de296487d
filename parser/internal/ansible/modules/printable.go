package modules

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/secret"
)

// namesAndSettings are the arguments whose evaluated values may be printed. Any other is free text.
var namesAndSettings = setOf(`
	name path paths dest src state mode directory_mode owner group groups user version recurse follow force create backup append
	patterns excludes file_type creates removes chdir section option checksum url repo remote shell home uid gid enabled masked
	scope image cron_file env minute hour day month weekday special_time sysctl_file fstab fstype persistent policy configfile
	blacklist_file service port protocol rich_rule source interface icmp_block zone logging default rule direction question
	selection domain limit_type limit_item uris suites components types architectures baseurl mirrorlist metalink gpgkey file
	filename reposdir id keyring virtualenv executable global user_install install_dir update_cache upgrade
	region profile kind api_version namespace context replicas release_name release_namespace release_state chart_version
	encryption object_ownership versioning db_instance_identifier db_instance_class runtime handler record type resource_group
	access_tier minimum_tls_version max_session_duration allocated_storage backup_retention_period multi_az publicly_accessible
	deletion_protection min_size max_size desired_capacity memory_size timeout retention log_group_name ttl time_to_live https_only`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Shows reports whether an argument is a name or a short setting.
func (m *Module) Shows(argument string) bool {
	return (namesAndSettings[argument] || slices.Contains(m.settings, argument)) && !m.Hides(argument)
}

// Withhold takes out of a claim's wording what may not be printed: the free text of the argument that makes it, and the
// task's hidden words.
func (t *Task) Withhold(claim *graph.Claim, argument string) {
	claim.Hidden = claim.Hidden || t.revealsHidden(claim.Resource.Key) || t.revealsHidden(string(claim.Aspect))
	text, _ := t.Owner.Args[argument].Value.Text()
	isFreeText := !t.Module.Shows(argument) || !secret.IsShort(text)
	switch {
	case isFreeText && text != "" && strings.Contains(claim.Says, " "+graph.Display(text)):
		claim.Demand, claim.Says = claim.Demand.AsSecret(), "gets its "+claim.AspectName()
	case t.revealsHidden(claim.Says):
		claim.Demand, claim.Says = claim.Demand.AsSecret(), "gets a hidden "+claim.AspectName()
	}
}

// revealsHidden allows for a module that folds a word's case, or keeps only its end.
func (t *Task) revealsHidden(text string) bool {
	const distinctive = 6
	if len(t.HiddenWords) == 0 {
		return false
	}
	for word := range secret.Words(strings.ToLower(text)) {
		if slices.ContainsFunc(t.HiddenWords, func(hidden string) bool {
			return strings.EqualFold(hidden, word) || len(word) >= distinctive && strings.Contains(strings.ToLower(hidden), word)
		}) {
			return true
		}
	}
	return false
}
