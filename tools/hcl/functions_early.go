package main

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// earlyCollectionFunctions are list() and map(), which Terraform had up to version 0.14.
func earlyCollectionFunctions() (list, mapping function.Function) {
	variadic := func(body func([]cty.Value) (cty.Value, error)) function.Function {
		return function.New(&function.Spec{
			VarParam: &function.Parameter{Name: "values", Type: cty.DynamicPseudoType,
				AllowMarked: true, AllowNull: true, AllowUnknown: true, AllowDynamicType: true},
			Type: function.StaticReturnType(cty.DynamicPseudoType),
			Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return body(arguments) },
		})
	}
	list = variadic(func(elements []cty.Value) (cty.Value, error) { return cty.TupleVal(elements), nil })
	return list, variadic(func(pairs []cty.Value) (cty.Value, error) {
		members := map[string]cty.Value{}
		var marks []cty.ValueMarks
		for ; len(pairs) > 0; pairs = pairs[2:] {
			key, isText := textOf(pairs[0])
			if !isText || len(pairs) == 1 {
				return cty.NilVal, errors.New("it takes keys and values in turn")
			}
			members[key], marks = pairs[1], append(marks, outerMarks(pairs[0]))
		}
		return cty.ObjectVal(members).WithMarks(marks...), nil
	})
}
