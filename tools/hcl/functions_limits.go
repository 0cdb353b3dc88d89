package main

// This file bounds the values that functions take and make, so that a short expression cannot use
// up the memory.

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

const (
	functionElementLimit = 1_000_000
	functionTextLimit    = 16 << 20
	functionDepthLimit   = 1000
	// The time to write a number in decimal grows with the square of its exponent, and cty does
	// so even to compare numbers. This is about 1e10000 as a power of two.
	functionExponentLimit = 33_220
)

var (
	errTooManyElements = errors.New("too large: more than 1,000,000 elements")
	errTooMuchText     = errors.New("too large: more than 16 MB of text")
	errNestedTooDeeply = errors.New("too large: more than 1,000 levels of nesting")
	errHugeExponent    = errors.New("too large: a number has an exponent beyond 10,000")
)

// valueSize counts in floating point so that estimates cannot overflow.
type valueSize struct{ elements, text float64 }

func (size valueSize) check() error {
	if size.elements > functionElementLimit {
		return errTooManyElements
	}
	if size.text > functionTextLimit {
		return errTooMuchText
	}
	return nil
}

// add stops at the first excess, because a value that shares its parts can be far too large to
// walk.
func (size *valueSize) add(value cty.Value, depth int) error {
	value, _ = value.Unmark()
	switch {
	case depth > functionDepthLimit:
		return errNestedTooDeeply
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		size.text += float64(len(value.AsString()))
	case value.Type() == cty.Number:
		exponent := math.Abs(float64(value.AsBigFloat().MantExp(nil)))
		if exponent > functionExponentLimit {
			return errHugeExponent
		}
		size.text += exponent * math.Ln2 / math.Ln10
	case value.CanIterateElements():
		keyed := !isSequenceType(value.Type())
		for items := value.ElementIterator(); items.Next(); {
			key, item := items.Element()
			size.elements++
			if keyed {
				size.text += float64(len(key.AsString()))
			}
			if err := size.add(item, depth+1); err != nil {
				return err
			}
		}
	}
	return size.check()
}

func checkValueSize(values ...cty.Value) error {
	var size valueSize
	for _, value := range values {
		if err := size.add(value, 0); err != nil {
			return err
		}
	}
	return nil
}

// sizeOfArgument measures a value that has already passed checkValueSize.
func sizeOfArgument(value cty.Value) (size valueSize) {
	_ = size.add(value, 0)
	return size
}

// withPrecheck refuses a call before f does the work. The check sees arguments that are known at
// the top level, of the declared types, and null only where f allows it.
func withPrecheck(f function.Function, check func([]cty.Value) error) function.Function {
	return function.New(&function.Spec{
		Params: f.Params(), VarParam: f.VarParam(), Type: f.ReturnTypeForValues,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if err := check(args); err != nil {
				return cty.NilVal, err
			}
			return f.Call(args)
		},
	})
}

func checkProductSize(args []cty.Value) error {
	rows, row := 1.0, valueSize{elements: 1}
	for _, arg := range args {
		if !isSequence(arg) || arg.LengthInt() == 0 {
			return nil
		}
		count, size := float64(arg.LengthInt()), sizeOfArgument(arg)
		rows *= count
		row.elements += size.elements / count
		row.text += size.text / count
	}
	return valueSize{rows * row.elements, rows * row.text}.check()
}

func checkJoinSize(args []cty.Value) error {
	size := sizeOfArgument(cty.TupleVal(args[1:]))
	gaps := size.elements - float64(len(args))
	return valueSize{text: size.text + gaps*float64(len(args[0].AsString()))}.check()
}

func checkSplitSize(args []cty.Value) error {
	return valueSize{elements: float64(strings.Count(args[1].AsString(), args[0].AsString()))}.check()
}

func checkIndentSize(args []cty.Value) error {
	spaces, _ := args[0].AsBigFloat().Float64()
	if spaces < 0 {
		return function.NewArgErrorf(0, "the number of spaces must not be negative")
	}
	// The padding is built once even if there is no line to put it on.
	lines := math.Max(1, float64(strings.Count(args[1].AsString(), "\n")))
	return valueSize{text: spaces * lines}.check()
}

