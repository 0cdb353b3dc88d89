package main

// `for` expressions and splats.

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// forValue differs from HCL's in that it stops at the first fault, keeps its mark, and counts the turns.
func forValue(node *hclsyntax.ForExpr) valueFunction {
	return func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		e := s.evaluator
		collection, problems := node.CollExpr.Value(context)
		if problems.HasErrors() || !collection.IsKnown() {
			return cty.DynamicVal.WithSameMarks(collection), problems
		}
		if !isCollection(collection) {
			return cty.DynamicVal, errorAt(node.CollExpr.Range(), "`for` needs a list, a set or a map")
		}
		isSecret := collection.HasMark(sensitive)
		if reader := e.current; isSecret {
			reader.secretLoops++
			defer func() { reader.secretLoops-- }()
		}
		collection, marks := e.withoutHandle(collection).Unmark()
		result := loopResult{node: node, groups: map[string][]cty.Value{}, marks: []cty.ValueMarks{marks}}
		for each := collection.ElementIterator(); each.Next(); {
			e.budget.spend(stepsPerTurn, placeOf(node.Range()))
			key, value := each.Element()
			variables := map[string]cty.Value{node.KeyVar: key}
			variables[node.ValVar] = value
			failed, problems := result.add(withVariables(context, variables))
			if problems.HasErrors() || !failed.IsKnown() {
				return cty.DynamicVal.WithSameMarks(failed), problems
			}
		}
		return result.value(), nil
	}
}

type loopResult struct {
	node *hclsyntax.ForExpr
	// Without a key, all the values are under "".
	groups map[string][]cty.Value
	marks  []cty.ValueMarks
}

// add takes one turn. It returns an unknown value if the condition or the key is one.
func (r *loopResult) add(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if r.node.CondExpr != nil {
		truth, marks, problems := truthOf(r.node.CondExpr, context)
		if r.marks = append(r.marks, marks); !truth.IsKnown() || truth.False() {
			return truth.WithMarks(marks), problems
		}
	}
	name := ""
	if r.node.KeyExpr != nil {
		key, problems := r.node.KeyExpr.Value(context)
		if problems.HasErrors() || !key.IsKnown() {
			return key, problems
		}
		key, marks := key.Unmark()
		key, err := convert.Convert(key, cty.String)
		if err != nil || key.IsNull() {
			return null, errorAt(r.node.KeyExpr.Range(), "this key is not a string")
		}
		name, r.marks = key.AsString(), append(r.marks, marks)
		if len(r.groups[name]) > 0 && !r.node.Group {
			// Only a detail is left out when a secret is near.
			problems = errorAt(r.node.KeyExpr.Range(), "duplicate object key")
			problems[0].Detail = fmt.Sprintf("two items give %q; put ... after the value to group them", name)
			return null, problems
		}
	}
	value, problems := r.node.ValExpr.Value(context)
	r.groups[name] = append(r.groups[name], value)
	return null, problems
}

func (r *loopResult) value() cty.Value {
	if r.node.KeyExpr == nil {
		return cty.TupleVal(r.groups[""]).WithMarks(r.marks...)
	}
	members := map[string]cty.Value{}
	for name, values := range r.groups {
		if members[name] = values[0]; r.node.Group {
			members[name] = cty.TupleVal(values)
		}
	}
	return cty.ObjectVal(members).WithMarks(r.marks...)
}

// splatValue keeps the marks that HCL drops from a source that is null, unknown or an empty list.
func splatValue(node *hclsyntax.SplatExpr) valueFunction {
	return func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		source, problems := node.Source.Value(context)
		if problems.HasErrors() || !source.IsKnown() {
			return cty.DynamicVal.WithSameMarks(source), problems
		}
		s.evaluator.budget.spend(lengthOf(source), placeOf(node.Range()))
		evaluated := *node
		evaluated.Source = literalFor(node.Source, source)
		value, problems := evaluated.Value(context)
		return value.WithSameMarks(source), problems
	}
}
