package providers

import "github.com/driftvet/driftvet/graph"

// A storeRow is a type that holds data.
type storeRow struct {
	source string
	// guard is the type's own switch against deletion, and onByDefault tells that it need not be written.
	guard       string
	onByDefault bool
}

// stores holds the types that hold data. That one does is our judgement, unless its page advises prevent_destroy.
var stores = map[string]storeRow{
	"aws_db_instance":                             {source: "aws, r/db_instance", guard: "deletion_protection"},
	"aws_dynamodb_table":                          {source: "aws, r/dynamodb_table", guard: "deletion_protection_enabled"},
	"aws_ebs_volume":                              {source: "aws, r/ebs_volume"},
	"aws_efs_file_system":                         {source: "aws, r/efs_file_system"},
	"aws_kms_key":                                 {source: "aws, r/kms_key"},
	"aws_rds_cluster":                             {source: "aws, r/rds_cluster", guard: "deletion_protection"},
	"aws_s3_bucket":                               {source: "aws, r/s3_bucket"},
	"azurerm_cosmosdb_account":                    {source: "azurerm, r/cosmosdb_account"},
	"azurerm_key_vault":                           {source: "azurerm, r/key_vault", guard: "purge_protection_enabled"},
	"azurerm_managed_disk":                        {source: "azurerm, r/managed_disk"},
	"azurerm_mssql_database":                      {source: "azurerm 5.2, r/mssql_database"},
	"azurerm_postgresql_flexible_server_database": {source: "azurerm 5.2, r/postgresql_flexible_server_database"},
	"azurerm_storage_account":                     {source: "azurerm, r/storage_account"},
	"google_alloydb_cluster":                      {source: "google 7.45, r/alloydb_cluster", guard: "deletion_protection", onByDefault: true},
	"google_bigquery_table":                       {source: "google 7.45, r/bigquery_table", guard: "deletion_protection", onByDefault: true},
	"google_bigtable_instance":                    {source: "google 7.45, r/bigtable_instance", guard: "deletion_protection", onByDefault: true},
	"google_bigtable_table":                       {source: "google 7.45, r/bigtable_table", guard: "deletion_protection"},
	"google_compute_disk":                         {source: "google, r/compute_disk"},
	"google_kms_crypto_key":                       {source: "google 7.45, r/kms_crypto_key"},
	"google_redis_instance":                       {source: "google 7.45, r/redis_instance", guard: "deletion_protection"},
	"google_secret_manager_secret":                {source: "google 7.45, r/secret_manager_secret", guard: "deletion_protection"},
	"google_spanner_database":                     {source: "google 7.45, r/spanner_database", guard: "deletion_protection", onByDefault: true},
	"google_sql_database_instance":                {source: "google 7.45, r/sql_database_instance", guard: "deletion_protection", onByDefault: true},
	"google_storage_bucket":                       {source: "google, r/storage_bucket"},
	"kubernetes_persistent_volume_claim":          {source: "kubernetes, r/persistent_volume_claim"},
	"kubernetes_persistent_volume_claim_v1":       {source: "kubernetes, r/persistent_volume_claim_v1"},
}

// Store returns what guards a resource's data, or nil if its type holds none. A guard of unknown value counts as on.
func Store(owner *graph.Owner) *graph.Store {
	known, ok := stores[owner.Type]
	if !ok {
		return nil
	}
	store := &graph.Store{Guard: known.guard, Unguarded: graph.Never}
	for _, c := range owner.Args[known.guard].Value.Cases() {
		if c.Value.Is("false") || c.Value.Is("UNPROTECTED") || !c.Value.IsSet() && !known.onByDefault {
			store.Unguarded = graph.Or(store.Unguarded, c.When)
		}
	}
	// Google's types can also refuse a deletion, or leave the object behind.
	if policy := owner.Args["deletion_policy"].Value; policy.Is("PREVENT") || policy.Is("ABANDON") {
		store.Unguarded = graph.Never
	}
	return store
}
