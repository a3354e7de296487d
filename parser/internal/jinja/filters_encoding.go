package jinja

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/yaml"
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

type jsonWriter struct {
	*call
	out      strings.Builder
	indent   int // negative for one line
	sortKeys bool
}

func (c *call) toJSON(indent int, sortKeys bool) Value {
	for _, keyword := range c.keywords {
		c.need(keyword == "indent" || keyword == "sort_keys")
	}
	w := jsonWriter{call: c, indent: indent, sortKeys: sortKeys}
	if c.need(indent < 100 && asUnknown(c.value) == nil) {
		w.write(c.value, 0)
	}
	return w.out.String()
}

func (w *jsonWriter) write(v Value, depth int) {
	switch v := v.(type) {
	case nil:
		w.out.WriteString("null")
	case bool, int, float64:
		w.out.WriteString(strings.ToLower(Text(v)))
	case string:
		w.writeText(v)
	case []Value:
		w.writeItems("[]", v, depth, func(item Value) { w.write(item, depth+1) })
	case *Dict:
		keys := v.keys
		if w.sortKeys {
			keys = w.sorted(keys, itself, false)
		}
		w.writeItems("{}", keys, depth, func(key Value) {
			w.need(isText(key) || typeName(key) == "int")
			w.writeText(Text(key))
			w.out.WriteString(": ")
			w.write(attr(v, key, ""), depth+1)
		})
	default:
		w.need(!isOmit(v))
		w.out.WriteString(Derive(nameAfter(v, "|", "to_json"), v).Symbol)
	}
}

func (w *jsonWriter) writeItems(brackets string, items []Value, depth int, write func(Value)) {
	w.out.WriteByte(brackets[0])
	for i, item := range items {
		if !w.need(w.out.Len() <= maxTextLength) {
			return
		}
		w.out.WriteString(","[:min(i, 1)])
		if w.indent >= 0 {
			w.out.WriteString("\n" + strings.Repeat(" ", w.indent*(depth+1)))
		} else if i > 0 {
			w.out.WriteByte(' ')
		}
		write(item)
	}
	if w.indent >= 0 && len(items) > 0 && !w.failed {
		w.out.WriteString("\n" + strings.Repeat(" ", w.indent*depth))
	}
	w.out.WriteByte(brackets[1])
}

func (w *jsonWriter) writeText(text string) {
	w.out.WriteByte('"')
	for piece, variability := range graph.Pieces(text) {
		if variability != graph.Constant {
			w.out.WriteString(piece)
			continue
		}
		for _, unit := range utf16.Encode([]rune(piece)) {
			switch i := strings.IndexRune("\"\\\b\f\n\r\t", rune(unit)); {
			case i >= 0:
				w.out.WriteString(`\` + `"\bfnrt`[i:i+1])
			case unit < ' ' || unit > '~':
				fmt.Fprintf(&w.out, `\u%04x`, unit)
			default:
				w.out.WriteByte(byte(unit))
			}
		}
	}
	w.out.WriteByte('"')
}

func fromJSON(c *call) Value {
	text := c.input()
	if !c.need(json.Valid([]byte(text))) {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return c.decodeJSON(decoder)
}

// decodeJSON reads valid JSON, and keeps the order of its keys.
func (c *call) decodeJSON(decoder *json.Decoder) Value {
	token, err := decoder.Token()
	c.need(err == nil)
	switch token := token.(type) {
	case json.Delim:
		items := []Value{}
		for !c.failed && decoder.More() {
			items = append(items, c.decodeJSON(decoder))
		}
		if _, err := decoder.Token(); token == '{' && c.need(err == nil) {
			return dictOf(items...)
		}
		return items
	case json.Number:
		if n, err := strconv.Atoi(string(token)); err == nil {
			return n
		}
		f, err := token.Float64()
		c.need(err == nil && strings.ContainsAny(string(token), ".eE"))
		return f
	}
	return token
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
		items := make([]Value, len(n.Items))
		for i, item := range n.Items {
			items[i] = c.yamlValue(item)
		}
		return items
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
