package main

// This file holds the functions that only pick or rearrange values. They leave a mark on the
// element that carries it, so that one marked or unknown element does not spoil its neighbours.

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"github.com/zclconf/go-cty/cty/gocty"
)

func pickingFunctions() functionTable {
	return functionTable{
		"chunklist":    withInnerMarks(stdlib.ChunklistFunc),
		"coalesce":     openFunction(1, -1, coalesceBody),
		"coalescelist": openFunction(1, -1, coalesceListBody),
		"concat":       withInnerMarks(stdlib.ConcatFunc),
		"element":      openFunction(2, 2, withOuterMarks(2, elementBody)),
		"flatten":      openFunction(1, 1, withOuterMarks(1, flattenBody)),
		"keys":         withInnerMarks(stdlib.KeysFunc),
		"length":       openFunction(1, 1, lengthBody),
		"lookup":       openFunction(2, 3, withOuterMarks(2, lookupBody)),
		"merge":        openFunction(0, -1, mergeBody),
		"one":          openFunction(1, 1, withOuterMarks(1, oneBody)),
		"reverse":      withInnerMarks(stdlib.ReverseListFunc),
		"slice":        withInnerMarks(stdlib.SliceFunc),
		"tolist":       collectionConversion(cty.List(cty.DynamicPseudoType)),
		"tomap":        collectionConversion(cty.Map(cty.DynamicPseudoType)),
		"values":       withInnerMarks(stdlib.ValuesFunc),
		"zipmap":       withInnerMarks(stdlib.ZipmapFunc),
	}
}

// withInnerMarks adapts a function of cty's that already keeps marks on elements. An unknown
// result has no elements to carry marks, so it takes them all.
func withInnerMarks(f function.Function) function.Function {
	return reopened(f, func(args []cty.Value) (cty.Value, error) {
		bare := make([]cty.Value, len(args))
		for i, arg := range args {
			bare[i], _ = arg.Unmark()
		}
		result, err := callConverted(f, bare)
		if err != nil {
			return cty.NilVal, err
		}
		if !result.IsKnown() {
			return result.WithMarks(marksWithin(args...)), nil
		}
		return result.WithSameMarks(args...), nil
	})
}

// withOuterMarks gives the body its first count arguments known, not null and unmarked at the top
// level, and moves their marks to the result.
func withOuterMarks(count int, body functionBody) functionBody {
	return func(args []cty.Value) (cty.Value, error) {
		bare := append([]cty.Value(nil), args...)
		for i, arg := range args[:count] {
			if arg.IsNull() {
				return cty.NilVal, function.NewArgErrorf(i, "argument must not be null")
			}
			if !arg.IsKnown() {
				return cty.DynamicVal.WithMarks(marksWithin(args...)), nil
			}
			bare[i], _ = arg.Unmark()
		}
		result, err := body(bare)
		if err != nil {
			return cty.NilVal, err
		}
		return result.WithSameMarks(args[:count]...), nil
	}
}

func lengthBody(args []cty.Value) (cty.Value, error) {
	value, marks := args[0].Unmark()
	switch kind := value.Type(); {
	case value.IsNull():
		return cty.NilVal, function.NewArgErrorf(0, "argument must not be null")
	case kind == cty.DynamicPseudoType:
		return cty.UnknownVal(cty.Number).WithMarks(marks), nil
	case kind == cty.String:
		count, err := stdlib.Strlen(value)
		if err != nil {
			return cty.NilVal, err
		}
		return count.WithMarks(marks), nil
	case kind.IsObjectType():
		return cty.NumberIntVal(int64(len(kind.AttributeTypes()))).WithMarks(marks), nil
	case isSequenceType(kind) || kind.IsMapType():
		return value.Length().WithMarks(marks), nil
	}
	return cty.NilVal, function.NewArgErrorf(0, "a string or a collection is required")
}

func lookupBody(args []cty.Value) (cty.Value, error) {
	from, kind := args[0], args[0].Type()
	key, err := convert.Convert(args[1], cty.String)
	if err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	var fallback cty.Value
	if len(args) == 3 {
		fallback = args[2]
	}
	switch {
	case kind.IsObjectType():
		if kind.HasAttribute(key.AsString()) {
			return from.GetAttr(key.AsString()), nil
		}
	case kind.IsMapType():
		if len(args) == 3 {
			if fallback, err = convertKeepingMarks(fallback, kind.ElementType()); err != nil {
				return cty.NilVal, function.NewArgErrorf(2,
					"the default must have the type of the map's elements")
			}
		}
		if from.HasIndex(key).True() {
			return from.Index(key), nil
		}
	default:
		return cty.NilVal, function.NewArgErrorf(0, "a map or an object is required")
	}
	if len(args) < 3 {
		return cty.NilVal, fmt.Errorf("there is no key %q and no default", key.AsString())
	}
	return fallback, nil
}

// mergeBody gives a map if all the arguments are maps of one type. cty's own panics on some nulls.
func mergeBody(args []cty.Value) (cty.Value, error) {
	merged, isMap := map[string]cty.Value{}, len(args) > 0
	for i, arg := range args {
		if !arg.IsKnown() {
			return cty.DynamicVal.WithMarks(marksWithin(args...)), nil
		}
		// OpenTofu stops checking at a null without a type, so some modules pass [] after one.
		if !arg.IsNull() && !isMapping(arg) && (!isSequence(arg) || lengthOf(arg) > 0) {
			return cty.NilVal, function.NewArgErrorf(i, "a map or an object is required")
		}
		isMap = isMap && arg.Type().IsMapType() && arg.Type().Equals(args[0].Type())
		bare, _ := arg.Unmark()
		for name, member := range membersOf(bare) {
			merged[name] = member
		}
	}
	switch {
	case !isMap:
		return cty.ObjectVal(merged).WithSameMarks(args...), nil
	case len(merged) == 0:
		return cty.MapValEmpty(args[0].Type().ElementType()).WithSameMarks(args...), nil
	}
	return cty.MapVal(merged).WithSameMarks(args...), nil
}

