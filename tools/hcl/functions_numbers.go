package main

// This file holds the functions on numbers.

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func numberFunctions() functionTable {
	return functionTable{
		"abs":      stdlib.AbsoluteFunc,
		"ceil":     stdlib.CeilFunc,
		"floor":    stdlib.FloorFunc,
		"log":      stdlib.LogFunc,
		"max":      stdlib.MaxFunc,
		"min":      stdlib.MinFunc,
		"parseint": withPrecheck(stdlib.ParseIntFunc, checkDigitCount),
		"pow":      stdlib.PowFunc,
		"signum":   stdlib.SignumFunc,
		"sum":      typedFunction([]cty.Type{cty.DynamicPseudoType}, cty.Number, sumBody),
		"tonumber": conversionFunction(cty.Number),
	}
}

func sumBody(args []cty.Value) (cty.Value, error) {
	if !isSequence(args[0]) || args[0].LengthInt() == 0 {
		return cty.NilVal, function.NewArgErrorf(0, "a list of at least one number is required")
	}
	total := cty.Zero
	for _, item := range args[0].AsValueSlice() {
		number, err := convert.Convert(item, cty.Number)
		if err != nil || number.IsNull() {
			return cty.NilVal, function.NewArgErrorf(0, "every element must be a number")
		}
		if err := checkValueSize(number); err != nil {
			return cty.NilVal, err
		}
		total = total.Add(number)
	}
	return total, nil
}
