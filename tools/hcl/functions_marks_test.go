package main

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

const tracerMark = "tracer"

// forEachStoredCall visits the outermost call of each stored case that succeeds.
func forEachStoredCall(t *testing.T, visit func(text, name string, args []cty.Value)) {
	context := &hcl.EvalContext{Functions: pureFunctions()}
	for _, c := range storedFunctionCases(t) {
		parsed, _ := hclsyntax.ParseExpression([]byte(c.expression), "case", hcl.InitialPos)
		call, isCall := parsed.(*hclsyntax.FunctionCallExpr)
		fails := c.expected == "error" || knownFunctionDifferences[c.expression] == "error"
		if !isCall || context.Functions[call.Name] == (function.Function{}) || call.ExpandFinal || fails {
			continue
		}
		args := make([]cty.Value, len(call.Args))
		for i, arg := range call.Args {
			args[i], _ = arg.Value(context)
		}
		visit(c.expression, call.Name, args)
	}
}

func withArgument(args []cty.Value, i int, value cty.Value) []cty.Value {
	changed := append([]cty.Value(nil), args...)
	changed[i] = value
	return changed
}

// mayIgnoreArgument says whether a function can return without looking at an argument.
func mayIgnoreArgument(name string, i int) bool {
	return strings.HasPrefix(name, "coalesce") && i > 0 || name == "lookup" && i == 2
}

func TestMarksReachTheResultWithoutChangingIt(t *testing.T) {
	functions := pureFunctions()
	markAll := func(_ cty.Path, value cty.Value) (cty.Value, error) {
		return value.Mark(tracerMark), nil
	}
	forEachStoredCall(t, func(text, name string, args []cty.Value) {
		expected, err := functions[name].Call(args)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			return
		}
		expected, _ = expected.UnmarkDeep()
		for i, arg := range args {
			throughout, _ := cty.Transform(arg, markAll)
			for _, marked := range []cty.Value{arg.Mark(tracerMark), throughout} {
				result, err := functions[name].Call(withArgument(args, i, marked))
				if err != nil {
					t.Errorf("%s with argument %d marked: %v", text, i, err)
					continue
				}
				bare, _ := result.UnmarkDeep()
				if !bare.RawEquals(expected) || !result.HasMark(tracerMark) && !mayIgnoreArgument(name, i) {
					t.Errorf("%s with argument %d marked is %#v", text, i, result)
				}
			}
		}
	})
}

func TestUnknownArgumentsKeepTheirMarks(t *testing.T) {
	functions := pureFunctions()
	forEachStoredCall(t, func(text, name string, args []cty.Value) {
		for i, arg := range args {
			for _, unknown := range []cty.Value{cty.DynamicVal, cty.UnknownVal(arg.Type())} {
				result, err := functions[name].Call(withArgument(args, i, unknown.Mark(tracerMark)))
				if err != nil || !result.HasMark(tracerMark) && !mayIgnoreArgument(name, i) {
					t.Errorf("%s with argument %d as %#v is %#v (%v)", text, i, unknown, result, err)
				}
			}
		}
	})
}

func TestMarksStayOnTheirElements(t *testing.T) {
	variables := map[string]cty.Value{
		"m":       cty.StringVal("m").Mark(tracerMark),
		"blank":   cty.StringVal("").Mark(tracerMark),
		"nothing": cty.NullVal(cty.String).Mark(tracerMark),
		"empty":   cty.EmptyTupleVal.Mark(tracerMark),
		"u":       cty.DynamicVal.Mark(tracerMark),
	}
	for _, text := range []string{
		`lookup({a = "a", b = m, c = u}, "a", u)`, `lookup(tomap({a = "a", b = m}), "a", m)`,
		`lookup({b = u}, "a", "a")`, `merge({a = "a"}, {b = m, c = u}).a`,
		`merge({a = u}, null, {a = "a"}).a`, `element([m, "a", u], 1)`, `coalesce("a", m, u)`,
		`coalesce(null, {a = "a", b = m, c = u}).a`, `coalescelist([], ["a", m, u], u)[0]`,
		`concat([m, u], ["a"])[2]`, `concat(tolist([m]), tolist(["a"]))[1]`,
		`flatten([[m, {b = u}], ["a"]])[2]`, `values({a = "a", b = m, c = u})[0]`,
		`keys({a = u})[0]`, `one([{a = "a", b = m, c = u}]).a`, `tomap({a = "a", b = m, c = u}).a`,
		`tomap({a = {a = "a"}, b = u}).a.a`, `tolist(["a", m, u, nothing])[0]`,
		`tolist([{a = "a"}, u])[0].a`, `slice([m, "a", u], 1, 3)[0]`, `reverse([m, u, "a"])[0]`,
		`zipmap(["a", "b", "c"], ["a", m, u]).a`, `chunklist(["a", m], 1)[0][0]`,
		`["a"][length([m, u]) - 2]`,
	} {
		value, err := evaluateWithFunctions(text, variables)
		if err != nil || !value.RawEquals(cty.StringVal("a")) {
			t.Errorf("%s is %#v, not a plain \"a\" (%v)", text, value, err)
		}
	}
	for _, text := range []string{
		`lookup({a = m}, "a")`, `lookup({}, "a", m)`, `lookup({a = u}, "a")`, `lookup({}, m, 1)`,
		`lookup(tomap({a = "a"}), "b", nothing)`, `merge({a = 1}, {a = m}).a`, `merge({a = 1}, u)`,
		`element([1, m], 1)`, `coalesce(blank, "a")`, `coalesce(nothing, "a")`, `coalesce("", m)`,
		`coalesce(u, "a")`, `coalescelist(empty, [1])`, `concat(empty, [1])`, `flatten([empty, 1])`,
		`flatten([u, 1])`, `flatten([[m]])[0]`, `values({a = m})[0]`, `one([m])`,
		`tolist([1, nothing])[1]`, `tomap({a = 1, b = nothing}).b`, `tolist([{a = m}])[0].a`,
		`toset([m])`, `slice([m], 0, 1)[0]`, `zipmap([m], [1])`, `zipmap([u], [1])`,
		`join(",", ["a", u])`, `format("%s%s", u, m)`, `jsonencode({a = [m]})`, `sum([1, u])`,
		`toset([{a = 1}, u])`, `distinct([[1], u])`, `chunklist([{a = 1}, u], 1)`,
		`contains([m], "a")`, `nonsensitive(sensitive(m))`, `issensitive(sensitive(m))`,
	} {
		value, err := evaluateWithFunctions(text, variables)
		if err != nil || !value.HasMark(tracerMark) || value.HasMark(sensitive) {
			t.Errorf("%s is %#v, which should have just the tracer mark (%v)", text, value, err)
		}
	}
}

func TestErrorsShowNeitherSecretsNorStacks(t *testing.T) {
	for text, unwanted := range map[string]string{
		`lookup({}, sensitive("hidden"))`:  "hidden",
		`cidrhost(sensitive("hidden"), 1)`: "hidden",
		`log(-1, 10)`:                      "goroutine",
		`sum([1 / 0, -1 / 0])`:             "goroutine",
	} {
		_, err := evaluateWithFunctions(text, nil)
		if err == nil || strings.Contains(err.Error(), unwanted) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
