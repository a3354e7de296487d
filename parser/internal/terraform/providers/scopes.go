package providers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// A scope returns where a name is unique. setting gives the arguments of the resource, or the parts of a path.
type scope func(in Instance, setting func(string) string) string

// worldwide is the scope of names that are unique across all accounts.
func worldwide(Instance, func(string) string) string { return graph.Worldwide }

// within returns a scope as it is in the public cloud, or else joined with the service that has one of the same name.
func within(scope, service string) string { return strings.TrimSuffix(scope+"@"+service, "@") }

// configured returns a symbol that is equal, within one root module, for providers that agree in these arguments.
func configured(in Instance, name string, arguments ...string) string {
	identity := []string{in.Run.Entry}
	for _, argument := range arguments {
		identity = append(identity, fingerprint(in.Provider(argument)))
	}
	return graph.Symbol(graph.Input, name, identity...)
}

// unknownArguments returns those of the configuration in use that the table lacks. Any of them may lead elsewhere.
func (p *provider) unknownArguments(in Instance) *graph.Selection {
	var selectors []graph.Selector
	for _, name := range in.ProviderArguments() {
		if !hasWord(p.arguments, name) && !hasWord("alias version for_each", name) {
			selectors = append(selectors, graph.Selector{Name: name, Value: in.Provider(name), IsLoose: true})
		}
	}
	if selectors == nil {
		return nil
	}
	return &graph.Selection{Selectors: selectors}
}

var accountInARN = lazy.Regexp(`^arn:[^:]+:iam::([^:]+):`)

func inAWSAccount(in Instance, setting func(string) string) string {
	if own := setting("account"); own != "" {
		return own
	}
	role := lastRole(in)
	if match := accountInARN().FindStringSubmatch(keyText(role)); match != nil {
		return match[1]
	}
	// Providers without credentials of their own share an account, whichever of them names it.
	hasCredentials := role.IsSet() || in.Provider("profile").IsSet() || in.Provider("access_key").IsSet()
	allowed, _ := in.Provider("allowed_account_ids").Items()
	if hasCredentials && len(allowed) == 1 {
		return keyText(allowed[0])
	}
	account := configured(in, "account", "profile", "access_key", "assume_role", "assume_role_with_web_identity",
		"shared_credentials_files", "shared_credentials_file", "shared_config_files")
	if len(allowed) == 1 {
		if in.Run.Accounts == nil {
			in.Run.Accounts = map[string]string{}
		}
		in.Run.Accounts[account] = keyText(allowed[0])
	}
	return account
}

// lastRole returns the role that the provider ends up in. It assumes one after the other, that of a web identity first.
func lastRole(in Instance) graph.Value {
	return cloud.Each(in.Provider("assume_role"), func(chain graph.Value) graph.Value {
		for _, step := range slices.Backward(cloud.ItemsOf(chain)) {
			if role := cloud.Dig(step, "role_arn"); role.IsSet() && !role.Is("") {
				return role
			}
		}
		return cloud.Dig(in.Provider("assume_role_with_web_identity"), "role_arn")
	})
}

// awsEndpoints gives the names of a service in the endpoints block, by the word after aws_ in a type. Any other has that
// word as its name, or is EC2.
var awsEndpoints = map[string]string{
	"appautoscaling": "appautoscaling applicationautoscaling", "autoscaling": "autoscaling",
	"cloudwatch": "logs cloudwatchlog cloudwatchlogs", "db": "rds", "dynamodb": "dynamodb", "ecr": "ecr", "ecs": "ecs",
	"elb": "elb elasticloadbalancing", "iam": "iam", "lambda": "lambda", "route53": "route53", "s3": "s3 s3api", "sns": "sns",
	"sqs": "sqs", "ssm": "ssm",
}

var (
	// Amazon's own endpoints, for FIPS or inside a VPC, lead to the same objects.
	amazonHost = lazy.Regexp(`\.(amazonaws\.com(\.cn)?|api\.aws)(:\d+)?/?$`)
	partition  = lazy.Regexp(`^(cn|us-gov|us-iso[a-z]?|eu-isoe|eusc)-`)
)

// awsEndpoint returns the address at which the provider reaches the service of a type, unless that is Amazon's.
func awsEndpoint(in Instance, resourceType string) graph.Value {
	word, _, _ := strings.Cut(strings.TrimPrefix(resourceType, "aws_"), "_")
	for _, block := range cloud.ItemsOf(in.Provider("endpoints")) {
		for name := range strings.FieldsSeq(cmp.Or(awsEndpoints[word], word+" ec2")) {
			if address := cloud.Dig(block, name); keyText(address) != "" && !amazonHost().MatchString(keyText(address)) {
				return address
			}
		}
	}
	return graph.Value{}
}

// awsService also tells partitions apart, since each has bucket names of its own.
func awsService(r *record, in Instance, setting func(string) string) string {
	if r.name != "bucket" && r.parent != "aws_s3_bucket" {
		return keyText(awsEndpoint(in, r.kind))
	}
	return cmp.Or(keyText(awsEndpoint(in, r.kind)), partition().FindString(cmp.Or(setting("region"), keyText(in.Provider("region")))))
}

func azureService(_ *record, in Instance, _ func(string) string) string {
	environment := cloud.Folded(keyText(in.Provider("environment")))
	if environment == "public" || environment == "global" {
		environment = ""
	}
	return cmp.Or(keyText(in.Provider("metadata_host")), environment)
}

func googleService(_ *record, in Instance, _ func(string) string) string {
	return strings.TrimSuffix(keyText(in.Provider("universe_domain")), "googleapis.com")
}

// inGoogle returns the scope of objects whose region, zone or location is the provider's unless it is written.
func inGoogle(place string) scope {
	return func(in Instance, setting func(string) string) string {
		usual := defaultOf(in, place)
		if place == "location" {
			usual = cmp.Or(keyText(in.Provider("region")), keyText(in.Provider("zone")), usual)
		}
		return inGoogleProject(in, setting) + "/" + cmp.Or(setting(place), usual)
	}
}

func inAWSRegion(in Instance, setting func(string) string) string {
	return inAWSAccount(in, setting) + "/" + cmp.Or(setting("region"), defaultOf(in, "region"))
}

func inAzureSubscription(in Instance, setting func(string) string) string {
	return cmp.Or(setting("subscription_id"), defaultOf(in, "subscription_id"))
}

func inGoogleProject(in Instance, setting func(string) string) string {
	project := cmp.Or(setting("project"), defaultOf(in, "project"))
	if other, attribute, ok := in.Referent(project); ok && other.Type == "google_project" && (attribute == "id" || attribute == "number") {
		project = keyText(other.Attribute("project_id"))
	}
	return strings.TrimPrefix(project, "projects/")
}

func inGitHubOwner(in Instance, _ func(string) string) string {
	return cmp.Or(keyText(in.Provider("organization")), keyText(in.Provider("owner")), configured(in, "owner", "token", "app_auth")) +
		keyText(in.Provider("base_url"))
}

// inKubeCluster is always a symbol: a context's name or a path means another cluster on another machine.
func inKubeCluster(in Instance, _ func(string) string) string {
	return configured(in, "cluster", "host", "config_path", "config_paths", "config_context", "config_context_cluster",
		"cluster_ca_certificate", "proxy_url", "tls_server_name", "load_config_file", "kubernetes", "helm_driver")
}
