package main

// This file holds the arithmetic on IP address ranges. Nothing here touches a network.

import (
	"errors"
	"fmt"
	"math/big"
	"net"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func networkFunctions() functionTable {
	text, number := cty.String, cty.Number
	return functionTable{
		"cidrcontains": typedFunction([]cty.Type{text, text}, cty.Bool, onRange(cidrContainsBody)),
		"cidrhost":     typedFunction([]cty.Type{text, number}, text, onRange(cidrHostBody)),
		"cidrnetmask":  typedFunction([]cty.Type{text}, text, onRange(cidrNetmaskBody)),
		"cidrsubnet":   typedFunction([]cty.Type{text, number, number}, text, onRange(cidrSubnetBody)),
		"cidrsubnets": function.New(&function.Spec{
			Params:   []function.Parameter{{Type: text}},
			VarParam: &function.Parameter{Type: number},
			Type:     function.StaticReturnType(cty.List(text)),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				return onRange(cidrSubnetsBody)(args)
			},
		}),
	}
}

// addressRange is the addresses of the given number of bits that share a prefix with the first.
type addressRange struct {
	first        *big.Int
	prefix, bits int
}

// Terraform reads an octet with leading zeros as decimal, whereas Go refuses it.
var octetPadding = regexp.MustCompile(`(^|\.)0+(\d)`)

func parseAddressRange(text string) (addressRange, error) {
	_, network, err := net.ParseCIDR(octetPadding.ReplaceAllString(text, "$1$2"))
	if err != nil {
		return addressRange{}, fmt.Errorf("%q is not an address range in CIDR notation", text)
	}
	prefix, bits := network.Mask.Size()
	return addressRange{new(big.Int).SetBytes(network.IP), prefix, bits}, nil
}

func onRange(body func(addressRange, []cty.Value) (cty.Value, error)) functionBody {
	return func(args []cty.Value) (cty.Value, error) {
		whole, err := parseAddressRange(args[0].AsString())
		if err != nil {
			return cty.NilVal, function.NewArgError(0, err)
		}
		return body(whole, args)
	}
}

func (r addressRange) size() *big.Int {
	return new(big.Int).Lsh(big.NewInt(1), uint(r.bits-r.prefix))
}

func (r addressRange) end() *big.Int { return new(big.Int).Add(r.first, r.size()) }

func (r addressRange) holds(part addressRange) bool {
	return part.first.Cmp(r.first) >= 0 && part.end().Cmp(r.end()) <= 0
}

func (r addressRange) address() string {
	return net.IP(r.first.FillBytes(make([]byte, r.bits/8))).String()
}

func (r addressRange) value() cty.Value {
	return cty.StringVal(fmt.Sprintf("%s/%d", r.address(), r.prefix))
}

// narrowed returns the first subnet whose prefix is longer by the given number of bits.
func (r addressRange) narrowed(by cty.Value, least int64) (addressRange, error) {
	extra, accuracy := by.AsBigFloat().Int64()
	if room := int64(r.bits - r.prefix); accuracy != big.Exact || extra < least || extra > room {
		return r, fmt.Errorf("the prefix can be extended by %d to %d whole bits", least, room)
	}
	return addressRange{r.first, r.prefix + int(extra), r.bits}, nil
}

// moved returns the range of the same size that lies the given number of such ranges further on.
func (r addressRange) moved(steps *big.Int) addressRange {
	offset := new(big.Int).Mul(steps, r.size())
	return addressRange{offset.Add(offset, r.first), r.prefix, r.bits}
}

func cidrHostBody(whole addressRange, args []cty.Value) (cty.Value, error) {
	if number, accuracy := args[1].AsBigFloat().Int(nil); accuracy == big.Exact {
		if number.Sign() < 0 {
			number.Add(number, whole.size())
		}
		if host := (addressRange{whole.first, whole.bits, whole.bits}).moved(number); whole.holds(host) {
			return cty.StringVal(host.address()), nil
		}
	}
	return cty.NilVal, function.NewArgErrorf(1, "the range has no host with this number")
}

func cidrNetmaskBody(whole addressRange, _ []cty.Value) (cty.Value, error) {
	if whole.bits != 32 {
		return cty.NilVal, function.NewArgErrorf(0, "only an IPv4 range has a netmask")
	}
	return cty.StringVal(net.IP(net.CIDRMask(whole.prefix, whole.bits)).String()), nil
}

func cidrSubnetBody(whole addressRange, args []cty.Value) (cty.Value, error) {
	subnet, err := whole.narrowed(args[1], 0)
	if err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	number, accuracy := args[2].AsBigFloat().Int(nil)
	if accuracy != big.Exact || !whole.holds(subnet.moved(number)) {
		return cty.NilVal, function.NewArgErrorf(2, "the range has no subnet with this number")
	}
	return subnet.moved(number).value(), nil
}

func cidrSubnetsBody(whole addressRange, args []cty.Value) (cty.Value, error) {
	var subnets []cty.Value
	used := new(big.Int)
	for i := 1; i < len(args); i++ {
		subnet, err := whole.narrowed(args[i], 1)
		if err != nil {
			return cty.NilVal, function.NewArgError(i, err)
		}
		if subnet.prefix-whole.prefix > 32 {
			return cty.NilVal, function.NewArgErrorf(i, "the prefix can be extended by at most 32 bits")
		}
		// A subnet starts at a multiple of its own size, so the division rounds up.
		steps := new(big.Int).Add(used, subnet.size())
		subnet = subnet.moved(steps.Sub(steps, big.NewInt(1)).Div(steps, subnet.size()))
		if !whole.holds(subnet) {
			return cty.NilVal, function.NewArgErrorf(i, "the range has no room left for this subnet")
		}
		used.Sub(subnet.end(), whole.first)
		subnets = append(subnets, subnet.value())
	}
	return listOrEmpty(subnets, cty.String), nil
}

func cidrContainsBody(whole addressRange, args []cty.Value) (cty.Value, error) {
	text := args[1].AsString()
	if !strings.Contains(text, "/") {
		if strings.Contains(text, ":") {
			text += "/128"
		} else {
			text += "/32"
		}
	}
	part, err := parseAddressRange(text)
	if err != nil {
		return cty.NilVal, function.NewArgErrorf(1, "an address or an address range is required")
	}
	if part.bits != whole.bits {
		return cty.NilVal, errors.New("IPv4 and IPv6 addresses cannot be compared")
	}
	return cty.BoolVal(whole.holds(part)), nil
}
