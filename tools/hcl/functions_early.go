package main

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
)

// earlyFunctions are list() and map(), which Terraform had up to version 0.14.
func earlyFunctions() functionTable {
	return functionTable{
		"list": openFunction(0, -1, func(elements []cty.Value) (cty.Value, error) { return cty.TupleVal(elements), nil }),
		"map":  openFunction(0, -1, earlyMapBody),
	}
}

func earlyMapBody(pairs []cty.Value) (cty.Value, error) {
	members := map[string]cty.Value{}
	var keys []cty.Value
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if !pairs[0].IsKnown() {
			return pairs[0], nil
		}
		key, isText := textOf(pairs[0])
		if !isText || len(pairs) == 1 {
			return cty.NilVal, errors.New("it takes keys and values in turn")
		}
		members[key], keys = pairs[1], append(keys, pairs[0])
	}
	return cty.ObjectVal(members).WithSameMarks(keys...), nil
}
