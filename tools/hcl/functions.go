package main

// This file gathers Terraform's built-in functions and holds what they all share: the handling
// of marks, of unknown values and of errors.

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

type functionTable = map[string]function.Function

// functionBody is the work of a function, without its signature.
type functionBody = func(args []cty.Value) (cty.Value, error)

// pureFunctions returns every built-in function that needs neither files nor unevaluated
// expressions.
func pureFunctions() map[string]function.Function {
	all := functionTable{}
	for _, group := range []functionTable{
		numberFunctions(), textFunctions(), collectionFunctions(), encodingFunctions(),
		cryptoFunctions(), networkFunctions(), timeFunctions(),
	} {
		for name, f := range group {
			all[name] = withAllMarks(f)
		}
	}
	for _, group := range []functionTable{pickingFunctions(), markFunctions()} {
		for name, f := range group {
			all[name] = f
		}
	}
	return all
}

// openFunction makes a function whose body sees its arguments as they were written. Left to
// itself, cty forgets marks when an argument is unknown, and HCL turns a number of any size into
// text before a limit can be checked. A negative most allows any number of arguments.
func openFunction(least, most int, body functionBody) function.Function {
	open := function.Parameter{
		Name: "value", Type: cty.DynamicPseudoType,
		AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
	}
	spec := &function.Spec{Type: function.StaticReturnType(cty.DynamicPseudoType)}
	for i := 0; i < least; i++ {
		open.Name = fmt.Sprintf("argument %d", i+1)
		spec.Params = append(spec.Params, open)
	}
	if most != least {
		open.Name = "further arguments"
		spec.VarParam = &open
	}
	spec.Impl = func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if most >= 0 && len(args) > most {
			return cty.NilVal, fmt.Errorf("at most %d arguments are allowed", most)
		}
		if err := checkValueSize(args...); err != nil {
			return cty.NilVal, err
		}
		result, err := body(args)
		if err != nil {
			return cty.NilVal, presentableError(err, args)
		}
		return result, checkValueSize(result)
	}
	return function.New(spec)
}

// presentableError keeps sensitive arguments and Go stack traces out of a message.
func presentableError(err error, args []cty.Value) error {
	var panicked function.PanicError
	if errors.As(err, &panicked) {
		notePanic(panicked.Value, panicked.Stack)
		err = fmt.Errorf("the arguments are not valid: %v", panicked.Value)
	}
	if provenanceOf(args...).isSecret {
		return errors.New("the reason is not shown, because an argument is sensitive")
	}
	return err
}

// reopened gives a body the same number of parameters as f.
func reopened(f function.Function, body functionBody) function.Function {
	count := len(f.Params())
	if f.VarParam() != nil {
		return openFunction(count, -1, body)
	}
	return openFunction(count, count, body)
}

// withAllMarks hides every mark from f and puts them all on its result.
func withAllMarks(f function.Function) function.Function {
	return reopened(f, func(args []cty.Value) (cty.Value, error) {
		bare := make([]cty.Value, len(args))
		marks := make([]cty.ValueMarks, len(args))
		for i, arg := range args {
			bare[i], marks[i] = arg.UnmarkDeep()
		}
		result, err := callConverted(f, bare)
		if err != nil {
			return cty.NilVal, err
		}
		return result.WithMarks(marks...), nil
	})
}

// callConverted converts the arguments to the types that f declares, as HCL would, and calls it.
func callConverted(f function.Function, args []cty.Value) (cty.Value, error) {
	params := f.Params()
	converted := make([]cty.Value, len(args))
	for i, arg := range args {
		param := f.VarParam()
		if i < len(params) {
			param = &params[i]
		}
		var err error
		if converted[i], err = convertKeepingMarks(arg, param.Type); err != nil {
			if !param.Type.HasDynamicTypes() || !awaitsElementTypes(arg, param.Type) {
				return cty.NilVal, function.NewArgError(i, err)
			}
			converted[i] = cty.UnknownVal(param.Type)
		}
		// A short text can spell a huge number.
		if param.Type == cty.Number {
			if err := checkValueSize(converted[i]); err != nil {
				return cty.NilVal, function.NewArgError(i, err)
			}
		}
	}
	return f.Call(converted)
}

