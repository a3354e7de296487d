package providers

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

func awsReadBacks() []readBack {
	alias := either(spelled(`(^|:)alias/`), refersTo("aws_kms_alias", "arn id name"))
	bareKey := either(spelled(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`), either(refersTo("aws_kms_key", "key_id"), refersTo("aws_kms_alias", "target_key_id")))
	keyARN := func(types, paths, source string) readBack {
		return readBack{
			types: types, paths: paths, when: either(alias, either(bareKey, ownKeyID)), source: source,
			since: "AWS returns the key's ARN", remedy: "give the ARN of the key, not its id or an alias",
		}
	}
	return []readBack{
		keyARN("aws_instance", "root_block_device.kms_key_id", "#13761, #13860"),
		keyARN("aws_db_instance", "kms_key_id", "#229, #1477"),
		keyARN("aws_cloudtrail", "kms_key_id", "#694"),
		keyARN("aws_dms_replication_instance", "kms_key_arn", "#2671"),
		keyARN("aws_efs_file_system", "kms_key_id", "#2671"),
		keyARN("aws_ebs_volume", "kms_key_id", "hashicorp/terraform#7842"),
		keyARN("aws_redshift_cluster", "kms_key_id", "hashicorp/terraform#9626"),
		{
			types: "aws_instance", paths: "security_groups", when: someItem(either(spelled(`^sg-[0-9a-f]+$`), refersTo("aws_security_group", "id"))),
			since: "EC2 never returns ids there", remedy: "list the ids in vpc_security_group_ids", source: "#9295",
		},
		{
			types: "aws_eks_node_group", paths: "launch_template.version", when: spelled(`^\$(Latest|Default)$`),
			since: "EKS returns the version's number", remedy: "use the template's latest_version or default_version", source: "docs",
		},
		{
			types: "aws_ssm_parameter", paths: "key_id", when: all(given, beside("type", spelled(`^String(List)?$`))),
			since: "only a SecureString keeps a key", remedy: "set key_id to null for the other types", source: "#21095",
		},
		{
			types: "aws_lambda_function", paths: "kms_key_arn",
			when:  all(given, beside("environment", omitted), beside("snap_start", omitted), beside("image_uri", omitted)),
			since: "Lambda keeps no key for a function without environment variables", remedy: "leave kms_key_arn out", source: "docs",
		},
		{
			types: "aws_sqs_queue", paths: "redrive_policy", when: either(spelled(`"maxReceiveCount"\s*:\s*"`), quotedCount),
			since: "SQS returns maxReceiveCount as a number", remedy: "write it as a number, with tonumber if need be", source: "docs",
		},
	}
}

// ownKeyID leaves out the data source, whose id may be whatever it was asked for.
func ownKeyID(p place) *graph.Condition {
	text, _ := p.value.Text()
	key, attribute, ok := p.in.Referent(text)
	return graph.If(ok && key.Type == "aws_kms_key" && attribute == "id" && !key.IsData)
}

func quotedCount(p place) *graph.Condition {
	return p.in.EncodesString("redrive_policy", "maxReceiveCount")
}

var repeatedTag = readBack{
	in: releases{"3.38.0", "5.0.0"}, source: "#18311, #29747",
	since: "the provider takes a tag that default_tags repeats for a default one", remedy: "give the tag in one place only",
}

func repeatedDefaultTags(in Instance) []graph.Churn {
	tags := in.Args["tags"].Value
	if !tags.IsSet() || !strings.HasPrefix(in.Type, "aws_") || in.Lifecycle.Ignoring("tags") != nil {
		return nil
	}
	defaults, _ := cloud.Dig(in.Provider("default_tags"), "tags").Fields()
	if len(defaults) == 0 || !repeatedTag.in.include(in) {
		return nil
	}
	when := graph.And(in.When, tags.When(func(v graph.Value) *graph.Condition {
		own, _ := v.Fields()
		for key, value := range own {
			if graph.Known(key) && value.IsSet() && graph.Compare(value, defaults[key]) == graph.Same {
				return graph.Always
			}
		}
		return graph.Never
	}))
	if when == graph.Never {
		return nil
	}
	return []graph.Churn{repeatedTag.churn(in, "tags", when)}
}

// taggable are common types whose pages list tags_all.
const taggable = "aws_acm_certificate aws_cloudfront_distribution aws_cloudwatch_log_group aws_cloudwatch_metric_alarm aws_db_instance " +
	"aws_dynamodb_table aws_ebs_volume aws_ecr_repository aws_ecs_cluster aws_ecs_service aws_eip aws_eks_cluster aws_iam_policy " +
	"aws_iam_role aws_iam_user aws_instance aws_kms_key aws_lambda_function aws_lb aws_rds_cluster aws_route53_zone aws_s3_bucket " +
	"aws_secretsmanager_secret aws_security_group aws_sns_topic aws_sqs_queue aws_ssm_parameter aws_subnet aws_vpc"

// TakesDefaultTags reports whether a resource is known to get the tags of the aws provider's default_tags.
func TakesDefaultTags(owner *graph.Owner) bool {
	return strings.HasPrefix(owner.Type, "aws_") && owner.Type != "aws_autoscaling_group" &&
		(recordOf(owner.Type).tagged || owner.Args["tags"].Value.IsSet() || hasWord(taggable, owner.Type))
}