// boundedMatches finds every match with its groups, unless there are too many to hold.
func boundedMatches(pattern *regexp.Regexp, text string) ([][]int, error) {
	most := functionElementLimit / (1 + pattern.NumSubexp())
	matches := pattern.FindAllStringSubmatchIndex(text, most+1)
	if len(matches) > most {
		return nil, errTooManyElements
	}
	return matches, nil
}

func checkMatchCount(args []cty.Value) error {
	pattern, err := regexp.Compile(args[0].AsString())
	if err == nil {
		_, err = boundedMatches(pattern, args[1].AsString())
	}
	return err
}

func checkDigitCount(args []cty.Value) error {
	if sizeOfArgument(args[0]).text > functionExponentLimit {
		return errHugeExponent
	}
	return nil
}

// The groups are the width, the precision, the argument's index and the verb.
var formatVerbPattern = regexp.MustCompile(`%[-+# 0]*(\d*)(?:\.(\d*))?(?:\[(\d+)\])?([a-zA-Z%])`)

// checkFormatSize estimates the output of format, or of formatlist if it is to go by rows.
func checkFormatSize(byRows bool) func([]cty.Value) error {
	return func(args []cty.Value) error {
		rows := 1.0
		for _, arg := range args[1:] {
			if byRows && isSequence(arg) {
				rows = float64(arg.LengthInt())
			}
		}
		total := valueSize{text: rows * float64(len(args[0].AsString()))}
		next := 1
		for _, verb := range formatVerbPattern.FindAllStringSubmatch(args[0].AsString(), -1) {
			if verb[4] == "%" {
				continue
			}
			if verb[3] != "" {
				next, _ = strconv.Atoi(verb[3])
			}
			if next < 1 || next >= len(args) {
				// The function itself stops here, with a better message.
				break
			}
			items, repeats := args[next:next+1], rows
			if byRows && isSequence(args[next]) {
				items, repeats = args[next].AsValueSlice(), 1
			}
			next++
			numeric := !strings.Contains("vtsq", verb[4])
			width, _ := strconv.ParseFloat(verb[1], 64)
			if precision, _ := strconv.ParseFloat(verb[2], 64); numeric {
				width += precision
			}
			total.text += rows * width
			for _, item := range items {
				if number, err := convertKeepingMarks(item, cty.Number); numeric && err == nil {
					item = number
				}
				var size valueSize
				if err := size.add(item, 0); err != nil {
					return err
				}
				total.text += repeats * (1 + size.text + size.elements)
			}
			if err := total.check(); err != nil {
				return err
			}
		}
		return total.check()
	}
}

// checkJSONShape looks at the text first, because the decoder recurses without a bound.
func checkJSONShape(text string) error {
	depth, commas, quoted := 0, 0.0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == ',':
			commas++
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			if depth++; depth > functionDepthLimit {
				return errNestedTooDeeply
			}
		}
	}
	return valueSize{elements: commas}.check()
}

var (
	yamlCompactNesting = regexp.MustCompile(`(?:[-?:] +)+`)
	yamlHugeNumberKey  = regexp.MustCompile(
		`(?m)(?:^|[\s{,])[-+]?[\d._]+[eE][-+]?0*[1-9]\d{4,}\s*:`)
)

// checkYAMLShape looks for what would be costly during decoding: nesting, merges, which copy a
// mapping each, and numbers as keys, which are written out. The library does not export its
// scanner, so this goes by the characters and does not know about quotes or comments.
func checkYAMLShape(text string) error {
	depth, entries := 0, 0.0
	for _, c := range []byte(text) {
		switch c {
		case '[', '{':
			if depth++; depth > functionDepthLimit {
				return errNestedTooDeeply
			}
		case ']', '}':
			if depth > 0 {
				depth--
			}
		case ':', ',', '?':
			entries++
		}
	}
	for _, run := range yamlCompactNesting.FindAllString(text, functionElementLimit) {
		if len(run) > functionDepthLimit && len(strings.Fields(run)) > functionDepthLimit {
			return errNestedTooDeeply
		}
	}
	if yamlHugeNumberKey.MatchString(text) {
		return errHugeExponent
	}
	// The estimate has each merge copy the whole document, so it is given some slack.
	return valueSize{elements: entries * float64(strings.Count(text, "<<:")) / 5}.check()
}