// awaitsElementTypes says whether a tuple or an object has the right shape for a collection, but
// unknown elements without a type, for which cty may find no common type with the others.
func awaitsElementTypes(value cty.Value, to cty.Type) bool {
	kind := value.Type()
	alike := isSequenceType(to) && kind.IsTupleType() || to.IsMapType() && kind.IsObjectType()
	return alike && kind.HasDynamicTypes() && !value.IsWhollyKnown()
}

// convertKeepingMarks converts a value and leaves each mark where it was, which cty does not do
// for nulls inside collections.
func convertKeepingMarks(value cty.Value, to cty.Type) (cty.Value, error) {
	if to == cty.DynamicPseudoType || value.Type().Equals(to) {
		return value, nil
	}
	bare, marks := value.UnmarkDeep()
	if to.IsCollectionType() && to.IsMapType() == isMapping(bare) {
		bare, _ = uniform(bare)
	}
	converted, err := convert.Convert(bare, to)
	if err != nil || len(marks) == 0 {
		return converted, err
	}
	return copyMarksOnto(converted, value), nil
}

// copyMarksOnto marks each part of a converted value like the same part of its original.
func copyMarksOnto(converted, original cty.Value) cty.Value {
	inner, marks := original.Unmark()
	kind := converted.Type()
	if !converted.IsKnown() || converted.IsNull() || !converted.CanIterateElements() ||
		kind.IsSetType() || inner.Type().IsSetType() || converted.LengthInt() == 0 {
		return converted.WithMarks(marksWithin(original))
	}
	if isSequenceType(kind) {
		items, originals := converted.AsValueSlice(), inner.AsValueSlice()
		for i := range items {
			items[i] = copyMarksOnto(items[i], originals[i])
		}
		if kind.IsListType() {
			return cty.ListVal(items).WithMarks(marks)
		}
		return cty.TupleVal(items).WithMarks(marks)
	}
	items, originals := converted.AsValueMap(), inner.AsValueMap()
	for key := range items {
		if from, found := originals[key]; found {
			items[key] = copyMarksOnto(items[key], from)
		}
	}
	if kind.IsMapType() {
		return cty.MapVal(items).WithMarks(marks)
	}
	return cty.ObjectVal(items).WithMarks(marks)
}

func isSequenceType(t cty.Type) bool {
	return t.IsListType() || t.IsTupleType() || t.IsSetType()
}

// typedFunction makes a function whose body sees only wholly known arguments that are not null.
func typedFunction(params []cty.Type, result cty.Type, body functionBody) function.Function {
	spec := &function.Spec{Type: function.StaticReturnType(result)}
	for _, t := range params {
		spec.Params = append(spec.Params, function.Parameter{Type: t})
	}
	spec.Impl = func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if !cty.TupleVal(args).IsWhollyKnown() {
			return cty.UnknownVal(result), nil
		}
		return body(args)
	}
	return function.New(spec)
}

// stringFunction makes a function from one string to another.
func stringFunction(body func(string) (string, error)) function.Function {
	return typedFunction([]cty.Type{cty.String}, cty.String,
		func(args []cty.Value) (cty.Value, error) {
			text, err := body(args[0].AsString())
			return cty.StringVal(text), err
		})
}

// markFunctions returns the functions that are about marks themselves.
func markFunctions() functionTable {
	unary := func(body func(cty.Value) cty.Value) function.Function {
		return openFunction(1, 1, func(args []cty.Value) (cty.Value, error) {
			return body(args[0]), nil
		})
	}
	reveal := func(value cty.Value) cty.Value {
		bare, marks := value.Unmark()
		delete(marks, sensitive)
		return bare.WithMarks(marks)
	}
	return functionTable{
		"sensitive":    unary(func(value cty.Value) cty.Value { return value.Mark(sensitive) }),
		"nonsensitive": unary(reveal),
		"issensitive": unary(func(value cty.Value) cty.Value {
			answer := cty.BoolVal(value.HasMark(sensitive))
			if answer.False() && !value.IsKnown() {
				answer = cty.UnknownVal(cty.Bool)
			}
			return reveal(answer.WithSameMarks(value))
		}),
		// No value is ephemeral here, so there is nothing to replace.
		"ephemeralasnull": unary(func(value cty.Value) cty.Value { return value }),
	}
}