// elementBody counts a negative index from the end, which this version of cty refuses to do.
func elementBody(args []cty.Value) (cty.Value, error) {
	if kind := args[0].Type(); !kind.IsListType() && !kind.IsTupleType() {
		return cty.NilVal, function.NewArgErrorf(0, "a list or a tuple is required")
	}
	count := args[0].LengthInt()
	if count == 0 {
		return cty.NilVal, function.NewArgErrorf(0, "the list must not be empty")
	}
	var index int
	number, err := convert.Convert(args[1], cty.Number)
	if err == nil {
		err = gocty.FromCtyValue(number, &index)
	}
	if err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	return args[0].Index(cty.NumberIntVal(int64((index%count + count) % count))), nil
}

func oneBody(args []cty.Value) (cty.Value, error) {
	switch from := args[0]; {
	case !isSequenceType(from.Type()):
	case !from.Length().IsKnown():
		// Unknown members of a set may turn out to be the same one.
		return cty.UnknownVal(from.Type().ElementType()), nil
	case from.LengthInt() == 1:
		return from.AsValueSlice()[0], nil
	case from.LengthInt() == 0 && from.Type().IsTupleType():
		return cty.NullVal(cty.DynamicPseudoType), nil
	case from.LengthInt() == 0:
		return cty.NullVal(from.Type().ElementType()), nil
	}
	return cty.NilVal, function.NewArgErrorf(0,
		"a list, set or tuple of at most one element is required")
}

// flattenBody puts the marks of the dissolved lists on the whole result, because their lengths
// decide where every later element lands.
func flattenBody(args []cty.Value) (cty.Value, error) {
	if !isSequenceType(args[0].Type()) {
		return cty.NilVal, function.NewArgErrorf(0, "a list, set or tuple is required")
	}
	var leaves, lists []cty.Value
	var dissolve func(cty.Value) bool
	dissolve = func(value cty.Value) (known bool) {
		bare, _ := value.Unmark()
		if bare.IsNull() || !isSequenceType(bare.Type()) && bare.Type() != cty.DynamicPseudoType {
			leaves = append(leaves, value)
			return true
		}
		if !bare.IsKnown() || !bare.Length().IsKnown() {
			return false
		}
		lists = append(lists, value)
		for _, item := range bare.AsValueSlice() {
			if !dissolve(item) {
				return false
			}
		}
		return true
	}
	if !dissolve(args[0]) {
		return cty.DynamicVal.WithMarks(marksWithin(args...)), nil
	}
	return cty.TupleVal(leaves).WithSameMarks(lists...), nil
}

// coalesceBody marks its choice like the arguments it skipped, because they decided it.
func coalesceBody(args []cty.Value) (cty.Value, error) {
	kinds := make([]cty.Type, len(args))
	for i, arg := range args {
		kinds[i] = arg.Type()
	}
	common, _ := convert.UnifyUnsafe(kinds)
	if common == cty.NilType {
		if cty.TupleVal(args).IsWhollyKnown() {
			return cty.NilVal, errors.New("all arguments must have the same type")
		}
		common = cty.DynamicPseudoType
	}
	for i, arg := range args {
		if !arg.IsKnown() {
			return cty.UnknownVal(common).WithMarks(marksWithin(args...)), nil
		}
		// OpenTofu skips an empty string only if the common type is string.
		bare, _ := arg.Unmark()
		if bare.IsNull() || common == cty.String && bare.RawEquals(cty.StringVal("")) {
			continue
		}
		chosen, err := convertKeepingMarks(arg, common)
		if err != nil {
			return cty.NilVal, function.NewArgError(i, err)
		}
		return chosen.WithSameMarks(args[:i]...), nil
	}
	return cty.NilVal, errors.New("every argument is null or an empty string")
}

func coalesceListBody(args []cty.Value) (cty.Value, error) {
	for i, arg := range args {
		if kind := arg.Type(); arg.IsKnown() && !kind.IsListType() && !kind.IsTupleType() {
			return cty.NilVal, function.NewArgErrorf(i, "a list or a tuple is required")
		}
	}
	for i, arg := range args {
		if !arg.IsKnown() {
			return cty.DynamicVal.WithMarks(marksWithin(args...)), nil
		}
		if bare, _ := arg.Unmark(); !bare.IsNull() && bare.LengthInt() > 0 {
			return arg.WithSameMarks(args[:i]...), nil
		}
	}
	return cty.NilVal, errors.New("every argument is null or empty")
}

// collectionConversion makes tolist or tomap. While some elements have no type yet, cty may find
// no common one. The tuple or object then stays as it is, which keeps its known elements usable.
func collectionConversion(to cty.Type) function.Function {
	return openFunction(1, 1, func(args []cty.Value) (cty.Value, error) {
		converted, err := convertKeepingMarks(args[0], to)
		if err == nil {
			return converted, nil
		}
		if awaitsElementTypes(args[0], to) {
			return args[0], nil
		}
		return cty.NilVal, function.NewArgError(0, err)
	})
}
