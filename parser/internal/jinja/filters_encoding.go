package jinja

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/driftvet/driftvet/internal/base/yaml"
)

var encodingFilters = map[string]function{
	"b64encode": func(c *call) Value {
		c.need(len(c.args) == 0)
		return base64.StdEncoding.EncodeToString([]byte(c.input()))
	},
	"b64decode": func(c *call) Value {
		data, err := base64.StdEncoding.DecodeString(c.input())
		c.need(err == nil && len(c.args) == 0 && utf8.Valid(data))
		return string(data)
	},
	"hash":          func(c *call) Value { return c.hashed(c.text(0, "hashtype", "sha1")) },
	"sha1 checksum": func(c *call) Value { return c.hashed("sha1") },
	"md5":           func(c *call) Value { return c.hashed("md5") },
	"urlencode": func(c *call) Value {
		c.need(typeName(c.value) != "dict" && typeName(c.value) != "list")
		return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(c.input()))
	},
	"urldecode": func(c *call) Value {
		text, err := url.QueryUnescape(c.input())
		c.need(err == nil && utf8.ValidString(text))
		return text
	},
	"to_json":      func(c *call) Value { return c.toJSON(c.integer(-1, "indent", -1), c.flag(-1, "sort_keys", false)) },
	"to_nice_json": func(c *call) Value { return c.toJSON(c.integer(0, "indent", 4), c.flag(1, "sort_keys", true)) },
	"from_json":    fromJSON,
	"from_yaml":    fromYAML,
	"to_yaml to_nice_yaml": func(c *call) Value {
		if name := typeName(c.value); name == "list" || name == "dict" {
			return c.derive().Symbol + "\n"
		}
		return c.fail()
	},

	"tojson from_yaml_all to_uuid to_datetime unvault": (*call).fail,
}

var hashes = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
}

func (c *call) hashed(algorithm string) Value {
	if hashes[algorithm] == nil {
		return c.fail()
	}
	h := hashes[algorithm]()
	_, _ = h.Write([]byte(c.input()))
	return hex.EncodeToString(h.Sum(nil))
}

func fromYAML(c *call) Value {
	if !isText(c.value) && asUnknown(c.value) == nil {
		return c.value
	}
	documents, err := yaml.Parse(c.input())
	if !c.need(err == nil && len(documents) <= 1) || len(documents) == 0 {
		return nil
	}
	return c.yamlValue(documents[0])
}

func (c *call) yamlValue(n *yaml.Node) Value {
	if c.visits++; !c.need(c.visits < maxVisits && n.Tag == "") {
		return nil
	}
	switch n.Kind {
	case yaml.Sequence:
		return mapped(n.Items, c.yamlValue)
	case yaml.Mapping:
		d := NewDict()
		for _, pair := range n.Pairs {
			d.Set(c.yamlValue(pair.Key), c.yamlValue(pair.Value))
		}
		return d
	default:
		return n.Value
	}
}
