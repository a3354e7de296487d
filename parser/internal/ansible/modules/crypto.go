package modules

import "github.com/driftvet/driftvet/graph"

var cryptoCollection = Module{
	source: "community.crypto 3.1", formerly: formerFileArguments,
	secrets: "passphrase privatekey_content privatekey_passphrase",
}

var cryptoModules = []*Module{
	{
		Name: "community.crypto.openssl_privatekey", traits: graph.HoldsData, shows: "type size curve",
		manages: madeFile{path: "path", mode: "0600", settings: plain("type size curve"), forcedBy: "force regenerate=always"},
	},
	{
		Name: "community.crypto.openssh_keypair", traits: graph.HoldsData, shows: "type size",
		manages: madeFile{path: "path", twin: ".pub", settings: plain("type size"), forcedBy: "force regenerate=always"},
	},
	{Name: "community.crypto.openssh_cert", manages: madeFile{path: "path", forcedBy: "force regenerate=always"}},
	{Name: "community.crypto.openssl_csr", shows: "common_name", manages: madeFile{path: "path", settings: plain("common_name"), forcedBy: "force"}},
	{Name: "community.crypto.openssl_publickey", shows: "format", manages: madeFile{path: "path", settings: plain("format"), forcedBy: "force"}},
	{Name: "community.crypto.openssl_dhparam", shows: "size", manages: madeFile{path: "path", settings: plain("size"), forcedBy: "force"}},
	{Name: "community.crypto.openssl_pkcs12", manages: madeFile{path: "path", mode: "0400", forcedBy: "force"}},
	{
		Name: "community.crypto.x509_certificate", needsCollection: true, secrets: "ownca_privatekey_content ownca_privatekey_passphrase",
		redirects: []string{"community.crypto.openssl_certificate", "ansible.builtin.openssl_certificate"},
		manages:   madeFile{path: "path", forcedBy: "force"},
	},
	{Name: "community.crypto.x509_crl", manages: madeFile{path: "path", forcedBy: "force"}},
	{Name: "community.crypto.x509_certificate_convert", needsCollection: true, shows: "format", manages: madeFile{path: "dest_path", settings: plain("format")}},
	{
		Name: "community.crypto.openssl_privatekey_convert", needsCollection: true, secrets: "src_content src_passphrase dest_passphrase",
		manages: madeFile{path: "dest_path"},
	},
	{
		Name: "community.general.java_keystore", secrets: "password private_key private_key_passphrase",
		manages: madeFile{path: "dest", forcedBy: "force"},
	},
	{
		Name: "community.general.java_cert", connects: "keystore_pass keystore_type", shows: fileAttributes, secrets: "keystore_pass pkcs12_password",
		selects: []selector{{by: "executable=keytool", isLoose: true, unless: gives("keystore_path")}},
		manages: entry{kind: "java_certificate", name: "cert_alias", spell: folded, file: "keystore_path", created: "is imported", more: keystoreClaims},
	},
}

func keystoreClaims(c *call, _ graph.Resource) {
	if file, ok := c.path("keystore_path"); ok {
		c.fileAttributes(file, false)
	}
}
