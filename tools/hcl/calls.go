package main

// Calls of functions, with try() and can(), which take their arguments unevaluated.

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func callValue(node *hclsyntax.FunctionCallExpr) valueFunction {
	return func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		e, at := s.evaluator, placeOf(node.Range())
		// HCL would suggest another name, but a different one from run to run.
		if !hasFunction(context, node.Name) {
			problems := errorAt(node.NameRange, "call to unknown function")
			problems[0].Detail = fmt.Sprintf("there is no function named %q", node.Name)
			return cty.DynamicVal, problems
		}
		e.budget.spend(stepsPerCall, at)
		arguments := make([]cty.Value, len(node.Args))
		for index, each := range node.Args {
			var problems hcl.Diagnostics
			if arguments[index], problems = each.Value(context); problems.HasErrors() {
				return cty.DynamicVal, problems
			}
			if node.Name == "length" || node.Name == "keys" || node.Name == "values" {
				arguments[index] = e.withoutHandle(arguments[index])
			}
		}
		if value, isPicked := e.pick(node, arguments); isPicked {
			return value, nil
		}
		if err := e.budget.spendOn(at, arguments...); err != nil {
			return cty.DynamicVal, errorAt(node.Range(), "%v", err)
		}
		value, problems := e.call(node, arguments, context)
		// A result that is too large has been refused by the function.
		_ = e.budget.spendOn(at, value)
		e.current.isSecret = e.current.isSecret || value.HasMark(sensitive)
		return value, problems
	}
}

func hasFunction(context *hcl.EvalContext, name string) bool {
	for ; context != nil; context = context.Parent() {
		if _, isThere := context.Functions[name]; isThere {
			return true
		}
	}
	return false
}

// pick answers the calls that need one element of a collection, which cty would first walk through
// whole. Whatever fails here is left to the function itself, which says why.
func (e *evaluator) pick(node *hclsyntax.FunctionCallExpr, arguments []cty.Value) (cty.Value, bool) {
	var body functionBody
	switch count := len(arguments); {
	case count == 0 || node.ExpandFinal || !isCollection(arguments[0]):
		return cty.NilVal, false
	case node.Name == "length" && count == 1:
		body = lengthBody
	case node.Name == "element" && count == 2:
		body = withOuterMarks(2, elementBody)
	case node.Name == "lookup" && (count == 2 || count == 3):
		if e.sourceBehind(arguments[0]) != nil {
			value, problems := e.index(arguments[0], arguments[1], node.Range())
			return value, !problems.HasErrors()
		}
		body = withOuterMarks(2, lookupBody)
	default:
		return cty.NilVal, false
	}
	value, err := body(arguments)
	return value, err == nil
}

func (e *evaluator) call(
	node *hclsyntax.FunctionCallExpr, arguments []cty.Value, context *hcl.EvalContext,
) (cty.Value, hcl.Diagnostics) {
	evaluated := *node
	evaluated.Args = make([]hclsyntax.Expression, len(arguments))
	for index, each := range node.Args {
		evaluated.Args[index] = literalFor(each, arguments[index])
	}
	value, problems := evaluated.Value(context)
	// A list that is spread out passes its marks to its elements, of which it may have none.
	if last := len(arguments) - 1; node.ExpandFinal && lengthOf(arguments[last]) == 0 {
		value = value.WithSameMarks(arguments[last])
	}
	if !problems.HasErrors() {
		return value, problems
	}
	origin := provenanceOf(arguments...)
	e.current.isSecret = e.current.isSecret || origin.isSecret
	e.current.metStandIns = append(e.current.metStandIns, origin.standIns...)
	var panicked function.PanicError
	extra, isCall := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](problems[0])
	if isCall && errors.As(extra.FunctionCallError(), &panicked) {
		if problem, isFault := panicked.Value.(*fault); isFault {
			panic(problem)
		}
		notePanic(panicked.Value, panicked.Stack)
	}
	return cty.DynamicVal, problems
}

// attemptValue is try() or can(). As in Terraform, they do not catch a fault in what they refer to.
func attemptValue(node *hclsyntax.FunctionCallExpr) valueFunction {
	return func(s *scope, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		if node.ExpandFinal || node.Name == "can" && len(node.Args) != 1 {
			return cty.DynamicVal, errorAt(node.Range(), "these arguments do not fit %s()", node.Name)
		}
		reader := s.evaluator.current
		reader.tryDepth++
		defer func() { reader.tryDepth-- }()
		// An attempt may fail only because of a stand-in, as when it is a key that no map has.
		marks := cty.ValueMarks{}
		for _, attempt := range node.Args {
			s.evaluator.budget.spend(stepsPerOperator, placeOf(node.Range()))
			first := len(reader.metStandIns)
			value, problems := attempt.Value(context)
			if !problems.HasErrors() && (node.Name == "try" || !value.IsKnown()) {
				return value.WithMarks(marks), nil
			}
			for _, each := range reader.metStandIns[first:] {
				marks[each] = struct{}{}
			}
			if node.Name == "can" {
				return cty.BoolVal(!problems.HasErrors()).WithMarks(marks), nil
			}
		}
		return cty.DynamicVal, errorAt(node.Range(), "none of the expressions in this try() can be evaluated")
	}
}
