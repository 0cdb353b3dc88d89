package main

// This file holds the functions on timestamps.

import (
	"regexp"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// The clock stands still so that the same files always give the same result.
const fixedTimestamp = "2025-01-01T00:00:00Z"

func timeFunctions() functionTable {
	return functionTable{
		"formatdate":    withPrecheck(stdlib.FormatDateFunc, checkTimestampAt(1)),
		"plantimestamp": constantFunction(fixedTimestamp),
		"timeadd":       withPrecheck(stdlib.TimeAddFunc, checkTimestampAt(0)),
		"timecmp":       typedFunction([]cty.Type{cty.String, cty.String}, cty.Number, timeCompareBody),
		"timestamp":     constantFunction(fixedTimestamp),
	}
}

func constantFunction(text string) function.Function {
	return typedFunction(nil, cty.String, func([]cty.Value) (cty.Value, error) {
		return cty.StringVal(text), nil
	})
}

// Go's parser also takes forms that RFC 3339 does not allow, such as an hour of one digit.
var timestampPattern = regexp.MustCompile(
	`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$`)

func timestampArgument(args []cty.Value, i int) (time.Time, error) {
	parsed, err := time.Parse(time.RFC3339, args[i].AsString())
	if err != nil || !timestampPattern.MatchString(args[i].AsString()) {
		return parsed, function.NewArgErrorf(i, "an RFC 3339 timestamp is required")
	}
	return parsed, nil
}

func checkTimestampAt(i int) func([]cty.Value) error {
	return func(args []cty.Value) error {
		_, err := timestampArgument(args, i)
		return err
	}
}

func timeCompareBody(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i := range args {
		var err error
		if times[i], err = timestampArgument(args, i); err != nil {
			return cty.NilVal, err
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
