package terraform

import (
	"encoding/base64"
	"fmt"
	"math/big"
	"net/netip"
	"strings"
	"unicode/utf8"

	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
	"github.com/driftvet/driftvet/parser/internal/source"
)

var (
	plainNumber = lazy.Regexp(`^-?(0|[1-9]\d{0,14})(\.\d+)?$`)
	// disputedScalar matches plain scalars that YAML libraries type differently: y and n, dates, and other numbers.
	disputedScalar = lazy.Regexp(`^([yYnN]|\d{4}-\d\d?-\d\d?([Tt ].*)?|[-+]?0[xob]\w+|[-+]?[\d_]*\.?[\d_]+([eE][-+]?\d+)?)$`)
)

func yamlDecode(r *run, texts []string) value {
	text := texts[0]
	if source.CheckDensity(text, source.MaxYAMLWords) != nil {
		return r.overBudget(fmt.Sprint(source.MaxYAMLWords, " words and signs"))
	}
	return r.loader.documents.Get(text, func() value { return yamlValue(text) })
}

func yamlValue(text string) value {
	documents, err := yaml.Parse(text)
	if err != nil || len(documents) != 1 {
		return undecided{}
	}
	converted := map[*yaml.Node]value{} // an alias shares its node, and so its value
	var convert func(node *yaml.Node) value
	convert = func(node *yaml.Node) value {
		v, done := converted[node]
		switch {
		case done:
			return v
		case node.Kind == yaml.Sequence:
			items := make(list, len(node.Items))
			for i, item := range node.Items {
				items[i] = convert(item)
			}
			v = items
		case node.Kind == yaml.Mapping:
			fields := make(object, len(node.Pairs))
			for _, pair := range node.Pairs {
				fields[pair.Key.Text] = convert(pair.Value)
			}
			v = fields
		default:
			return yamlScalar(node, text[node.Start:node.End] == node.Text)
		}
		converted[node] = v
		return v
	}
	return convert(documents[0])
}

func yamlScalar(node *yaml.Node, isPlain bool) value {
	switch {
	case node.Value == nil || is[bool](node.Value):
		return node.Value
	case is[string](node.Value) && (!isPlain || !disputedScalar().MatchString(node.Text)):
		return node.Text
	case plainNumber().MatchString(node.Text):
		number, _ := numberOf(node.Text)
		return number
	}
	return derive("yamldecode(...)", node.Text)
}

func base64Encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func base64Decode(_ *run, texts []string) value {
	decoded, err := base64.StdEncoding.DecodeString(texts[0])
	if err != nil || !utf8.Valid(decoded) {
		return failure{}
	}
	return string(decoded)
}

// subnetOf returns the numbered part of a network that is longer by extra bits.
func subnetOf(network netip.Prefix, extra, number value) (netip.Prefix, bool) {
	bits, hasBits := numberOf(extra)
	index, hasIndex := numberOf(number)
	free := network.Addr().BitLen() - network.Bits()
	if !network.IsValid() || !hasBits || !hasIndex || !isExact(bits) || !isExact(index) || bits < 0 || bits > float64(free) || index < 0 {
		return network, false
	}
	offset, bytes := big.NewInt(int64(index)), network.Masked().Addr().AsSlice()
	if offset.BitLen() > int(bits) {
		return network, false
	}
	offset.Lsh(offset, uint(free-int(bits))).Or(offset, new(big.Int).SetBytes(bytes))
	address, _ := netip.AddrFromSlice(offset.FillBytes(bytes))
	return netip.PrefixFrom(address, network.Bits()+int(bits)), true
}

func cidrSubnet(_ *run, texts []string) value {
	network, _ := netip.ParsePrefix(strings.TrimSpace(texts[0]))
	if subnet, ok := subnetOf(network, texts[1], texts[2]); ok {
		return subnet.String()
	}
	return undecided{}
}

func cidrHost(_ *run, texts []string) value {
	network, _ := netip.ParsePrefix(strings.TrimSpace(texts[0]))
	if host, ok := subnetOf(network, float64(network.Addr().BitLen()-network.Bits()), texts[1]); ok {
		return host.Addr().String()
	}
	return undecided{}
}
