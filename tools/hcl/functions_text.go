package main

// This file holds the functions on text.

import (
	"path"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func textFunctions() functionTable {
	threeStrings := []cty.Type{cty.String, cty.String, cty.String}
	return functionTable{
		"basename":    stringMapping(path.Base),
		"chomp":       stdlib.ChompFunc,
		"dirname":     stringMapping(path.Dir),
		"endswith":    stringPredicate(strings.HasSuffix),
		"format":      formatFunction(stdlib.FormatFunc, false),
		"formatlist":  formatFunction(stdlib.FormatListFunc, true),
		"indent":      withPrecheck(stdlib.IndentFunc, checkIndentSize),
		"join":        withPrecheck(stdlib.JoinFunc, checkJoinSize),
		"lower":       stdlib.LowerFunc,
		"regex":       stdlib.RegexFunc,
		"regexall":    withPrecheck(stdlib.RegexAllFunc, checkMatchCount),
		"replace":     typedFunction(threeStrings, cty.String, replaceBody),
		"split":       withPrecheck(stdlib.SplitFunc, checkSplitSize),
		"startswith":  stringPredicate(strings.HasPrefix),
		"strcontains": stringPredicate(strings.Contains),
		"strrev":      stdlib.ReverseFunc,
		"substr":      stdlib.SubstrFunc,
		"title":       stdlib.TitleFunc,
		"tobool":      conversionFunction(cty.Bool),
		"tostring":    conversionFunction(cty.String),
		"trim":        stdlib.TrimFunc,
		"trimprefix":  stdlib.TrimPrefixFunc,
		"trimspace":   stdlib.TrimSpaceFunc,
		"trimsuffix":  stdlib.TrimSuffixFunc,
		"upper":       stdlib.UpperFunc,
	}
}

func stringMapping(mapping func(string) string) function.Function {
	return stringFunction(func(text string) (string, error) { return mapping(text), nil })
}

func stringPredicate(holds func(text, part string) bool) function.Function {
	return typedFunction([]cty.Type{cty.String, cty.String}, cty.Bool,
		func(args []cty.Value) (cty.Value, error) {
			return cty.BoolVal(holds(args[0].AsString(), args[1].AsString())), nil
		})
}

// formatFunction gives each bare null a type, because cty takes it for an unknown value otherwise.
func formatFunction(f function.Function, byRows bool) function.Function {
	checked := withPrecheck(f, checkFormatSize(byRows))
	return reopened(f, func(args []cty.Value) (cty.Value, error) {
		typed := append([]cty.Value(nil), args...)
		for i, arg := range args {
			if arg.IsNull() {
				typed[i] = cty.NullVal(cty.String)
			}
		}
		return callConverted(checked, typed)
	})
}

func replaceBody(args []cty.Value) (cty.Value, error) {
	text, search, with := args[0].AsString(), args[1].AsString(), args[2].AsString()
	if len(search) < 2 || search[0] != '/' || search[len(search)-1] != '/' {
		if len(text)+strings.Count(text, search)*(len(with)-len(search)) > functionTextLimit {
			return cty.NilVal, errTooMuchText
		}
		return cty.StringVal(strings.ReplaceAll(text, search, with)), nil
	}
	pattern, err := regexp.Compile(search[1 : len(search)-1])
	if err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	matches, err := boundedMatches(pattern, text)
	if err != nil {
		return cty.NilVal, err
	}
	// Each reference to a group can repeat at most the whole match.
	references, size := strings.Count(with, "$"), len(text)
	for _, match := range matches {
		if size += len(with) + (references-1)*(match[1]-match[0]); size > 2*functionTextLimit {
			return cty.NilVal, errTooMuchText
		}
	}
	return cty.StringVal(pattern.ReplaceAllString(text, with)), nil
}
