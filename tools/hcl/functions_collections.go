package main

// This file holds the functions that compute something from the elements of a collection.

import (
	"errors"
	"sort"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func collectionFunctions() functionTable {
	anything := cty.DynamicPseudoType
	list, graph := cty.List(anything), cty.Map(cty.List(cty.String))
	return functionTable{
		"alltrue":         truthSearch(false),
		"anytrue":         truthSearch(true),
		"compact":         stdlib.CompactFunc,
		"contains":        stdlib.ContainsFunc,
		"distinct":        typedFunction([]cty.Type{list}, list, distinctBody),
		"index":           openFunction(2, 2, withOuterMarks(2, indexBody)),
		"matchkeys":       typedFunction([]cty.Type{list, list, list}, list, matchKeysBody),
		"range":           stdlib.RangeFunc,
		"setintersection": withPrecheck(stdlib.SetIntersectionFunc, checkSetsAreAlike),
		"setproduct":      withPrecheck(stdlib.SetProductFunc, checkProductSize),
		"setsubtract":     withPrecheck(stdlib.SetSubtractFunc, checkSetsAreAlike),
		"setunion":        withPrecheck(stdlib.SetUnionFunc, checkSetsAreAlike),
		"sort":            stdlib.SortFunc,
		"toset":           conversionFunction(cty.Set(anything)),
		"transpose":       typedFunction([]cty.Type{graph}, graph, transposeBody),
	}
}

// conversionFunction differs from cty's own in giving a bare null the wanted type.
func conversionFunction(to cty.Type) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: to, AllowNull: true, AllowDynamicType: true}},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0], nil },
	})
}

// truthSearch makes anytrue or alltrue, which one true or one false element settles.
func truthSearch(settling bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.List(cty.Bool)}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			answer := cty.BoolVal(!settling)
			for _, item := range args[0].AsValueSlice() {
				if !item.IsKnown() {
					answer = cty.UnknownVal(cty.Bool)
				} else if item.RawEquals(cty.True) == settling {
					return cty.BoolVal(settling), nil
				}
			}
			return answer, nil
		},
	})
}

func indexBody(args []cty.Value) (cty.Value, error) {
	if kind := args[0].Type(); !kind.IsListType() && !kind.IsTupleType() {
		return cty.NilVal, function.NewArgErrorf(0, "a list or a tuple is required")
	}
	for i, item := range args[0].AsValueSlice() {
		if same := item.Equals(args[1]); !same.IsKnown() {
			return cty.UnknownVal(cty.Number), nil
		} else if same.True() {
			return cty.NumberIntVal(int64(i)), nil
		}
	}
	return cty.NilVal, errors.New("the value is not in the list")
}

func listOrEmpty(items []cty.Value, element cty.Type) cty.Value {
	if len(items) == 0 {
		return cty.ListValEmpty(element)
	}
	return cty.ListVal(items)
}

// distinctBody uses a set, because cty's own function compares every pair.
func distinctBody(args []cty.Value) (cty.Value, error) {
	element := args[0].Type().ElementType()
	seen := cty.NewValueSet(element)
	var kept []cty.Value
	for _, item := range args[0].AsValueSlice() {
		if !seen.Has(item) {
			seen.Add(item)
			kept = append(kept, item)
		}
	}
	return listOrEmpty(kept, element), nil
}

func matchKeysBody(args []cty.Value) (cty.Value, error) {
	if args[0].LengthInt() != args[1].LengthInt() {
		return cty.NilVal, errors.New("there must be as many keys as values")
	}
	both, err := convert.Convert(cty.TupleVal(args[1:]), cty.List(cty.DynamicPseudoType))
	if err != nil {
		return cty.NilVal, errors.New("the keys and the search set must have the same type")
	}
	keys, search := both.AsValueSlice()[0], both.AsValueSlice()[1]
	wanted := cty.NewValueSet(search.Type().ElementType())
	for _, key := range search.AsValueSlice() {
		wanted.Add(key)
	}
	var kept []cty.Value
	values := args[0].AsValueSlice()
	for i, key := range keys.AsValueSlice() {
		if wanted.Has(key) {
			kept = append(kept, values[i])
		}
	}
	return listOrEmpty(kept, args[0].Type().ElementType()), nil
}

func transposeBody(args []cty.Value) (cty.Value, error) {
	owners := map[string][]string{}
	for key, list := range args[0].AsValueMap() {
		if list.IsNull() {
			return cty.NilVal, function.NewArgErrorf(0, "a list must not be null")
		}
		for _, item := range list.AsValueSlice() {
			if item.IsNull() {
				return cty.NilVal, function.NewArgErrorf(0, "a list must not contain null")
			}
			owners[item.AsString()] = append(owners[item.AsString()], key)
		}
	}
	if len(owners) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	lists := map[string]cty.Value{}
	for item, keys := range owners {
		sort.Strings(keys)
		values := make([]cty.Value, len(keys))
		for i, key := range keys {
			values[i] = cty.StringVal(key)
		}
		lists[item] = cty.ListVal(values)
	}
	return cty.MapVal(lists), nil
}

// checkSetsAreAlike refuses a set of nulls beside one of collections, on which cty panics.
func checkSetsAreAlike(sets []cty.Value) error {
	hasUntyped, hasCollections := false, false
	for _, set := range sets {
		if element := set.Type().ElementType(); element == cty.DynamicPseudoType {
			hasUntyped = hasUntyped || lengthOf(set) > 0
		} else if !element.IsPrimitiveType() {
			hasCollections = true
		}
	}
	if hasUntyped && hasCollections {
		return errors.New("the sets must have elements of one type")
	}
	return nil
}
