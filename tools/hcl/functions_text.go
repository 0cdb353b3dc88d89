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
		"format":      withPrecheck(stdlib.FormatFunc, checkFormatSize(false)),
		"formatlist":  withPrecheck(stdlib.FormatListFunc, checkFormatSize(true)),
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
