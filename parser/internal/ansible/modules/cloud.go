package modules

import "github.com/driftvet/driftvet/graph"

var awsDefaults = []string{"group/aws", "group/amazon.aws.aws"}

var cloudModules = []*Module{
	{
		Name:       "kubernetes.core.k8s",
		otherNames: []string{"community.kubernetes.k8s", "community.okd.k8s", "redhat.openshift.k8s"},
		aliases: map[string]string{
			"resource_definition": "definition", "inline": "definition", "api": "api_version", "version": "api_version",
		},
		DefaultsFrom: []string{"group/k8s", "group/kubernetes.core.k8s", "group/community.okd.okd"},
		hidden:       []string{"api_key", "password", "kubeconfig"},
	},
	{
		Name: "amazon.aws.ec2_security_group", otherNames: []string{"amazon.aws.ec2_group"}, DefaultsFrom: awsDefaults,
		aliases: map[string]string{"egress_rules": "rules_egress", "purge_egress_rules": "purge_rules_egress"},
		claims: listPurges("aws_security_group",
			listPurge{list: "rules", flag: "purge_rules", byDefault: true},
			listPurge{list: "rules_egress", flag: "purge_rules_egress", byDefault: true}),
	},
	{
		Name: "azure.azcollection.azure_rm_securitygroup", DefaultsFrom: []string{"group/azure", "group/azure.azcollection.all"},
		claims: listPurges("azurerm_network_security_group", listPurge{list: "rules", flag: "purge_rules"}),
	},
	{
		Name: "amazon.aws.iam_group", otherNames: []string{"community.aws.iam_group"}, DefaultsFrom: awsDefaults,
		aliases: map[string]string{"managed_policy": "managed_policies", "purge_policy": "purge_policies", "group_name": "name"},
		claims: listPurges("aws_iam_group",
			listPurge{list: "users", flag: "purge_users"}, listPurge{list: "managed_policies", flag: "purge_policies"}),
	},
	{
		Name: "amazon.aws.iam_role", otherNames: []string{"community.aws.iam_role"}, DefaultsFrom: awsDefaults,
		aliases: map[string]string{"managed_policy": "managed_policies", "purge_policy": "purge_policies", "role_name": "name"},
		claims:  listPurges("aws_iam_role", listPurge{list: "managed_policies", flag: "purge_policies", byDefault: true}),
	},
	{
		Name: "amazon.aws.iam_user", otherNames: []string{"community.aws.iam_user"}, DefaultsFrom: awsDefaults,
		aliases: map[string]string{"managed_policy": "managed_policies", "purge_policy": "purge_policies", "user_name": "name"},
		hidden:  []string{"password"},
		claims:  listPurges("aws_iam_user", listPurge{list: "managed_policies", flag: "purge_policies"}),
	},
}

// A listPurge is an argument that replaces a whole set while a flag is on.
type listPurge struct {
	list, flag string
	byDefault  bool
}

func listPurges(kind string, purges ...listPurge) func(*call) {
	return func(c *call) {
		if c.text("state") == graph.Absent {
			return
		}
		for _, purge := range purges {
			c.apart(func(c *call) {
				if c.has(purge.list) && c.flag(purge.flag, purge.byDefault) {
					c.purgeList(graph.Resource{Kind: kind, Key: c.text("name")}, purge.list)
				}
			})
		}
	}
}
