package main

// This file holds the functions on timestamps.

import (
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// The clock stands still so that the same files always give the same result.
const fixedTimestamp = "2025-01-01T00:00:00Z"

func timeFunctions() functionTable {
	return functionTable{
		"formatdate":    stdlib.FormatDateFunc,
		"plantimestamp": constantFunction(fixedTimestamp),
		"timeadd":       stdlib.TimeAddFunc,
		"timecmp":       typedFunction([]cty.Type{cty.String, cty.String}, cty.Number, timeCompareBody),
		"timestamp":     constantFunction(fixedTimestamp),
	}
}

func constantFunction(text string) function.Function {
	return typedFunction(nil, cty.String, func([]cty.Value) (cty.Value, error) {
		return cty.StringVal(text), nil
	})
}

func timeCompareBody(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i, arg := range args {
		var err error
		if times[i], err = time.Parse(time.RFC3339, arg.AsString()); err != nil {
			return cty.NilVal, function.NewArgErrorf(i, "an RFC 3339 timestamp is required")
		}
	}
	switch {
	case times[0].Before(times[1]):
		return cty.NumberIntVal(-1), nil
	case times[0].After(times[1]):
		return cty.NumberIntVal(1), nil
	}
	return cty.Zero, nil
}
